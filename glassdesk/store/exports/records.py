"""Decisions and explanations as plain data."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from glassdesk.records.explanation import BUILT_IN, Explanation
from glassdesk.records.features import MARKET_REGIME, REGIMES, TURBULENCE
from glassdesk.records.goal import YEARS_LEFT
from glassdesk.records.orders import REASONS, Order
from glassdesk.records.session import Session
from glassdesk.records.telling import Request, Telling
from glassdesk.records.track import SWITCHES, Action

Record = dict[str, Any]


def decision_record(session: Session, agent: str, day: int, explanations: Sequence[Explanation], notes: bool) -> Record:
    track, card, date = session.tracks[agent], session.card.agent(agent), session.date_of(day)
    action = Action(track.action[day])

    def by_ticker(values: np.ndarray) -> dict[str, float]:
        return {
            ticker: _tidy(value) for ticker, value in zip(session.card.tickers, values.tolist(), strict=True) if value
        }

    record: Record = {
        "agent": agent,
        "date": str(date),
        "action": action.name.lower(),
        "switched": action in SWITCHES,
        **{part: float(getattr(track, part)[day]) for part in ("preference", "gain", "cost")},
        "eta": card.eta,
        "cash": float(track.cash[day]),
        "value": float(track.value[day]),
        **_setting(session, agent, day),
        "in_sample": card.is_in_sample(date) or (False if card.training_known else None),
        "advisory": card.flat is not None,
        "caught_up": day in session.caught_up,
        "flagged": session.mark(agent, day).flagged,
        "holdings": by_ticker(track.shares[day]),
        "proposal": by_ticker(track.proposal[day]),
        "orders": [_order_record(order, action) for order in session.orders(agent, day)],
    }
    if notes:
        record["notes"] = list(session.mark(agent, day).notes)
    if explanations:
        record["narratives"] = _texts(explanations[0])
        record["explanations"] = [explanation_record(session, explanation) for explanation in explanations]
    return record


def _setting(session: Session, agent: str, day: int) -> Record:
    market, chance = session.features.market, session.tracks[agent].chance
    if chance is not None:
        return {"chance": float(chance[day]) / 100, "years_left": int(market[YEARS_LEFT][day])}
    return {"market_regime": REGIMES.get(market[MARKET_REGIME][day]), "turbulence": float(market[TURBULENCE][day])}


def explanation_record(session: Session, explanation: Explanation) -> Record:
    question, attribution = explanation.question, explanation.attribution
    return {
        "target": "ticker" if question.ticker else "preference",
        "ticker": question.ticker,
        "unit": session.card.unit(question),
        "reference": question.reference,
        "method": question.method,
        "seed": attribution.seed,
        "samples": attribution.samples,
        "output": attribution.output,
        "base_value": attribution.base_value,
        "residual": attribution.residual,
        "trust": attribution.trust,
        "attributions": [vars(bar) for bar in attribution.bars],
        "writer": BUILT_IN,
        "narratives": _texts(explanation),
    }


def telling_record(request: Request, telling: Telling) -> Record:
    how = {
        "ticker": request.question.ticker,
        "audience": request.audience,
        "mode": request.mode,
        "asked": request.asked,
    }
    return how | {name: getattr(telling, name) for name in ("writer", "model", "prompt_version", "check", "text")}


def _texts(explanation: Explanation) -> Record:
    return {"novice": explanation.narrative.novice, "expert": explanation.narrative.expert}


def _order_record(order: Order, action: Action) -> Record:
    reasons = ["turbulence stop" if action == Action.STOP else None, REASONS.get(order.result)]
    return {
        "ticker": order.ticker,
        "status": order.status,
        "fill_date": order.fill_date and str(order.fill_date),
        **{name: _tidy(getattr(order, name)) for name in ("estimate", "requested", "filled")},
        "price": order.price,
        "fee": order.fee,
        "reason": "; ".join(filter(None, reasons)) or None,
    }


def _tidy(shares: float) -> float:
    return int(shares) if shares.is_integer() else shares
