"""Help: the focused pane, the keys and a glossary."""

from collections.abc import Sequence
from itertools import groupby

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from glassdesk.desk.explaining import GOAL_TERMS, TERMS
from glassdesk.desk.workspace import Workspace
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.screens.desk import DeskScreen
from glassdesk.tui.screens.dialog import Page, words
from glassdesk.tui.screens.sheet import Sheet


async def run(desk: DeskScreen, workspace: Workspace, cursor: Cursor) -> None:
    pane = desk.focused_pane
    guide = f"{pane.GUIDE} For another pane, press its number and then ?."
    await desk.app.push_screen_wait(HelpScreen(f"Pane {pane.NUMBER}: {pane.titles()[0]}", guide, desk))


class HelpScreen(Page):
    def __init__(self, subject: str, guide: str, screen: DeskScreen | Sheet) -> None:
        super().__init__("Help")
        self._subject, self._guide = subject, guide
        self._terms = GOAL_TERMS if screen.cursor.session.card.goal else TERMS
        self._keys = [active.binding for active in screen.active_bindings.values() if active.binding.id]

    def body(self) -> ComposeResult:
        yield words(self._subject, "heading")
        yield words(self._guide, "paragraph")
        yield words("Keys", "heading")
        rows = [
            (" ".join(map(self.app.get_key_display, same)), description)
            for description, same in groupby(self._keys, lambda binding: binding.description)
        ]
        yield _table([*rows, ("1-5", "Go to a numbered pane or tab")])
        yield words("Inputs", "heading")
        yield _table(
            [
                (
                    f"{term.plain}\n{term.technical}" if term.plain != term.technical else term.plain,
                    term.meaning,
                )
                for term in self._terms.values()
            ]
        )


def _table(rows: Sequence[tuple[str, str]]) -> Static:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    for row in rows:
        table.add_row(*map(Text, row))
    return Static(table, classes="paragraph")
