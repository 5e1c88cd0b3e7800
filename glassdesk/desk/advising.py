"""What an agent makes of someone's own allocation (Lek, 2023). Nothing is stored."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from glassdesk.desk.agents import load_agent
from glassdesk.desk.playing import parse_weights
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError
from glassdesk.explain.attribution import Scene, attribute
from glassdesk.narrate.advice import advice_view
from glassdesk.narrate.facts import Facts, gather
from glassdesk.records.agent import REGIME
from glassdesk.records.arrays import Floats
from glassdesk.records.explanation import AUDIENCES, Question
from glassdesk.records.session import Session
from glassdesk.records.track import Action
from glassdesk.records.views import View

CASH = "CASH"


@dataclass(frozen=True)
class Advice:
    facts: Facts
    tickers: tuple[str, ...]
    own: Floats
    alternative: Floats
    date: str

    def view(self, expert: bool) -> View:
        return advice_view(self.facts, self.date, self.tickers, self.own, self.alternative, expert)

    def record(self) -> dict[str, Any]:
        facts, found = self.facts, self.facts.attribution
        mixes = {
            name: {ticker: weight for ticker, weight in zip(self.tickers, mix.tolist(), strict=True) if weight}
            for name, mix in (("allocation", self.own), ("alternative", self.alternative))
        }
        parts = {part: float(getattr(facts, part)) for part in ("preference", "gain", "cost", "eta")}
        reasons = {"base_value": found.base_value, "attributions": [vars(bar) for bar in found.bars]}
        texts = {audience: self.view(audience == "expert").reading for audience in AUDIENCES}
        return {"date": self.date, "keep": parts["preference"] >= 0, **parts, **mixes, **reasons, "narratives": texts}


def advise(workspace: Workspace, session: Session, name: str, day: int, allocation: str | Path) -> Advice:
    """As if the agent's own account held the allocation after that day's close."""
    card, track = session.card.agent(name), session.tracks[session.card.agent(name).name]
    if session.is_over(card.name, day):
        raise GlassdeskError("The plan is over by then. Choose an earlier year.")
    own = _weights(session, day, allocation)
    # Here staying keeps the user's allocation, even for an agent whose own default is the static mix.
    agent = load_agent(workspace, card).amended(algorithm=REGIME if card.falls_back else card.algorithm)
    card, value = replace(agent.card, all_actor=False), track.value[day]

    def supposing(**stages: Any) -> Session:
        changed = {stage: getattr(track, stage).copy() for stage in stages}
        for stage, today in stages.items():
            changed[stage][day] = today
        return replace(
            session, card=replace(session.card, agents=(card,)), tracks={card.name: replace(track, **changed)}
        )

    close = session.close[day]
    account = {"shares": np.divide(own * value, close, out=0 * own, where=close > 0), "cash": value * (1 - own.sum())}
    scene = Scene.of(agent, supposing(**account), day)
    verdict, alternative = agent.judge(scene.today, scene.fees), np.zeros(len(own))
    alternative[scene.columns], preference = verdict.proposal.wanted[0], verdict.preference(card.eta)[0]
    action = Action.STAY if preference >= 0 else Action.SWITCH
    supposed = supposing(**account, action=action, gain=verdict.gain[0], cost=verdict.cost[0], preference=preference)
    question = Question(card.name, day, method=session.card.usual_method)
    facts = gather(supposed, question, attribute(agent, supposed, question), None)
    facts = replace(facts, agent=session.card.label(card.name), static=False)
    return Advice(facts, session.card.tickers, own, alternative, str(session.date_of(day)))


def _weights(session: Session, day: int, allocation: str | Path) -> Floats:
    typed = allocation if isinstance(allocation, str) else _as_typed(session, day, allocation)
    given, tickers = parse_weights(session, day, typed), session.card.tickers
    weights = np.array([given.get(ticker, 0.0) for ticker in tickers])
    if session.card.goal and (rest := 1 - weights.sum()) > 1e-6:
        if CASH not in tickers:
            raise GlassdeskError(f"That comes to {100 * weights.sum():g}%, and no asset is cash. Give 100%.")
        weights[tickers.index(CASH)] += rest
    return weights


def _as_typed(session: Session, day: int, path: Path) -> str:
    from glassdesk.engine.prices.allocation import PERCENT, SHARES, read_allocation

    kind, amounts = read_allocation(path.expanduser())
    if kind == SHARES:
        session.card.check_trading("A file of share counts")
        amounts = {t: n * (1 if t == CASH else session.close[day, session.column(t)]) for t, n in amounts.items()}
    if not (total := sum(amounts.values())):
        raise GlassdeskError(f"{path} holds nothing. Give some weights, values or shares.")
    # Percentages that were rounded in the file may come to a little over 100.
    scale = 1 if kind == PERCENT and not 100 < total <= 100.5 else 100 / total
    return ", ".join(f"{ticker.replace(' ', '-')} {amount * scale:.10f}%" for ticker, amount in amounts.items())
