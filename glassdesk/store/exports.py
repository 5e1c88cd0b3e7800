"""A session's decisions as files. `docs/exports.md` describes the fields."""

import csv
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from glassdesk.records.explanation import Explanation
from glassdesk.records.features import MARKET_REGIME, REGIMES, TURBULENCE
from glassdesk.records.orders import REASONS, Order
from glassdesk.records.session import Action, Session
from glassdesk.store.files import whole_file

Record = dict[str, Any]


def decision_record(session: Session, agent: str, day: int, explanations: Sequence[Explanation]) -> Record:
    track, card, date = session.tracks[agent], session.card.agent(agent), session.date_of(day)
    action, market = Action(track.action[day]), session.features.market

    def by_ticker(values: np.ndarray) -> dict[str, float]:
        return {session.card.tickers[column]: _tidy(float(values[column])) for column in np.flatnonzero(values)}

    record = {
        "agent": agent,
        "date": str(date),
        "action": action.name.lower(),
        "switched": action == Action.SWITCH,
        **{part: float(getattr(track, part)[day]) for part in ("preference", "gain", "cost")},
        "eta": card.eta,
        "cash": float(track.cash[day]),
        "value": float(track.value[day]),
        "market_regime": REGIMES.get(market[MARKET_REGIME][day]),
        "turbulence": float(market[TURBULENCE][day]),
        "in_sample": card.is_in_sample(date) or (False if card.training_known else None),
        "advisory": card.flat is not None,
        "holdings": by_ticker(track.shares[day]),
        "proposal": by_ticker(track.proposal[day]),
        "orders": [_order_record(order, action) for order in session.orders(agent, day)],
    }
    if explanations:
        record["narratives"] = _texts(explanations[0])
        record["explanations"] = [explanation_record(session, explanation) for explanation in explanations]
    return record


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
        "attributions": [asdict(bar) for bar in attribution.bars],
        "writer": explanation.narrative.writer,
        "narratives": _texts(explanation),
    }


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


def _write_jsonl(file: TextIO, records: Iterable[Record]) -> None:
    file.writelines(json.dumps(record, ensure_ascii=False, allow_nan=False) + "\n" for record in records)


def _write_csv(file: TextIO, records: Iterable[Record]) -> None:
    writer = csv.writer(file)
    for position, record in enumerate(records):
        row = {name: value for name, value in record.items() if name != "narratives"} | record.get("narratives", {})
        if not position:
            writer.writerow(row)
        writer.writerow(map(_cell, row.values()))


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list | bool):
        return json.dumps(value, ensure_ascii=False)
    # A spreadsheet would run text that starts like a formula.
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


FORMATS = {"jsonl": _write_jsonl, "csv": _write_csv}


def write_records(path: Path, file_format: str, records: Iterable[Record]) -> None:
    with whole_file(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        FORMATS[file_format](file, records)
