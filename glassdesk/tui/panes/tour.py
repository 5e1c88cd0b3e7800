"""A short tour of the desk. It sits beneath the panes, so every key works while it is up."""

from glassdesk.tui.charts import paragraph
from glassdesk.tui.drawing import Line
from glassdesk.tui.keys import keyed
from glassdesk.tui.panes.base import Lines

ROWS = 2
STOPS = (
    "Each row is an agent: a program that learned to trade from past prices. Every evening it stays with what it "
    "holds, or switches. Try <next_day> and <next_agent>.",
    "This is how the chosen agent's money has grown up to today, beside buying a little of everything (=). "
    "<next_switch> finds its next switch.",
    "Here is what it holds, what it would like to hold, and any orders. <next_ticker> picks another ticker, and "
    "<price> shows that ticker's price.",
    "The bars show what pushed it toward more of the ticker (right) or less (left). <subject> asks why it stays or "
    "switches instead.",
    "This says the same in words; <audience> makes them technical. <help> explains any pane, <glossary> any term, "
    "and <palette> lists all that you can do.",
)
"""One for each pane."""


class Tour(Lines):
    stop: int | None = None

    def go_to(self, stop: int | None) -> None:
        """Past the last stop, the tour is over."""
        self.stop = stop if stop in range(len(STOPS)) else None
        self.styles.height = ROWS * (self.stop is not None)
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if self.stop is None:
            return []
        text = f"Tour {self.stop + 1}/{len(STOPS)}  {keyed(self).with_keys(STOPS[self.stop])}"
        return [[(" ", ""), *line] for line in paragraph(text, width - 2, "strong")]
