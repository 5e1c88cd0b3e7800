"""The scoreboard."""

from collections.abc import Iterator, Sequence

from textual.app import ComposeResult
from textual.screen import Screen

from glassdesk.desk.scoring import scoreboard
from glassdesk.desk.workspace import Workspace
from glassdesk.formats import aligned
from glassdesk.records.session import Session
from glassdesk.tui.charts import as_text
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.screens.dialog import Page, words

WIDEST, MARGINS = 110, 5
"""As the stylesheet has them."""


async def run(desk: Screen[None], workspace: Workspace, cursor: Cursor) -> None:
    await desk.app.push_screen_wait(ScoreboardScreen(cursor.session.without_spoilers(cursor.place.seen)))


class ScoreboardScreen(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(f"Scoreboard, with hindsight: up to {session.card.last_date}")
        self._board = scoreboard(session)

    def body(self) -> ComposeResult:
        yield words(self._board.heading, "heading")
        if view := self._board.override_view():
            yield words(as_text(view, min(self.app.size.width, WIDEST) - MARGINS), "paragraph")
        header, *rows = self._board.table()
        top, bottom = zip(*(title.rpartition(" ")[::2] for title in header), strict=True)
        for part in _fitting([top, bottom, *rows], min(self.app.size.width, WIDEST) - MARGINS):
            yield words("\n".join(part), "paragraph rows")
        for remark in self._board.remarks():
            yield words(remark, "paragraph")


def _fitting(table: Sequence[Sequence[str]], width: int) -> Iterator[list[str]]:
    """The table in as few parts as fit the width, each with the row names."""
    start = 1
    while start < len(table[0]):
        parts = (aligned([[row[0], *row[start:stop]] for row in table]) for stop in range(start + 1, len(table[0]) + 1))
        first, *wider = parts
        fitting = [first, *(part for part in wider if max(map(len, part)) <= width)]
        yield fitting[-1]
        start += len(fitting)
