"""Slow work, with its progress on show and a way out."""

import asyncio
import threading
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Static

from glassdesk.errors import CancelledError, GlassdeskError
from glassdesk.formats import plain
from glassdesk.records.progress import Progress, Report
from glassdesk.tui.drawing import left
from glassdesk.tui.screens.dialog import ChoiceScreen, Dialog, words

Result = TypeVar("Result")
Work = Callable[[Report, Callable[[], bool]], Result]
"""Takes where to report, and a way to ask whether the user is in a hurry."""

BAR_WIDTH = 16
MOST_ROWS = 10
UNNOTICED = 0.1
"""Seconds. A dialog for quicker work would only flicker."""
_BUSY: set[Screen[Any]] = set()


async def perform(app: App[Any], heading: str, work: Work[Result], about: str = "", skippable: bool = False) -> Result:
    """Run the work in a thread behind a progress dialog. Raises what it raises, or `CancelledError`."""
    screen = WorkScreen(heading, about, skippable)
    job = asyncio.create_task(asyncio.to_thread(work, screen.report, screen.hurried.is_set))
    job.add_done_callback(lambda _: job.cancelled() or job.exception())  # Or asyncio would log an abandoned job's end.
    try:
        if not (await asyncio.wait([job], timeout=UNNOTICED))[0]:
            await app.push_screen(screen)
        return await job
    finally:
        screen.cancelled.set()  # If the app is quitting, this is what ends the thread.
        if screen in app.screen_stack[-1:]:
            await app.pop_screen()


async def attempt(screen: Screen[Any], heading: str, work: Work[Result], **options: Any) -> Result | None:
    """`perform`, with a failure shown in the dialog that asked, or else in a dialog of its own.

    A screen has one attempt at a time, so that a doubled key does not do the work twice.
    """
    if screen in _BUSY or not screen.is_active:
        return None
    _BUSY.add(screen)
    try:
        return await perform(screen.app, heading, work, **options)
    except GlassdeskError as error:
        if isinstance(screen, Dialog):
            screen.complain(error)
        elif not isinstance(error, CancelledError):
            screen.app.push_screen(ChoiceScreen(heading, str(error), ["Close"]))
        return None
    finally:
        _BUSY.discard(screen)


class WorkScreen(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s,enter", "hurry", "Skip"),
        Binding("q", "app.quit", "Quit"),
    ]
    HINT = "Esc cancels"

    def __init__(self, heading: str, about: str, skippable: bool) -> None:
        super().__init__(heading)
        self.hurried, self.cancelled = threading.Event(), threading.Event()
        self._about, self._skippable = about, skippable
        self._steps: dict[str, Progress] = {}
        if skippable:
            self.HINT = "s skips the rest of the training · Esc cancels"

    def report(self, step: Progress) -> None:
        """Called from the working thread, however often. The screen catches up on its own clock."""
        if self.cancelled.is_set():
            raise CancelledError("Cancelled.")
        self._steps[step.task] = step

    def body(self) -> ComposeResult:
        if self._about:
            yield words(self._about, "paragraph")
        yield Static(id="steps", markup=False, classes="rows")

    def on_mount(self) -> None:
        self.set_interval(0.1, self._draw)

    def _draw(self) -> None:
        rows = []
        for step in list(self._steps.values())[-MOST_ROWS:]:
            share = min(step.done / (step.total or 1), 1)
            bar = ("█" * round(BAR_WIDTH * share)).ljust(BAR_WIDTH, "░")
            rows.append(plain(f"{left(step.task, 13)} {bar} {share:4.0%}  {step.note}"))
        if self.cancelled.is_set() or self.hurried.is_set():
            rows.append("\nCancelling…" if self.cancelled.is_set() else "\nFinishing with shorter training…")
        self.query_one("#steps", Static).update("\n".join(rows))

    def action_hurry(self) -> None:
        if self._skippable:
            self.hurried.set()

    def action_close(self) -> None:
        self.cancelled.set()
