"""The scoreboard."""

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from glassdesk.desk.scoring import scoreboard
from glassdesk.records.session import Session
from glassdesk.tui.screens.dialog import Page, words


class ScoreboardScreen(Page):
    def __init__(self, session: Session) -> None:
        super().__init__("Scoreboard, with hindsight: the whole session")
        self._board = scoreboard(session)

    def body(self) -> ComposeResult:
        yield words(self._board.heading, "heading")
        header, *rows = self._board.table()
        table = Table(box=None, pad_edge=False, collapse_padding=True, expand=True)
        for position, title in enumerate(header):
            table.add_column(
                Text(title), justify="right" if position else "left", overflow="fold", no_wrap=not position
            )
        for row in rows:
            table.add_row(*map(Text, row))
        yield Static(table, classes="paragraph")
        for remark in self._board.remarks():
            yield words(remark, "paragraph")
