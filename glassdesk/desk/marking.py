"""Notes, flags and ratings on decisions."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError, check_choice
from glassdesk.formats import known, number, plain
from glassdesk.records.explanation import Question
from glassdesk.records.marks import PREFERENCES, SCALES, Rating
from glassdesk.records.session import Session
from glassdesk.records.views import Table, View
from glassdesk.store import marks, sessions

LONGEST_NOTE = 10_000


def add_note(workspace: Workspace, session: Session, agent: str, day: int, text: str) -> Session:
    """Each of these returns the session with its marks as they now stand."""
    text = plain(text.replace("\t", " ").encode(errors="replace").decode()).strip()
    if not 0 < len(text) <= LONGEST_NOTE:
        raise GlassdeskError(f"A note has 1 to {LONGEST_NOTE:,} characters, and this one has {len(text):,}.")
    return _change(workspace, session, agent, day, marks.add_note, text)


def delete_note(workspace: Workspace, session: Session, agent: str, day: int, position: int) -> Session:
    text = check_note(session, agent, day, position)
    return _change(workspace, session, agent, day, marks.delete_note, text)


def check_note(session: Session, agent: str, day: int, position: int) -> str:
    """Positions count from 1."""
    notes = session.mark(agent, day).notes
    if not 1 <= position <= len(notes):
        raise GlassdeskError(f"There is no note {position}: that decision has {len(notes)}.")
    return notes[position - 1]


def set_flag(workspace: Workspace, session: Session, agent: str, day: int, flagged: bool) -> Session:
    return _change(workspace, session, agent, day, marks.set_flag, flagged)


def rate(
    workspace: Workspace, session: Session, question: Question, audience: str, writer: str, rating: Rating
) -> None:
    """A later rating of the same text replaces the earlier."""
    scores = [score for score in rating.scores.values() if score is not None]
    if not all(1 <= score <= 5 for score in scores) or not (scores or rating.preferred):
        raise GlassdeskError(f"Give 1 to 5 on any of {', '.join(SCALES)}, or a preferred format.")
    rating = replace(rating, preferred=rating.preferred and check_choice("format", rating.preferred, PREFERENCES))
    text = question.ticker or "", audience, writer
    _change(workspace, session, question.agent, question.day, marks.save_rating, text, rating)


def rating_summary(workspace: Workspace, session: str | None = None) -> list[dict[str, Any]]:
    with workspace.database.reading() as connection:
        return marks.rating_summary(connection, session)


def rating_view(summary: list[dict[str, Any]]) -> View:
    if not summary:
        return View("Ratings", [], "Nothing has been rated yet.")
    rows = [["", *(group["audience"] for group in summary)], ["writer", *(group["writer"] for group in summary)]]
    rows.append(["ratings", *(str(group["ratings"]) for group in summary)])
    rows += [[scale, *(known(group[scale], number) for group in summary)] for scale in SCALES]
    rows += [[f"prefer {name}", *(str(group[f"prefer_{name}"]) for group in summary)] for name in PREFERENCES]
    return View("Ratings", [Table("", rows)], "Scores are means from 1 to 5, and preferences are votes.")


def _change(
    workspace: Workspace, session: Session, agent: str, day: int, edit: Callable[..., None], *what: object
) -> Session:
    with workspace.database.writing() as connection:
        sessions.current_card(connection, session.card)
        edit(connection, (session.card.name, agent, session.date_of(day)), *what)
        return replace(session, marks=marks.load_marks(connection, session.card.name, session.dates))
