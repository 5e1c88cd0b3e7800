"""Help: the focused pane, the keys and a glossary."""

from collections.abc import Sequence
from typing import Any

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from glassdesk.desk.explaining import DESK_WORDS, terms_in
from glassdesk.desk.workspace import Workspace
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.keys import KeyedScreen
from glassdesk.tui.screens.desk import DeskScreen
from glassdesk.tui.screens.dialog import Page, words


async def run(desk: DeskScreen, workspace: Workspace, cursor: Cursor) -> None:
    pane = desk.focused_pane
    guide = f"{pane.GUIDE} For another pane, press its number and then <help>."
    await desk.app.push_screen_wait(HelpScreen(f"Pane {pane.NUMBER}: {pane.titles()[0]}", guide, desk, cursor))


async def glossary(desk: DeskScreen, workspace: Workspace, cursor: Cursor) -> None:
    await desk.app.push_screen_wait(GlossaryScreen("Glossary", cursor))


class GlossaryScreen(Page):
    def __init__(self, heading: str, cursor: Cursor) -> None:
        super().__init__(heading)
        self._card = cursor.session.card

    def body(self) -> ComposeResult:
        yield words("What agents look at", "heading")
        yield _table([("\n".join(dict.fromkeys([t.plain, t.technical])), t.meaning) for t in terms_in(self._card)], 1)
        yield words("Words on the desk", "heading")
        yield _table(list(DESK_WORDS.items()), 1)


class HelpScreen(GlossaryScreen):
    def __init__(self, subject: str, guide: str, screen: KeyedScreen[Any], cursor: Cursor) -> None:
        super().__init__("Help", cursor)
        self._subject, self._guide = subject, screen.with_keys(guide)
        self._keys = list(screen.described().values())

    def body(self) -> ComposeResult:
        yield words(self._subject, "heading")
        yield words(self._guide, "paragraph")
        yield words("Keys", "heading")
        yield _table(self._keys)
        yield from super().body()


def _table(rows: Sequence[tuple[str, str]], spacing: int = 0) -> Static:
    table = Table.grid(padding=(0, 2, spacing, 0), collapse_padding=False)
    table.add_column(style="bold", no_wrap=True)
    for row in rows:
        table.add_row(*map(Text, row))
    return Static(table, classes="paragraph")
