"""The patience dial."""

from typing import ClassVar

from textual import work
from textual.binding import BindingType
from textual.screen import Screen

from glassdesk.desk.patience import PatienceDial, keep, patience_dial
from glassdesk.desk.workspace import Workspace
from glassdesk.formats import plain
from glassdesk.records.views import View
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.drawing import Line, tab_line
from glassdesk.tui.keys import Hint, bind
from glassdesk.tui.screens.sheet import Sheet
from glassdesk.tui.screens.work import attempt


async def run(desk: Screen[None], workspace: Workspace, cursor: Cursor) -> Cursor | None:
    dial = await attempt(desk, "Patience", lambda report, _: patience_dial(workspace, cursor.agent, report))
    return await desk.app.push_screen_wait(PatienceScreen(workspace, cursor, dial)) if dial else None


class PatienceScreen(Sheet):
    GUIDE = (
        "The same agent with each penalty for switching, on its validation days. Further right, it acts less often. "
        "<open> stores the marked choice as a new version of the agent, for a new session to use."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("raise", "right,l", "turn(1)", "A higher penalty"),
        bind("lower", "left,h", "turn(-1)", "A lower penalty"),
        bind("open", "enter", "keep", "Store this version"),
    ]

    def __init__(self, workspace: Workspace, cursor: Cursor, dial: PatienceDial) -> None:
        super().__init__(cursor)
        self._workspace, self._dial, self._notch = workspace, dial, dial.notches.index(dial.current)

    def view(self) -> View:
        return self._dial.view(self._dial.notches[self._notch])

    def heading(self, width: int) -> Line:
        return tab_line("Patience", [], "", "· nothing here changes the session", width)

    def own_hints(self) -> list[Hint]:
        return [(0, "lower raise", "penalty"), (1, "open", "keep this version")]

    def action_turn(self, step: int) -> None:
        self._notch = min(max(self._notch + step, 0), len(self._dial.notches) - 1)
        self.show()

    @work
    async def action_keep(self) -> None:
        chosen = self._workspace, self._dial, self._dial.notches[self._notch]
        if message := await attempt(self, "Patience", lambda *_: keep(*chosen)):
            self.notify(plain(message), markup=False)
