"""Changing inputs with the keys, and watching the decision follow."""

from typing import TYPE_CHECKING, ClassVar

from textual.binding import BindingType
from textual.screen import Screen

from glassdesk.desk.workspace import Workspace
from glassdesk.records.views import View
from glassdesk.records.what_if import Dial
from glassdesk.tui.cursor import Cursor, cycled
from glassdesk.tui.drawing import Line, tab_line
from glassdesk.tui.keys import Hint, bind
from glassdesk.tui.screens.sheet import Sheet
from glassdesk.tui.screens.work import attempt

if TYPE_CHECKING:
    from glassdesk.desk.supposing import Supposing

STEPS = 28
"""From one end of the realistic range to the other."""


async def run(desk: Screen[None], workspace: Workspace, cursor: Cursor) -> Cursor | None:
    def suppose(*_: object) -> "Supposing":
        from glassdesk.desk.supposing import Supposing

        return Supposing(workspace, cursor.session, cursor.agent, cursor.day, cursor.ticker)

    supposing = await attempt(desk, "What if", suppose, about="Running the agent…")
    return await desk.app.push_screen_wait(WhatIfScreen(cursor, supposing)) if supposing else None


class WhatIfScreen(Sheet):
    GUIDE = (
        "Change an input, and the agent is run again on it. Nothing in the session changes. A realistic value lies "
        "between the 1st and 99th percentile of the training days. The words give the smallest realistic change in "
        "one input that flips the call, measured in that input's usual spread, and each was confirmed by running the "
        "agent. Other inputs stay as they were, even those that would normally move with it."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("raise", "right,l", "turn(1)", "Raise the input"),
        bind("lower", "left,h", "turn(-1)", "Lower the input"),
        bind("down", "down,j", "choose(1)", "Next input"),
        bind("up", "up,k", "choose(-1)", "Previous input"),
        bind("flip_preference", "f", "flip(True)", "Try the change that flips stay and switch"),
        bind("flip_side", "b", "flip(False)", "Try the change that flips buy and sell"),
        bind("reset", "0,backspace", "reset", "Back to the recorded values"),
    ]

    def __init__(self, cursor: Cursor, supposing: "Supposing") -> None:
        super().__init__(cursor)
        self._supposing, self._chosen = supposing, next(iter(supposing.dials), None)
        self._settings: dict[Dial, float] = {}

    def view(self) -> View:
        return self._supposing.view(self._settings, self.cursor.expert, self._chosen)

    def heading(self, width: int) -> Line:
        return tab_line("What if", [], "", "· nothing here changes the session", width)

    def own_hints(self) -> list[Hint]:
        flips = [(1, "flip_preference", "flip stay/switch"), (2, "flip_side", "flip buy/sell")]
        return [(0, "lower raise", "change"), (1, "up down", "input"), *flips, (2, "reset", "reset")]

    def action_choose(self, step: int) -> None:
        if self._chosen:
            self._chosen = cycled(list(dict.fromkeys([*self._supposing.dials, *self._settings])), self._chosen, step)
            self.show()

    def action_turn(self, direction: int) -> None:
        if dial := self._chosen:
            step = direction * max((dial.high - dial.low) / STEPS, 10.0**-dial.digits)
            value = round(self._settings.get(dial, dial.value) + step, dial.digits)
            self._settings[dial] = min(max(value, dial.low), dial.high)
            self.show()

    def action_flip(self, preference: bool) -> None:
        if flip := self._supposing.preference_flip if preference else self._supposing.side_flip:
            self._settings, self._chosen = {flip.dial: flip.value}, flip.dial
            self.show()
        else:
            self.notify("There is no such change.")

    def action_reset(self) -> None:
        self._settings, self._chosen = {}, next(iter(self._supposing.dials), None)
        self.show()
