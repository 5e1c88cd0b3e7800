"""A short tour of the desk. It sits beneath the panes, so every key works while it is up."""

from glassdesk.tui.charts import paragraph
from glassdesk.tui.drawing import Line
from glassdesk.tui.keys import keyed
from glassdesk.tui.panes.base import Lines

ROWS = 2
STOPS = (
    (
        1,
        "Each row is an agent: a program that learned to trade from past prices. Every evening it stays with what it "
        "holds, or switches. Try <next_day> and <next_agent>.",
    ),
    (
        1,
        "A bar to the right means it would rather stay, and to the left switch; 1 bp is 0.01% of its money. "
        "SWITCH +6 −2 is six buys and two sales.",
    ),
    (
        2,
        "This is how the chosen agent's money has grown up to today, beside buying a little of everything (=). "
        "<next_switch> finds its next switch.",
    ),
    (
        3,
        "Here is what it holds, what it would like to hold, and any orders. <next_ticker> picks another ticker, and "
        "<price> shows that ticker's price.",
    ),
    (
        4,
        "The bars show what pushed it toward more of the ticker (right) or less (left). The more ●, the further you "
        "can trust each bar by itself.",
    ),
    (
        5,
        "This says the same in words; <audience> makes them technical. <help> explains any pane, <glossary> any term, "
        "and <palette> lists all that you can do.",
    ),
)
"""The pane that each is about, and its words."""


class Tour(Lines):
    stop: int | None = None

    @property
    def pane(self) -> int:
        return STOPS[self.stop or 0][0]

    def go_to(self, stop: int | None) -> None:
        """Past the last stop, the tour is over."""
        self.stop = stop if stop in range(len(STOPS)) else None
        self.styles.height = ROWS * (self.stop is not None)
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if self.stop is None:
            return []
        text = f"Tour {self.stop + 1}/{len(STOPS)}  {keyed(self).with_keys(STOPS[self.stop][1])}"
        return [[(" ", ""), *line] for line in paragraph(text, width - 2, "strong")]
