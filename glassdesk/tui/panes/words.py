"""Pane 5: the decision in words."""

import textwrap

from glassdesk.records.explanation import Explanation
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.drawing import Line
from glassdesk.tui.panes.base import Pane

LONGEST_LINE = 150


class WordsPane(Pane):
    NUMBER = 5
    GUIDE = (
        "The decision, the main reasons from the bars, and the orders. Press e for the other audience. Every "
        "statement comes from what was recorded at today's close. None of it is advice or a forecast."
    )
    _first_row = 0

    def show(self, cursor: Cursor, explanation: Explanation | str | None) -> None:
        self._first_row = 0
        super().show(cursor, explanation)

    def titles(self) -> tuple[str, str]:
        hidden = len(self._wrapped()) - self._first_row > self.size.height
        return f"In words · {self.cursor.place.audience}", "more: press 5, then ↓" * hidden

    def select(self, step: int) -> None:
        self._first_row = max(min(self._first_row + step, len(self._wrapped()) - self.size.height), 0)
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        rows = self._wrapped()
        lines: list[Line] = [[(f" {row}", "alert" * isinstance(self.explanation, str))] for row in rows]
        if isinstance(self.explanation, Explanation) and ". " in rows[0]:
            first, _, rest = rows[0].partition(". ")
            lines[0] = [(f" {first}. ", "strong"), (rest, "")]
        return lines[self._first_row :]

    def _wrapped(self) -> list[str]:
        text = self.explanation or ""
        if isinstance(text, Explanation):
            text = text.narrative.expert if self.cursor.expert else text.narrative.novice
        paragraphs = [text or "…", *(f"¶ {note}" for note in self.cursor.mark.notes)]
        width = min(max(self.size.width - 2, 10), LONGEST_LINE)
        return [row for each in paragraphs for row in textwrap.wrap(each, width, break_on_hyphens=False)]
