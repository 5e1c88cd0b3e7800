"""The desk for a wealth goal, with a year for each step."""

from typing import ClassVar

from textual.binding import BindingType

from glassdesk.tui.keys import Hint, bind
from glassdesk.tui.panes.goal import GoalHeader, MixPane, PlannersPane, WealthPane
from glassdesk.tui.screens.desk import DeskScreen

_FOR_TRADING = {
    ("what_if",),
    ("audit",),
    ("play_along",),
    ("paper_step",),
    ("export", "verify"),
    ("charts", "run", "Price"),
}


class GoalDesk(DeskScreen):
    PARTS = GoalHeader, PlannersPane, WealthPane, MixPane
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("next_day", "right,l", "step(1)", "Next year"),
        bind("previous_day", "left,h", "step(-1)", "Previous year"),
        bind("page_on", "pagedown", "step(10)", "10 years on"),
        bind("page_back", "pageup", "step(-10)", "10 years back"),
        bind("scoreboard", "b", "tool('goal', 'compare')", "Compare the agents with the optimum"),
        bind("review", "v", "tool('goal', 'scenarios')", "Other scenarios, by importance"),
    ]

    def on_mount(self) -> None:
        for remark in self.cursor.session.card.remarks:
            self.notify(remark, markup=False, timeout=8)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return parameters not in _FOR_TRADING and action != "tour"

    def own_hints(self) -> list[Hint]:
        return [
            (1, "previous_day next_day", "year"),
            (2, "up down", "select"),
            (3, "next_switch", "next switch"),
            (4, "subject", "asset" if self.cursor.place.on_preference else "stay/switch"),
            (5, "advise", "your mix"),
            (3, "scoreboard", "compare"),
            (5, "review", "scenarios"),
            (6, "allocation", "charts"),
        ]
