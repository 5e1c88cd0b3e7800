"""Explanations of a session's decisions: from memory, from the store, or worked out and then stored."""

import threading
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

from glassdesk.desk.agents import load_agent
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError, TryLaterError, check_choice
from glassdesk.narrate.facts import Facts, gather
from glassdesk.narrate.glossary import DESK_WORDS, terms_in
from glassdesk.narrate.vocabulary import label, term
from glassdesk.narrate.writer import narrate
from glassdesk.records.explanation import (
    BY_INPUT,
    METHODS,
    REFERENCES,
    SHAPLEY,
    TYPICAL,
    Attribution,
    Explanation,
    Question,
    is_conditional,
)
from glassdesk.records.session import Place, Session
from glassdesk.store import explanations, sessions
from glassdesk.store.exports.records import explanation_record

if TYPE_CHECKING:
    from glassdesk.engine.agent import Agent
    from glassdesk.explain.reward import RewardDrivers

__all__ = ["DESK_WORDS", "Explainer", "ask", "explanation_record", "label", "nearest_question", "terms_in"]

BRIEF_WAIT = 0.2
"""Seconds. Working an explanation out again is quicker than waiting longer for a busy store."""


def ask(session: Session, agent: str, day: date, ticker: str | None, reference: str, method: str | None) -> Question:
    """A question as a user put it, checked."""
    method = method or (session.card.usual_method if reference == TYPICAL else SHAPLEY)
    how = check_choice("reference", reference, REFERENCES), check_choice("method", method, METHODS)
    ticker = None if ticker is None else session.card.tickers[session.column(ticker)]
    question = Question(session.card.agent(agent).name, session.day_of(day), ticker, *how)
    nearest = nearest_question(session, question)
    if nearest.method != question.method:
        raise GlassdeskError("Only a flat agent's order can be explained input by input. Choose another method.")
    if nearest != question:
        cause = "Conditional values draw on the training days" if is_conditional(question.method) else ""
        raise GlassdeskError(f"{cause or f'{question.agent} made no switch before {day}'}. Compare with a typical day.")
    return question


def nearest_question(session: Session, question: Question) -> Question:
    """What can be answered: a typical day stands in for a last switch, and Shapley values for those by input."""
    if question.method == BY_INPUT and session.card.unit(question) != "shares":
        question = replace(question, method=SHAPLEY)
    first = session.tracks[question.agent].last_adoption(before=question.day) is None
    return replace(question, reference=TYPICAL) if first or is_conditional(question.method) else question


class Explainer:
    """Any thread may call it. `session` may be replaced by a later state of itself: a decision never changes."""

    def __init__(self, workspace: Workspace, session: Session, days_at_once: int = 32) -> None:
        """Stored explanations are read in blocks of so many days."""
        self._workspace, self.session, self._block = workspace, session, days_at_once
        self._agents: dict[str, tuple[Agent, RewardDrivers]] = {}
        self._turn = threading.RLock()
        self._known: dict[Question, Explanation] = {}
        self._blocks_read: set[int] = set()
        self._unsaved: list[Explanation] = []

    def known(self, question: Question) -> Explanation | None:
        """Never waits."""
        return self._known.get(question)

    def explain(self, question: Question) -> Explanation:
        with self._turn:
            self._read_around(question.day)
            if question not in self._known:
                from glassdesk.explain.attribution import attribute  # Not needed for a first frame.

                attribution = attribute(self.agent(question.agent), self.session, question)
                self._known[question] = Explanation(question, attribution, narrate(self._facts(question, attribution)))
                self._unsaved.append(self._known[question])
            return self._known[question]

    def facts(self, question: Question) -> Facts:
        return self._facts(question, self.explain(question).attribution)

    def save(self, place: Place | None = None, patience: float | None = None) -> None:
        """Store what has been worked out since the last call, and where the user is."""
        with self._turn:
            if not self._unsaved and place is None:
                return
            with self._workspace.database.writing(patience) as connection:
                sessions.current_card(connection, self.session.card)
                if self._unsaved:
                    explanations.save_explanations(connection, self.session, self._unsaved)
                if place:
                    sessions.save_place(connection, self.session.card.name, place)
            self._unsaved = []

    def agent(self, name: str) -> "Agent":
        from glassdesk.explain.attribution import STATES
        from glassdesk.explain.reward import RewardDrivers

        with self._turn:
            if name not in self._agents:
                agent = load_agent(self._workspace, self.session.card.agent(name), STATES)
                self._agents[name] = agent, RewardDrivers(agent, lambda player: term(player).motif)
            return self._agents[name][0]

    def _facts(self, question: Question, attribution: Attribution) -> Facts:
        self.agent(question.agent)
        return gather(
            self.session, question, attribution, self._agents[question.agent][1].on(self.session, question.day)
        )

    def _read_around(self, day: int) -> None:
        if (block := day // self._block) in self._blocks_read:
            return
        self._blocks_read.add(block)
        days = range(len(self.session.dates))[block * self._block :][: self._block]
        with suppress(TryLaterError), self._workspace.database.reading(BRIEF_WAIT) as connection:
            self._known.update(explanations.load_explanations(connection, self.session, days))
