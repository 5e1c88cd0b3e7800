"""Asking an agent about the user's own allocation."""

from pathlib import Path

from textual import work
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Input

from glassdesk.desk.advising import Advice, advise
from glassdesk.desk.workspace import Workspace
from glassdesk.formats import plain
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.screens.dialog import Dialog, field, words
from glassdesk.tui.screens.sheet import StillSheet
from glassdesk.tui.screens.work import attempt

GUIDE = (
    "The agent is run as if its own account held your allocation. The bars split its preference for keeping that "
    "among its inputs, and the table sets yours beside what it would switch to. Nothing is stored."
)


async def run(desk: Screen[None], workspace: Workspace, cursor: Cursor) -> Cursor | None:
    advice = await desk.app.push_screen_wait(AllocationScreen(workspace, cursor))
    return await desk.app.push_screen_wait(StillSheet(cursor, "Adviser", GUIDE, advice.view)) if advice else None


class AllocationScreen(Dialog[Advice]):
    HINT = "Enter asks · Tab moves · Esc closes"

    def __init__(self, workspace: Workspace, cursor: Cursor) -> None:
        super().__init__(f"Would {cursor.label} keep your allocation?")
        self._workspace, self._cursor = workspace, cursor

    def body(self) -> ComposeResult:
        example = ", ".join(f"{name} {size}" for name, size in zip(self._cursor.tickers, (30, 20), strict=False))
        yield words("Type percentages, with the rest in cash, or name a file.", "paragraph")
        yield field("Percentages", Input(placeholder=plain(example), id="weights", compact=True))
        yield field("Or a file", Input(placeholder="with weights, values or shares", id="file", compact=True))

    @work
    async def on_input_submitted(self) -> None:
        cursor, allocation = self._cursor, self.entry("file", Path) or self.entry("weights", str) or ""
        subject = self._workspace, cursor.session, cursor.agent, cursor.day, allocation
        if advice := await attempt(self, "Adviser", lambda *_: advise(*subject)):
            self.dismiss(advice)
