"""Choosing a range of days."""

from datetime import date

from textual.app import ComposeResult
from textual.widgets import Input

from glassdesk.errors import GlassdeskError
from glassdesk.records.session import Session
from glassdesk.tui.screens.dialog import DATE, Dialog, field, words


class PeriodScreen(Dialog[range]):
    HINT = "Tab moves · Enter chooses · Esc closes"

    def __init__(self, heading: str, session: Session, days: range) -> None:
        super().__init__(heading)
        self._session, self._days = session, days

    def body(self) -> ComposeResult:
        card = self._session.card
        yield words(f"{card.name} runs from {card.first_date} to {card.last_date}.", "paragraph")
        for name, day, end in (("From", self._days[0], card.first_date), ("To", self._days[-1], card.last_date)):
            yield field(name, Input(str(self._session.date_of(day)), str(end), id=name.lower(), compact=True))

    def on_input_submitted(self) -> None:
        try:
            self.dismiss(self._session.days_between(*(self.entry(k, date.fromisoformat, DATE) for k in ("from", "to"))))
        except GlassdeskError as error:
            self.complain(error)
