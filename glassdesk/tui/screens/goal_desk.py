"""The desk for a wealth goal, with a year for each step."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from glassdesk.tui.panes.goal import GoalHeader, GoalHints, MixPane, PlannersPane, WealthPane
from glassdesk.tui.screens.desk import DeskScreen

_FOR_TRADING = {("what_if",), ("audit",), ("play_along",), ("paper_step",), ("export", "verify")}


class GoalDesk(DeskScreen):
    PARTS = GoalHeader, PlannersPane, WealthPane, MixPane, GoalHints
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l", "step(1)", "Next year", id="next_day"),
        Binding("left,h", "step(-1)", "Previous year", id="previous_day"),
        Binding("pagedown", "step(10)", "10 years on", id="page_on"),
        Binding("pageup", "step(-10)", "10 years back", id="page_back"),
        Binding("b", "tool('goal', 'compare')", "Compare the agents with the optimum", id="scoreboard"),
        Binding("v", "tool('goal', 'scenarios')", "Other scenarios, by importance", id="review"),
    ]

    def on_mount(self) -> None:
        for remark in self.cursor.session.card.remarks:
            self.notify(remark, markup=False, timeout=8)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return parameters not in _FOR_TRADING
