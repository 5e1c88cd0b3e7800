"""The scoreboard: a whole session, with hindsight."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial

from glassdesk.desk.playing import describe
from glassdesk.engine.metrics import score, sharpe_gap_interval
from glassdesk.formats import count, known, number, percent, signed
from glassdesk.narrate.health import Finding, examine
from glassdesk.records.agent import AgentCard
from glassdesk.records.session import EQUAL_WEIGHT, YOU, Session
from glassdesk.records.views import Table, View

_ratio, _whole = partial(number, digits=2), partial(number, digits=0)
_ROWS: dict[str, tuple[str, Callable[[float], str]]] = {
    "final_value": ("Final value", _whole),
    "total_return": ("Return", partial(percent, digits=2)),
    "annual_return": ("Yearly return", percent),
    "volatility": ("Volatility", percent),
    "sharpe": ("Sharpe", _ratio),
    "sortino": ("Sortino", _ratio),
    "max_drawdown": ("Drawdown", partial(percent, digits=2)),
    "calmar": ("Calmar", _ratio),
    "stability": ("Stability", _ratio),
    "omega": ("Omega", _ratio),
    "skew": ("Skew", _ratio),
    "kurtosis": ("Kurtosis", _ratio),
    "tail_ratio": ("Tail ratio", _ratio),
    "value_at_risk": ("Daily VaR 95%", partial(percent, digits=2)),
    "turnover": ("Turnover/year", number),
    "fees": ("Fees", _whole),
    "stay_share": ("Stays", partial(percent, digits=0)),
}


@dataclass(frozen=True)
class Judgement:
    """What an agent's scores are worth."""

    sharpe_gap: float | None
    """Its Sharpe ratio less equal weight's."""
    sharpe_gap_interval: tuple[float, float] | None
    verdict: str
    in_sample_days: int
    training_period_known: bool
    health: list[Finding]


@dataclass(frozen=True)
class Override:
    """A stretch in which the user went their own way, beside the agent that they last followed, or equal weight."""

    first: date
    last: date
    choice: str
    instead_of: str
    own_return: float
    other_return: float


@dataclass(frozen=True)
class Scoreboard:
    session: Session
    scores: dict[str, dict[str, float | None]]
    """Agents first, then baselines."""
    judgements: dict[str, Judgement]
    overrides: list[Override]

    @property
    def heading(self) -> str:
        card = self.session.card
        return " · ".join([card.name, f"{card.first_date} to {card.last_date}", *card.caveats])

    def table(self) -> list[list[str]]:
        """A column per account, under a header row. A * marks scores that are no clean test."""
        marks = {
            name: "*" * bool(j.in_sample_days or not j.training_period_known) for name, j in self.judgements.items()
        }
        rows = [["", *(self.session.card.label(name) + marks.get(name, "") for name in self.scores)]]
        for key, (title, spell) in _ROWS.items():
            values = (scores[key] for scores in self.scores.values())
            rows.append([title, *(known(value, spell) for value in values)])
        return rows

    def remarks(self) -> list[str]:
        """A paragraph per agent."""
        return [
            " ".join([f"{self.session.card.label(name)}: {judgement.verdict}", *(f.text for f in judgement.health)])
            for name, judgement in self.judgements.items()
        ]

    def override_view(self) -> View | None:
        if not self.session.picks:
            return None
        gaps = [100 * (override.own_return - override.other_return) for override in self.overrides]
        if not gaps:
            return View("Your overrides", [], "None of your own choices has an outcome yet.")
        rows = [
            [str(o.first), str(o.last), o.choice, self.session.card.label(o.instead_of), signed(gap, 2)]
            for o, gap in zip(self.overrides, gaps, strict=True)
        ]
        reading = (
            f"You did better in {sum(gap > 0 for gap in gaps)} of your {count(len(gaps), 'override')}. Together they "
            f"{'gained' if sum(gaps) >= 0 else 'cost'} {number(abs(sum(gaps)), 2)} points of return."
        )
        return View(
            "Your overrides", [Table("", [["from", "to", "you chose", "against", "points"], *rows], 4)], reading
        )


def scoreboard(session: Session) -> Scoreboard:
    session.card.check_trading("The scoreboard")
    scores = {name: score(track, session.card.days_per_year) for name, track in session.tracks.items()}
    judgements = {card.name: _judge(session, card, scores) for card in session.card.agents}
    return Scoreboard(session, scores, judgements, list(_overrides(session)))


def _overrides(session: Session) -> Iterator[Override]:
    """Each runs from the close of its choice to that of the next, or a day more to cover the trade back to an agent."""
    other, end = EQUAL_WEIGHT, len(session.dates) - 1
    picks = {day: pick for day, pick in session.picks_by_day.items() if day < end}
    for (first, pick), following in zip(picks.items(), [*picks, end][1:], strict=True):
        other = pick.follow or other
        if not pick.follow:
            last = following + bool(following < end and picks[following].follow)
            own, theirs = (
                session.tracks[name].value[last] / session.tracks[name].value[first] - 1 for name in (YOU, other)
            )
            dates = session.date_of(first), session.date_of(last)
            yield Override(*dates, describe(session.card, pick), other, float(own), float(theirs))


def _judge(session: Session, card: AgentCard, scores: dict[str, dict[str, float | None]]) -> Judgement:
    track, ours, theirs = session.tracks[card.name], scores[card.name]["sharpe"], scores[EQUAL_WEIGHT]["sharpe"]
    gap = None if ours is None or theirs is None else ours - theirs
    interval = sharpe_gap_interval(track.value, session.tracks[EQUAL_WEIGHT].value, session.card.days_per_year)
    if gap is None or interval is None:
        verdict = "too few days or trades to compare with buy-and-hold."
    else:
        low, high = interval
        standing = "better than" if low > 0 else "worse than" if high < 0 else "not distinguishable from"
        verdict = (
            f"{standing} buy-and-hold. Its Sharpe ratio differs from equal weight's by {signed(gap, 2)} "
            f"(95% interval {signed(low, 2)} to {signed(high, 2)})."
        )
    if in_sample := sum(map(card.is_in_sample, session.dates.tolist())):
        verdict += f" It is in-sample on {in_sample:,} of these {len(session.dates):,} days, so this is no test."
    if not card.training_known:
        verdict += " Its training period is unknown, so it may have been trained on these days."
    return Judgement(gap, interval, verdict, in_sample, card.training_known, examine(card, track))
