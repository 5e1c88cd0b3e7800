"""Jumping to a date, a ticker or an agent."""

from contextlib import suppress
from datetime import date

import numpy as np
from textual.app import ComposeResult
from textual.suggester import SuggestFromList
from textual.widgets import Input

from glassdesk.errors import GlassdeskError
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.screens.dialog import Dialog, words


class GoToScreen(Dialog[Cursor]):
    HINT = "Enter goes · Esc closes"

    def __init__(self, cursor: Cursor) -> None:
        super().__init__("Go to")
        self._cursor = cursor

    def body(self) -> ComposeResult:
        card = self._cursor.session.card
        yield words(
            f"A day, month or year from {card.first_date} to {card.last_date}, a ticker or an agent.",
            "paragraph",
        )
        yield Input(compact=True, suggester=SuggestFromList(self._cursor.tickers, case_sensitive=False))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self.dismiss(_find(self._cursor, event.value.strip()))
        except GlassdeskError as error:
            self.complain(error)


def _find(cursor: Cursor, text: str) -> Cursor:
    session, card = cursor.session, cursor.session.card
    if text.upper() in cursor.tickers:
        return cursor.moved(ticker=text.upper(), on_preference=False)
    with suppress(GlassdeskError):
        return cursor.moved(agent=card.agent(text).name)
    try:
        parts = [int(part) for part in text.replace("/", "-").replace(".", "-").split("-")]
        wanted = (
            date(*(parts + [1, 1])[: max(len(parts), 3)])
            if len(text) != 8 or len(parts) > 1
            else date.fromisoformat(text)
        )
    except (ValueError, TypeError, OverflowError):
        raise GlassdeskError(
            f"{text!r} is not a date like {card.last_date}, one of today's tickers or an agent."
        ) from None
    starts_early = card.first_date.timetuple()[: len(parts)] == tuple(parts)
    if not (card.first_date <= wanted <= card.last_date or starts_early):
        session.day_of(wanted)  # Refuses it, naming the session's dates.
    return cursor.moved(day=int(np.searchsorted(session.dates, np.datetime64(wanted))))
