"""Claims beyond the decision itself. Only `outcome` looks past the day."""

from collections.abc import Sequence

import numpy as np

from glassdesk.formats import count, listed, percent, signed
from glassdesk.narrate.audit.rules import conditions
from glassdesk.narrate.claims import Claim, claims_of
from glassdesk.narrate.facts import Facts
from glassdesk.narrate.vocabulary import in_sentence, term
from glassdesk.records.audit import LABELS, Rules
from glassdesk.records.explanation import Question
from glassdesk.records.features import DAILY_RETURN, MARKET_REGIME, REGIMES
from glassdesk.records.session import EQUAL_WEIGHT, Session
from glassdesk.records.track import SWITCHES, Action

RECENT_DAYS = 20
_TRENDS = {"bull": "rising", "bear": "falling", "sideways": "neither rising nor falling much"}
_ACTIONS = {Action.STAY: "stays", Action.SWITCH: "switches", Action.STOP: "is stopped by the safety rule"}


def market(session: Session, day: int, expert: bool) -> list[Claim]:
    if not (regime := REGIMES.get(session.features.market[MARKET_REGIME][day])):
        return []
    novice = f"Over the last few months the market has been {_TRENDS[regime]}."
    return [Claim("market", f"The market regime is {regime}." if expert else novice, feature=MARKET_REGIME)]


def holdings(session: Session, question: Question, tickers: Sequence[str], cash: bool) -> list[Claim]:
    held = session.held(question.agent, question.day)
    shares = {ticker: held[session.column(ticker)] for ticker in tickers} | ({"cash": 1 - held.sum()} if cash else {})
    return claims_of("holding", [f"It now holds {percent(share)} in {name}." for name, share in shares.items()])


def reward(facts: Facts) -> list[Claim]:
    """For a novice. An expert's note has it already."""
    if not (driver := facts.reward):
        return []
    result = "paid off" if driver.earned > 0 else "cost money"
    return [Claim("reward", f"In its plan of {driver.since}, leaning on {driver.motif} has {result} so far.")]


def rule(rules: Rules, leaf: int, ticker: str, expert: bool) -> list[Claim]:
    node, why = rules.nodes[leaf], listed([in_sentence(each) for each in conditions(rules, leaf, expert)])
    if not why:
        return []
    label, share = LABELS[node.label], percent(node.purity, 0)
    novice = f"A rough rule from its training days says {label} for {ticker}, and fits {share} of such cases."
    technical = f"The surrogate tree says {label} for {ticker}, given {why}, which fits {share} of such training cases."
    return [Claim("rule", technical if expert else novice)]


def history(session: Session, question: Question, expert: bool) -> list[Claim]:
    day, track = question.day, session.tracks[question.agent]
    if not (span := min(day, RECENT_DAYS)):
        return claims_of("history", ["This is its first day here, so there is no record to look back on."], (), True)
    switches, days = int(np.isin(track.action[day - span : day], SWITCHES).sum()), count(span, "day")
    verb = "advised" if session.card.agent(question.agent).flat else "made"
    sentences = [
        f"In the {days} before today it {verb} {switches or 'no'} switch{'es' * (switches != 1)}.",
        f"Over the last {days} {_returns(session, question.agent, day - span, day, expert)}.",
    ]
    if question.ticker:
        then, now = (percent(track.proposal[d, session.column(question.ticker)]) for d in (day - span, day))
        sentences.append(f"Its plan for {question.ticker} was {then} {days} ago, and is {now} now.")
    return claims_of("history", sentences[:1], required=True) + claims_of("history", sentences[1:])


def peer(facts: Facts, expert: bool) -> Claim:
    """Another agent's stance on the same subject, or the same agent's on another."""
    stance = _ACTIONS.get(facts.action, "takes up its plan by rule")
    if facts.advising and facts.action != Action.STOP:
        stance = "trades as it proposes"
    sentence = f"{facts.agent} {stance} today"
    if facts.subject:
        sentence += f" and wants {percent(facts.subject.wanted)} in {facts.subject.ticker}"
    elif expert:
        sentence += f", at a preference of {signed(facts.preference, 2)} bp"
    if not facts.frozen and (bars := facts.drivers(1) + facts.drivers(-1)):
        entry = term((bar := max(bars, key=lambda bar: abs(bar.value))).feature)
        ends = ("less", "more") if facts.subject else ("switching", "staying")
        sentence += f", nudged most toward {ends[bar.value > 0]} by "
        sentence += in_sentence(entry.technical) if expert else f"“{entry.plain}”"
    return Claim("comparison", f"{sentence}.", required=True)


def outcome(session: Session, question: Question, horizon: int, expert: bool) -> list[Claim]:
    first, last, days = question.day, question.day + horizon, count(horizon, "day")
    sentences = [f"With hindsight, over the next {days} {_returns(session, question.agent, first, last, expert)}."]
    if question.ticker and DAILY_RETURN in session.features.ticker:
        returns = session.features.ticker[DAILY_RETURN][first + 1 : last + 1, session.column(question.ticker)]
        change = float(np.nanprod(1 + returns.astype(float) / 100) - 1)
        sentences.append(f"In the {days} that followed, {question.ticker} returned {signed(100 * change)}%.")
    return claims_of("outcome", sentences, required=True)


def _returns(session: Session, agent: str, first: int, last: int, expert: bool) -> str:
    own, even = (
        100 * (session.tracks[n].value[last] / session.tracks[n].value[first] - 1) for n in (agent, EQUAL_WEIGHT)
    )
    if expert:
        return f"it returned {signed(own, 2)}%, against {signed(even, 2)}% for equal weight"
    return f"it made {signed(own)}%, and an even mix made {signed(even)}%"
