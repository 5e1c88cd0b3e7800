"""Looking back at a range of days."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from glassdesk.desk.sessions import session_market
from glassdesk.desk.workspace import Workspace
from glassdesk.engine.review import review
from glassdesk.formats import count
from glassdesk.narrate import leads
from glassdesk.narrate import review as words
from glassdesk.records.review import Lead, Review
from glassdesk.records.session import Session
from glassdesk.records.views import View


class Reviewer:
    def __init__(self, workspace: Workspace, session: Session) -> None:
        self.session, self._quotes = session, session_market(workspace, session).quotes

    def review(self, account: str, days: range) -> Review:
        return review(self.session, self._quotes, account, days)

    def views(self, account: str, days: range, agents: Sequence[str] = ()) -> dict[str, View]:
        """The decisions worth a look are those of `agents`, or of all."""
        session, found = self.session, self.review(account, days)
        look = "The strongest switches, the closest calls, the sharpest disagreements, forced sales and the worst days."
        marked = leads.marked(session, days)
        return {
            "Summary": words.swings_view(session, found),
            "Tickers": words.tickers_view(session, found),
            "Days": words.days_view(session, found),
            "Worth a look": words.leads_view(session, "Decisions worth a look", self._leads(days, agents), look),
            "Notes": words.leads_view(session, "Notes and flags", marked, f"{count(len(marked), 'decision')} marked."),
        }

    def record(self, accounts: list[str], days: range) -> dict[str, Any]:
        """The first account's figures also stand at the top."""
        session = self.session
        reviews = {account: self._figures(self.review(account, days)) for account in accounts}
        return {
            "session": session.card.name,
            "from": session.date_of(days[0]),
            "to": session.date_of(days[-1]),
            "agent": accounts[0],
            **reviews[accounts[0]],
            "agents": reviews,
            "worth_a_look": lead_records(
                session, self._leads(days, [a for a in accounts if a not in session.card.baselines])
            ),
            "marked": lead_records(session, leads.marked(session, days)),
        }

    def _leads(self, days: range, agents: Sequence[str] = ()) -> list[Lead]:
        return leads.worth_a_look(self.session, agents or [card.name for card in self.session.card.agents], days)

    def _figures(self, found: Review) -> dict[str, Any]:
        date_of = self.session.date_of
        swings = [
            asdict(swing) | {key: None if (day := getattr(swing, key)) is None else date_of(day) for key in _DAYS}
            for swing in found.swings
        ]
        return {
            "summary": words.summary(self.session, found),
            **{key: getattr(found, key) for key in ("profit", "fees", "baseline", "gap", "by_ticker", "gap_by_ticker")},
            "by_day": dict(zip((str(date_of(day)) for day in found.days), found.by_day.tolist(), strict=True)),
            "largest": swings,
        }


_DAYS = "day", "opened", "traded"


def search(session: Session, text: str, days: range) -> tuple[list[Lead], View]:
    found = leads.search(session, text, days)
    reading = f"{count(len(found), 'decision')} found." if found else "No note, ticker or date matches that."
    return found, words.leads_view(session, f"Search: {text}", found, reading)


def lead_records(session: Session, found: list[Lead]) -> list[dict[str, Any]]:
    return [
        {"date": session.date_of(lead.day)} | {key: value for key, value in vars(lead).items() if key != "day"}
        for lead in found
    ]
