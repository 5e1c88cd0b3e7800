"""The scoreboard: a whole session, with hindsight."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from glassdesk.engine.metrics import score, sharpe_gap_interval
from glassdesk.formats import known, number, percent, signed
from glassdesk.narrate.health import Finding, examine
from glassdesk.records.agent import AgentCard
from glassdesk.records.session import EQUAL_WEIGHT, Session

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
class Scoreboard:
    session: Session
    scores: dict[str, dict[str, float | None]]
    """Agents first, then baselines."""
    judgements: dict[str, Judgement]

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


def scoreboard(session: Session) -> Scoreboard:
    scores = {name: score(track, session.card.days_per_year) for name, track in session.tracks.items()}
    return Scoreboard(session, scores, {card.name: _judge(session, card, scores) for card in session.card.agents})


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
