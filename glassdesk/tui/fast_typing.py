"""Keeping keys that come in a burst from landing on the wrong screen."""

import asyncio
from typing import Generic, TypeVar

from textual.app import App
from textual.await_complete import AwaitComplete
from textual.screen import Screen
from textual.worker import Worker

Result = TypeVar("Result")
LONGEST_HOLD, POLL = 0.5, 0.005
"""Seconds."""


async def hold_keys(app: App[Result], worker: Worker[None]) -> None:
    """Until the worker is done, or the screen that it opens can take them."""
    before = app.screen
    for _ in range(int(LONGEST_HOLD / POLL)):
        await asyncio.sleep(POLL)
        top = app.screen
        if worker.is_finished or (top is not before and top.is_mounted and _is_ready(top)):
            return


def _is_ready(screen: Screen[object]) -> bool:
    return bool(screen.focused.size) if screen.focused else not screen.focus_chain


class ClosesOnce(Screen[Result], Generic[Result]):
    """Textual closes whichever screen is on top, so a doubled key would close the one beneath too."""

    def dismiss(self, result: Result | None = None) -> AwaitComplete:
        return super().dismiss(result) if self.is_active else AwaitComplete.nothing()
