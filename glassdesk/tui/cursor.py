"""What the user is looking at."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from glassdesk.desk.explaining import nearest_question
from glassdesk.records.explanation import AUDIENCES, METHODS, Question
from glassdesk.records.marks import Mark
from glassdesk.records.session import Place, Session
from glassdesk.records.telling import ANSWER, HINDSIGHT, OUTCOME_DAYS, Request
from glassdesk.records.track import Action, Track

Choice = TypeVar("Choice")


def cycled(choices: Sequence[Choice], current: Choice, step: int) -> Choice:
    return choices[(choices.index(current) + step) % len(choices)]


@dataclass(frozen=True)
class Cursor:
    session: Session
    place: Place
    asked: str = ""
    sentence: int | None = None
    """A question about this decision, and the chosen sentence. Any move lets go of both."""

    def moved(self, **changes: object) -> "Cursor":
        place = replace(self.place, **changes)  # type: ignore[arg-type]
        return Cursor(self.session, place.having_seen(place.day))

    def having_seen(self, days: range) -> "Cursor":
        return Cursor(self.session, self.place.having_seen(days[-1]))

    @property
    def hindsight(self) -> range:
        """The days that a look back covers unless the user asks for more."""
        return range(len(self.session.without_spoilers(self.place.seen).dates))

    @property
    def mark(self) -> Mark:
        return self.session.mark(self.agent, self.day)

    @property
    def day(self) -> int:
        return self.place.day

    @property
    def expert(self) -> bool:
        return self.place.audience == "expert"

    @property
    def agents(self) -> list[str]:
        return [agent.name for agent in self.session.card.agents]

    @property
    def agent(self) -> str:
        return self.place.agent or self.agents[0]

    @property
    def label(self) -> str:
        return self.session.card.label(self.agent)

    @property
    def track(self) -> Track:
        return self.session.tracks[self.agent]

    @cached_property
    def tickers(self) -> list[str]:
        """Today's, the biggest change first."""
        return [self.session.card.tickers[column] for column in self.session.ranked(self.agent, self.day).tolist()]

    @property
    def ticker(self) -> str:
        """The one that the user chose, or else the day's biggest change."""
        return self.place.ticker if self.place.ticker in self.tickers else self.tickers[0]

    @cached_property
    def question(self) -> Question:
        subject = None if self.place.on_preference else self.ticker
        question = Question(self.agent, self.day, subject, self.place.reference, self.place.method)
        return nearest_question(self.session, question)

    @cached_property
    def request(self) -> Request:
        mode = ANSWER if self.asked else self.place.mode
        known = len(self.session.dates) - 1 if self.session.card.is_paper else self.place.seen
        horizon = min(OUTCOME_DAYS, known - self.day) * (mode == HINDSIGHT)
        return Request(self.question, self.place.audience or AUDIENCES[0], mode, self.asked, horizon)

    def on_sentence(self, sentence: int | None) -> "Cursor":
        return replace(self, sentence=sentence)

    def stepped(self, days: int) -> "Cursor":
        return self.moved(day=min(max(self.day + days, 0), len(self.session.dates) - 1))

    def next_agent(self, step: int) -> "Cursor":
        return self.moved(agent=cycled(self.agents, self.agent, step))

    def next_ticker(self, step: int) -> "Cursor":
        return self.moved(ticker=cycled(self.tickers, self.ticker, step), on_preference=False)

    def next_method(self, step: int) -> "Cursor":
        """Skipping any that does not apply here."""
        moved = self.moved(method=cycled(list(METHODS), self.place.method, step))
        return moved if moved.question.method == moved.place.method else moved.next_method(step)

    def on_other_subject(self) -> "Cursor":
        return self.moved(on_preference=not self.place.on_preference)

    def for_other_audience(self) -> "Cursor":
        return self.moved(audience="novice" if self.expert else "expert")

    def period(self, days: range) -> str:
        return " to ".join(self.session.ends(days))

    def next_switch(self, direction: int) -> "Cursor | None":
        """The nearest day that way on which the agent did not simply stay."""
        days = np.flatnonzero(self.track.action != Action.STAY)
        ahead = days[(days - self.day) * direction > 0][::direction]
        return self.moved(day=int(ahead[0])) if len(ahead) else None

    def nearby(self) -> list["Cursor"]:
        """Where the next keys are likely to lead, likeliest first."""
        return [
            *(self.stepped(days) for days in (1, 2, -1, 3)),
            self.next_agent(1),
            self.next_ticker(1),
            self.on_other_subject(),
            *filter(None, [self.next_switch(1)]),
            self.next_agent(-1),
            self.next_ticker(-1),
            *(self.stepped(days) for days in (-2, *range(4, 11))),
        ]
