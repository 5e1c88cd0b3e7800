"""The user's own choice for the day."""

from dataclasses import replace

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Input, OptionList

from glassdesk.desk import playing
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError
from glassdesk.formats import plain
from glassdesk.records.session import Session
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.screens.dialog import ChoiceScreen, Dialog, field, words
from glassdesk.tui.screens.work import attempt


async def run(desk: Screen[None], workspace: Workspace, cursor: Cursor) -> Cursor | None:
    try:
        playing.check_unlocked(cursor.session, cursor.day, cursor.place.seen)
    except GlassdeskError as error:
        if await desk.app.push_screen_wait(ChoiceScreen("Your choice", str(error), ["Stay here", "Go to that day"])):
            return cursor.moved(day=playing.first_open_day(cursor.session, cursor.place.seen))
        return None
    session = await desk.app.push_screen_wait(PlayAlongScreen(workspace, cursor))
    return replace(cursor, session=session) if session else None


class PlayAlongScreen(Dialog[Session]):
    HINT = "Enter chooses · Tab for your own weights · Esc closes"

    def __init__(self, workspace: Workspace, cursor: Cursor) -> None:
        super().__init__(f"Your choice after {cursor.session.date_of(cursor.day)}")
        self._workspace, self._cursor = workspace, cursor

    def body(self) -> ComposeResult:
        card, standing = self._cursor.session.card, self._cursor.session.standing_pick(self._cursor.day)
        now = f"So far: {playing.describe(card, standing)}." if standing else "Your account starts like the agents'."
        yield words(f"{now} A choice stands until your next, and locks once you have seen what followed.", "paragraph")
        follow = (Text(plain(f"Follow {card.label(agent)}")) for agent in self._cursor.agents)
        options = OptionList(*follow, "Hold what you have", compact=True, classes="paragraph")
        options.highlighted = self._cursor.agents.index(self._cursor.agent)
        yield options
        example = f"percent, such as {self._cursor.ticker} 30; the rest is cash"
        yield field("Own weights", Input(placeholder=plain(example), compact=True))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._choose([*self._cursor.agents, None][event.option_index], None)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._choose(None, event.value)

    @work
    async def _choose(self, follow: str | None, weights: str | None) -> None:
        where = self._workspace, self._cursor.session, self._cursor.day
        if chosen := await attempt(self, "Your choice", lambda *_: playing.choose(*where, follow, weights)):
            self.notify(plain(playing.confirmation(chosen[0].card, chosen[1])), markup=False)
            self.dismiss(chosen[0])
