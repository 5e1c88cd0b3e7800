"""Help: the focused pane, the keys and a glossary."""

from collections.abc import Sequence
from itertools import groupby

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from glassdesk.desk.explaining import TERMS
from glassdesk.tui.panes.base import Pane
from glassdesk.tui.screens.dialog import Page, words


class HelpScreen(Page):
    def __init__(self, pane: Pane, bindings: Sequence[Binding]) -> None:
        super().__init__("Help")
        self._pane, self._keys = pane, bindings

    def body(self) -> ComposeResult:
        yield words(f"Pane {self._pane.NUMBER}: {self._pane.titles()[0]}", "heading")
        yield words(f"{self._pane.GUIDE} For another pane, press its number and then ?.", "paragraph")
        yield words("Keys", "heading")
        rows = [
            (" ".join(map(self.app.get_key_display, same)), description)
            for description, same in groupby(self._keys, lambda binding: binding.description)
        ]
        yield _table([*rows, ("1-5 tab", "Focus a pane")])
        yield words("Inputs", "heading")
        yield _table(
            [
                (
                    f"{term.plain}\n{term.technical}" if term.plain != term.technical else term.plain,
                    term.meaning,
                )
                for term in TERMS.values()
            ]
        )


def _table(rows: Sequence[tuple[str, str]]) -> Static:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    for row in rows:
        table.add_row(*map(Text, row))
    return Static(table, classes="paragraph")
