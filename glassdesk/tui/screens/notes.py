"""Notes on the decision that is on the desk."""

from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Input, OptionList

from glassdesk.desk import marking
from glassdesk.desk.workspace import Workspace
from glassdesk.formats import plain
from glassdesk.records.session import Session
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.screens.dialog import ChoiceScreen, Dialog
from glassdesk.tui.screens.work import attempt


async def run(desk: Screen[None], workspace: Workspace, cursor: Cursor) -> Cursor | None:
    session = await desk.app.push_screen_wait(NotesScreen(workspace, cursor))
    return replace(cursor, session=session) if session else None


async def flag(desk: Screen[None], workspace: Workspace, cursor: Cursor) -> Cursor | None:
    decision = cursor.session, cursor.agent, cursor.day
    session = await attempt(desk, "Flag", lambda *_: marking.set_flag(workspace, *decision, not cursor.mark.flagged))
    return replace(cursor, session=session) if session else None


class NotesScreen(Dialog[Session]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("delete,backspace", "delete", "Delete the note")]
    HINT = "Enter adds · Esc closes"

    def __init__(self, workspace: Workspace, cursor: Cursor) -> None:
        super().__init__(f"Notes on {cursor.label}, {cursor.session.date_of(cursor.day)}")
        self._workspace, self._decision = workspace, (cursor.session, cursor.agent, cursor.day)
        self._notes = cursor.mark.notes
        if self._notes:
            self.HINT = "Enter adds · Tab, then Delete, removes one · Esc closes"

    def body(self) -> ComposeResult:
        yield Input(placeholder="A new note", compact=True)
        if self._notes:
            yield OptionList(*(Text(plain(note)) for note in self._notes), compact=True, classes="wrapped")

    @work
    async def on_input_submitted(self, event: Input.Submitted) -> None:
        where = self._workspace, *self._decision
        if session := await attempt(self, "Note", lambda *_: marking.add_note(*where, event.value)):
            self.dismiss(session)

    @work
    async def action_delete(self) -> None:
        if not isinstance(self.focused, OptionList) or (row := self.focused.highlighted) is None:
            return
        where = self._workspace, *self._decision
        question = ChoiceScreen("Delete this note?", self._notes[row], ["Keep it", "Delete it"])
        if await self.app.push_screen_wait(question) and (
            session := await attempt(self, "Note", lambda *_: marking.delete_note(*where, row + 1))
        ):
            self.dismiss(session)
