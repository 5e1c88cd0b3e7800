"""The app: which screen is up, and nothing else."""

import asyncio
from typing import ClassVar

from textual import work
from textual.app import App
from textual.binding import Binding, BindingType

from glassdesk.desk.sessions import list_sessions
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError
from glassdesk.formats import plain
from glassdesk.records.session import Place, Session
from glassdesk.tui.screens.desk import DeskScreen


class Glassdesk(App[None]):
    TITLE = "Glassdesk"
    CSS_PATH = "glassdesk.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q", "quit", "Quit", id="quit"),
        Binding("ctrl+c", "quit", "Quit", priority=True),
    ]

    def __init__(self, workspace: Workspace, opened: tuple[Session, Place] | None) -> None:
        """Without a session to open, this is the first run."""
        super().__init__()
        self._workspace, self._opened = workspace, opened
        self.animation_level = "none"

    def on_mount(self) -> None:
        if self._opened:
            self.push_screen(self._desk(*self._opened))
        else:
            self.action_sessions()

    def _desk(self, session: Session, place: Place) -> DeskScreen:
        if not session.card.goal:
            return DeskScreen(self._workspace, session, place)
        from glassdesk.tui.screens.goal_desk import GoalDesk

        return GoalDesk(self._workspace, session, place)

    @work(exclusive=True)
    async def action_sessions(self) -> None:
        from glassdesk.tui.screens.sessions import SessionsScreen

        try:
            cards = list((await asyncio.to_thread(list_sessions, self._workspace)).values())
        except GlassdeskError as error:
            self.notify(plain(str(error)), severity="error", markup=False)
            return
        desk = self.screen if isinstance(self.screen, DeskScreen) else None
        current = desk.cursor.session.card.name if desk else None
        chosen = await self.push_screen_wait(SessionsScreen(self._workspace, cards, current))
        if chosen and not desk:
            await self.push_screen(self._desk(*chosen))
        elif chosen and chosen[0].card.name != current:
            await self.switch_screen(self._desk(*chosen))
        elif not desk:
            self.exit()
