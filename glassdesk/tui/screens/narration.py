"""Choosing how the decision is told, and by whom."""

from dataclasses import replace

from textual.app import ComposeResult

from glassdesk.desk.workspace import Workspace
from glassdesk.records.telling import MODES
from glassdesk.settings import PROVIDERS
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.screens.desk import DeskScreen
from glassdesk.tui.screens.dialog import ChoiceScreen, Page, QuestionScreen, words
from glassdesk.tui.screens.work import attempt

_WRITERS = (
    "The built-in writer. Nothing leaves this machine",
    "OpenAI, paid, with the key in OPENAI_API_KEY",
    "Anthropic, paid, with the key in ANTHROPIC_API_KEY",
    "A local server, at narrator.url",
)


async def run(desk: DeskScreen, workspace: Workspace, cursor: Cursor) -> Cursor | None:
    teller = desk.teller
    choices = [f"{'▸' if mode == cursor.place.mode else ' '} {meaning}" for mode, meaning in MODES.items()]
    choices += ["  See exactly what a model would be sent", "  Choose the writer…"]
    about = f"Writer: {teller.workspace.settings.narrator.provider}. Choosing again retries a model that failed."
    choice = await desk.app.push_screen_wait(ChoiceScreen("How to tell it", about, choices))
    if choice is None:
        return None
    if choice < len(MODES):
        desk.use_writer(teller.workspace)
        return cursor.moved(mode=list(MODES)[choice])
    if choice > len(MODES):
        await _choose_writer(desk)
    elif text := await attempt(desk, "Gathering facts", lambda *_: teller.narrator.outgoing(cursor.request)):
        await desk.app.push_screen_wait(OutgoingScreen(text))
    return cursor


async def ask(desk: DeskScreen, workspace: Workspace, cursor: Cursor) -> Cursor | None:
    about = f"About {cursor.label} on {cursor.session.date_of(cursor.day)}, such as: why not {cursor.tickers[-1]}?"
    asked = await desk.app.push_screen_wait(QuestionScreen("Ask", about))
    return replace(cursor, asked=asked) if asked else None


async def _choose_writer(desk: DeskScreen) -> None:
    about = "A model is asked once you rest on a decision. This lasts until you quit; narrator.provider makes it stay."
    if (choice := await desk.app.push_screen_wait(ChoiceScreen("Writer", about, _WRITERS))) is not None:
        workspace = desk.teller.workspace
        # A model's id means nothing to another provider.
        model = None if PROVIDERS[choice] == workspace.settings.narrator.provider else ""
        settings = workspace.settings.changed(narrator={"provider": PROVIDERS[choice], "model": model})
        desk.use_writer(replace(workspace, settings=settings))


class OutgoingScreen(Page):
    def __init__(self, text: str) -> None:
        super().__init__("What a model would be sent")
        self._text = text

    def body(self) -> ComposeResult:
        yield words(self._text)
