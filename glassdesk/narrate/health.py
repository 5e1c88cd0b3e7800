"""Signs that an agent is not really trading, each with what it means. They look at a whole session."""

from dataclasses import dataclass

import numpy as np

from glassdesk.formats import percent
from glassdesk.records.agent import AgentCard
from glassdesk.records.orders import REASONS, Result
from glassdesk.records.track import Track


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str


def examine(card: AgentCard, track: Track) -> list[Finding]:
    findings = {
        "frozen": None if card.is_static else _frozen(track),
        "saturated": _saturated(track),
        "ignores_inputs": _deaf(card),
        "unfilled": _unfilled(track),
    }
    return [Finding(kind, text) for kind, text in findings.items() if text]


def _frozen(track: Track) -> str | None:
    days = len(track.value)
    if (frozen := sum(map(track.is_frozen, range(days))) / days) < 0.5:
        return None
    traded = len(np.unique(track.orders.day[track.orders.filled != 0]))
    return (
        f"Frozen: on {percent(frozen, 0)} of the days it asked for the same as on the days before, "
        f"whatever prices did. It traded on {traded:,} of {days:,} days."
    )


def _saturated(track: Track) -> str | None:
    if (saturated := track.saturation.mean()) < 0.5:
        return None
    return (
        f"Saturated: {percent(saturated, 0)} of its outputs are at their limits, where small changes in the inputs "
        "do nothing. Unscaled inputs are the usual cause."
    )


def _deaf(card: AgentCard) -> str | None:
    if not card.ignores_inputs:
        return None
    return (
        f"Ignores the market: given another day's prices and indicators, {percent(card.responsiveness, 0)} of its "
        "outputs change. Only its cash and holdings can move it."
    )


def _unfilled(track: Track) -> str | None:
    results = track.orders.result[~np.isin(track.orders.result, (Result.PENDING, Result.ROUNDED_TO_NOTHING))]
    short = results[results != Result.FILLED]
    if len(short) <= 0.25 * len(results):
        return None
    cause = REASONS[Result(int(np.bincount(short).argmax()))]
    return (
        f"Asks for what it cannot have: {percent(len(short) / len(results), 0)} of its orders were not filled as "
        f"asked, so the account's limits shape its trades. The commonest cause: {cause}."
    )
