"""The app: which screen is up, and nothing else."""

import asyncio
import traceback
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import App
from textual.binding import Binding, BindingType

from glassdesk.desk.sessions import list_sessions
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError
from glassdesk.formats import plain
from glassdesk.records.session import Place, Session
from glassdesk.settings import remember
from glassdesk.tui.fast_typing import hold_keys
from glassdesk.tui.screens.desk import DeskScreen


class Glassdesk(App[None]):
    TITLE = "Glassdesk"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False  # Textual's selection crashes on a click in a dialog that is closing.
    CSS_PATH = "glassdesk.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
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
            self._choose_session()

    def _fatal_error(self) -> None:
        """Textual would print every local variable, which may hold a provider's key."""
        self.panic(Text("".join(traceback.format_exception(getattr(self._exception, "error", self._exception)))))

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

    async def action_sessions(self) -> None:
        await hold_keys(self, self._choose_session())

    @work(exclusive=True)
    async def _choose_session(self) -> None:
        from glassdesk.tui.screens.sessions import SessionsScreen

        try:
            cards = list((await asyncio.to_thread(list_sessions, self._workspace)).values())
        except GlassdeskError as error:
            self.notify(plain(str(error)), severity="error", markup=False)
            return
        desk = next((screen for screen in self.screen_stack if isinstance(screen, DeskScreen)), None)
        if desk and not desk.is_active:  # Another key has opened something else in the meantime.
            return
        current = desk.cursor.session.card.name if desk else None
        chosen = await self.push_screen_wait(SessionsScreen(self._workspace, cards, current))
        if chosen and not desk:
            await self.push_screen(self._desk(*chosen, with_tour=not cards))
        elif chosen and chosen[0].card.name != current:
            await self.switch_screen(self._desk(*chosen))
        elif not desk:
            self.exit()
