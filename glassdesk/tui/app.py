"""The app: which screen is up, and nothing else."""

import asyncio
from typing import TYPE_CHECKING, ClassVar

from textual import work
from textual.app import App
from textual.binding import Binding, BindingType

from glassdesk.desk.sessions import list_sessions
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError
from glassdesk.formats import plain
from glassdesk.records.session import Place, Session
from glassdesk.settings import remember
from glassdesk.tui.keys import KeyedScreen
from glassdesk.tui.screens.desk import DeskScreen

if TYPE_CHECKING:
    from textual.command import Provider


def _actions() -> type["Provider"]:
    from glassdesk.tui.palette import Actions  # Not needed for a first frame.

    return Actions


class Glassdesk(App[None]):
    TITLE = "Glassdesk"
    CSS_PATH = "glassdesk.tcss"
    COMMANDS: ClassVar = {_actions}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+p,colon", "command_palette", "All actions", id="palette"),
        Binding("ctrl+t", "other_theme", "Light or dark theme", id="theme"),
        Binding("q", "quit", "Quit", id="quit"),
        Binding("ctrl+c", "quit", "Quit", priority=True),
    ]

    def __init__(self, workspace: Workspace, opened: tuple[Session, Place] | None) -> None:
        """Without a session to open, this is the first run."""
        super().__init__()
        self._workspace, self._opened = workspace, opened
        self.animation_level, self.theme = "none", f"textual-{workspace.settings.app.theme}"
        self._keys = workspace.settings.keys
        if self._keys:
            from glassdesk.tui import keymap  # It loads every screen.

            self._keys = keymap.checked(self._keys)

    def on_mount(self) -> None:
        self.set_keymap(self._keys)
        if self._opened:
            self.push_screen(self._desk(*self._opened))
        else:
            self.action_sessions()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "command_palette" or isinstance(self.screen, KeyedScreen)

    def action_other_theme(self) -> None:
        theme = "light" if self.current_theme.dark else "dark"
        self.theme = f"textual-{theme}"
        try:
            remember("app", "theme", theme)
        except GlassdeskError as error:
            self.notify(plain(str(error)), severity="error", markup=False)

    def _desk(self, session: Session, place: Place, with_tour: bool = False) -> DeskScreen:
        if not session.card.goal:
            return DeskScreen(self._workspace, session, place, with_tour)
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
            await self.push_screen(self._desk(*chosen, with_tour=not cards))
        elif chosen and chosen[0].card.name != current:
            await self.switch_screen(self._desk(*chosen))
        elif not desk:
            self.exit()
