"""Rating the explanation that is on the desk."""

from textual import work
from textual.app import ComposeResult
from textual.widgets import Input

from glassdesk.desk import marking
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError
from glassdesk.records.explanation import BUILT_IN
from glassdesk.records.marks import PREFERENCES, SCALES, Rating
from glassdesk.tui.charts import as_text
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.screens.desk import DeskScreen
from glassdesk.tui.screens.dialog import ChoiceScreen, Dialog, field, words
from glassdesk.tui.screens.work import attempt


async def run(desk: DeskScreen, workspace: Workspace, cursor: Cursor) -> None:
    told = desk.teller.known(cursor.request)
    await desk.app.push_screen_wait(RatingScreen(workspace, cursor, told.author if told else BUILT_IN))


class RatingScreen(Dialog[None]):
    HINT = "Tab moves · Enter saves · Esc closes"

    def __init__(self, workspace: Workspace, cursor: Cursor, writer: str) -> None:
        super().__init__(f"Rate this {cursor.place.audience} explanation")
        self._workspace, self._cursor, self._writer = workspace, cursor, writer

    def body(self) -> ComposeResult:
        yield words("From 1, poor, to 5, very good. Leave out any that you like.", "paragraph")
        for scale in SCALES:
            yield field(scale.capitalize(), Input(id=scale, compact=True))
        yield field("I prefer", Input(placeholder=", ".join(PREFERENCES), id="format", compact=True))

    @work
    async def on_input_submitted(self) -> None:
        try:
            scores = {scale: self.entry(scale, int, "a whole number from 1 to 5") for scale in SCALES}
        except GlassdeskError as error:
            self.complain(error)
            return
        rating, request = Rating(scores, self.entry("format", str)), self._cursor.request

        def rate(*_: object) -> str:
            marking.rate(
                self._workspace, self._cursor.session, request.question, request.audience, self._writer, rating
            )
            return as_text(marking.rating_view(marking.rating_summary(self._workspace)), 70)

        if summary := await attempt(self, "Rating", rate):
            await self.app.push_screen_wait(ChoiceScreen("Saved", summary, ["Close"]))
            self.dismiss()
