"""The list of past sessions."""

from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from glassdesk.desk.first_run import demo_session
from glassdesk.desk.sessions import delete_session, deletion_question, open_session
from glassdesk.desk.workspace import Workspace
from glassdesk.formats import plain
from glassdesk.records.session import Place, Session, SessionCard
from glassdesk.tui.drawing import left
from glassdesk.tui.screens.dialog import ChoiceScreen, Dialog
from glassdesk.tui.screens.new_session import NewSessionScreen
from glassdesk.tui.screens.work import attempt

NEW, DEMO, GOAL = _MAKERS = "+new", "+demo", "+goal"
WELCOME = (
    "Five agents are learning to trade on sample data: the real prices of 20 US stocks up to June 2020. "
    "You will then step through the days after that, which they have never seen. This happens once and takes "
    "under a minute. No real order is ever placed."
)


class SessionsScreen(Dialog[tuple[Session, Place]]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "new", "New session"),
        Binding("d,delete", "delete", "Delete the session"),
        Binding("b", "back_up", "Back up the store"),
        Binding("q", "app.quit", "Quit"),
    ]
    HINT = "Enter opens · n new · d delete · b back up all · Esc closes"

    def __init__(self, workspace: Workspace, cards: list[SessionCard], current: str | None) -> None:
        """With no sessions at all, this is the first run."""
        super().__init__("Sessions")
        self._workspace, self._cards, self._current = workspace, cards, current

    def body(self) -> ComposeResult:
        options = [Option(Text(_row(card)), card.name) for card in self._cards]
        options.append(Option("New session…", NEW))
        if not self._cards:
            options.append(Option("Train the demo agents on sample data", DEMO))
        options.append(Option("Plan for a wealth goal…", GOAL))
        yield OptionList(*options, compact=True)

    def on_mount(self) -> None:
        if not self._cards:
            self._open(DEMO)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._open(event.option_id or NEW)

    def action_new(self) -> None:
        self._open(NEW)

    @work
    async def action_delete(self) -> None:
        options, workspace = self.query_one(OptionList), self._workspace
        name = (options.highlighted_option and options.highlighted_option.id) or NEW
        if name == self._current:
            self.complain("That session is open. Open another one first.")
        elif name not in _MAKERS:
            opened = await attempt(self, "Delete", lambda *_: open_session(workspace, name))
            choices = ["Keep it", "Delete it"]
            if not opened or not await self.app.push_screen_wait(
                ChoiceScreen("Delete", deletion_question(opened[0]), choices)
            ):
                return
            if await attempt(self, "Delete", lambda *_: delete_session(workspace, opened[0].card)):
                options.remove_option(name)

    @work
    async def action_back_up(self) -> None:
        if path := await attempt(self, "Backup", lambda *_: self._workspace.back_up()):
            self.notify(plain(f"Copied the store to {path}."), markup=False)

    @work
    async def _open(self, name: str) -> None:
        workspace = self._workspace
        if name not in _MAKERS:
            if opened := await attempt(self, f"Opening {name}", lambda *_: open_session(workspace, name)):
                self.dismiss(opened)
            return
        if name == GOAL:
            from glassdesk.tui.screens.goal import NewGoalScreen

            if opened := await self.app.push_screen_wait(NewGoalScreen(workspace)):
                self.dismiss(opened)
            return
        if name == NEW:
            session = await NewSessionScreen.ask(self, workspace)
        else:
            heading = "Welcome to Glassdesk"
            session = await attempt(
                self, heading, lambda *how: demo_session(workspace, *how), about=WELCOME, skippable=True
            )
        if session:
            self.dismiss((session, Place()))


def _row(card: SessionCard) -> str:
    if card.goal:
        return plain(f"{left(card.name, 16)} {card.goal}, {card.source}")
    agents = ", ".join(card.label(agent.name) for agent in card.agents)
    return plain(f"{left(card.name, 16)} {card.first_date} to {card.last_date}  {'paper: ' * card.is_paper}{agents}")
