"""Jumping to a date, a ticker or an agent."""

import re
from contextlib import suppress

import numpy as np
from textual.app import ComposeResult
from textual.screen import Screen
from textual.suggester import SuggestFromList
from textual.widgets import Input

from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.screens.dialog import Dialog, words


async def run(desk: Screen[None], workspace: Workspace, cursor: Cursor) -> Cursor | None:
    return await desk.app.push_screen_wait(GoToScreen(cursor))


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
        first, last = _period(text)
    except ValueError:
        raise GlassdeskError(f"{text!r} is not a date like {card.last_date}, a ticker or an agent.") from None
    if last < session.dates[0] or first > session.dates[-1]:
        raise GlassdeskError(f"{card.name} runs from {card.first_date} to {card.last_date}.")
    return cursor.moved(day=int(np.searchsorted(session.dates, first)))


def _period(text: str) -> tuple[np.datetime64, np.datetime64]:
    """The first and last day of a year, month or day that is written year first."""
    if not (match := re.fullmatch(r"(\d{4})(?:[-/. ]?(\d\d?)(?:[-/. ]?(\d\d?))?)?", text)):
        raise ValueError(text)
    period = np.datetime64("-".join(part.zfill(2) for part in match.groups() if part))
    return period.astype("datetime64[D]"), (period + 1).astype("datetime64[D]") - 1
