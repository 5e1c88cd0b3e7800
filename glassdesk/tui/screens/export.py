"""Exporting the session."""

from pathlib import Path

from textual import work
from textual.app import ComposeResult
from textual.widgets import Checkbox, Input

from glassdesk.desk.exporting import FORMATS, export
from glassdesk.desk.workspace import Workspace
from glassdesk.formats import plain
from glassdesk.records.session import Session
from glassdesk.tui.screens.dialog import ChoiceScreen, Dialog, field, words
from glassdesk.tui.screens.work import attempt


class ExportScreen(Dialog[None]):
    HINT = "Enter on the name exports · Tab moves · Esc closes"

    def __init__(self, workspace: Workspace, session: Session) -> None:
        super().__init__(f"Export {session.card.name}")
        self._workspace, self._session = workspace, session

    def body(self) -> ComposeResult:
        endings = " or ".join(f".{name}" for name in FORMATS)
        yield words(f"One record per agent and day. End the name with {endings}.", "paragraph")
        yield field("File", Input(f"{self._session.card.name}.jsonl", compact=True))
        yield field("", Checkbox("With bars and words", True, compact=True))

    @work(exclusive=True)
    async def on_input_submitted(self, event: Input.Submitted) -> None:
        path, explained = Path(event.value.strip()).expanduser(), self.query_one(Checkbox).value
        question = ChoiceScreen("Export", f"{path} exists.", ["Keep it", "Overwrite it"])
        if (exists := path.is_file()) and not await self.app.push_screen_wait(question):
            return
        records = await attempt(
            self,
            "Export",
            lambda report, _: export(self._workspace, self._session, path, None, explained, exists, report),
        )
        if records:
            self.notify(plain(f"Wrote {records:,} decisions to {path.resolve()}."), markup=False)
            self.dismiss()
