"""Exporting the session, and verifying it."""

from datetime import date
from pathlib import Path

from textual import work
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Checkbox, Input

from glassdesk.desk.exporting import FORMATS, Selection, export
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError
from glassdesk.formats import count, plain
from glassdesk.records.progress import Report
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.screens.dialog import DATE, ChoiceScreen, Dialog, field, words
from glassdesk.tui.screens.work import attempt

_BOXES = {
    "Only": {"one_agent": ("The chosen agent", False), "flagged": ("Flagged decisions", False)},
    "With": {"explained": ("Bars and words", True), "audited": ("The audit", True), "notes": ("Your notes", False)},
}


async def run(desk: Screen[None], workspace: Workspace, cursor: Cursor) -> None:
    await desk.app.push_screen_wait(ExportScreen(workspace, cursor))


async def verify(desk: Screen[None], workspace: Workspace, cursor: Cursor) -> None:
    def replay(report: Report, _: object) -> str:
        from glassdesk.desk.verifying import verify

        return verify(workspace, cursor.session.card.name, report=report).message

    if message := await attempt(desk, "Verify", replay):
        await desk.app.push_screen_wait(ChoiceScreen("Verify", message, ["Close"]))


class ExportScreen(Dialog[None]):
    HINT = "Enter on the name exports · Tab moves · Space ticks · Esc closes"

    def __init__(self, workspace: Workspace, cursor: Cursor) -> None:
        super().__init__(f"Export {cursor.session.card.name}")
        self._workspace, self._session, self._agent = workspace, cursor.session, cursor.agent

    def body(self) -> ComposeResult:
        card, endings = self._session.card, ", ".join(f".{name}" for name in FORMATS)
        yield words(f"The name's ending sets the format: {endings}. The last two are reports to read.", "paragraph")
        yield field("File", Input(f"{card.name}.jsonl", id="file", compact=True))
        yield field("From", Input(placeholder=str(card.first_date), id="from", compact=True))
        yield field("To", Input(placeholder=str(card.last_date), id="to", compact=True))
        for name, boxes in _BOXES.items():
            yield field(name, Horizontal(*(Checkbox(*box, id=key, compact=True) for key, box in boxes.items())))

    @work
    async def on_input_submitted(self) -> None:
        try:
            first, last = (self.entry(key, date.fromisoformat, DATE) for key in ("from", "to"))
        except GlassdeskError as error:
            self.complain(error)
            return
        ticked = {box.id or "": box.value for box in self.query(Checkbox)}
        selection = Selection([self._agent] * ticked.pop("one_agent"), first, last, **ticked)
        path = (self.entry("file", Path) or Path()).expanduser()
        question = ChoiceScreen("Export", f"{path} exists.", ["Keep it", "Overwrite it"])
        if (exists := path.is_file()) and not await self.app.push_screen_wait(question):
            return
        where = self._workspace, self._session, path
        if records := await attempt(self, "Export", lambda report, _: export(*where, None, selection, exists, report)):
            self.notify(plain(f"Wrote {count(records, 'decision')} to {path.resolve()}."), markup=False)
            self.dismiss()
