"""A what-if in tables and words."""

import re
from collections.abc import Sequence

import numpy as np

from glassdesk.formats import count, number, percent, shares, signed
from glassdesk.narrate.vocabulary import in_sentence, name_of, term
from glassdesk.records.features import MARKET_REGIME, TURBULENCE
from glassdesk.records.track import CHOICES
from glassdesk.records.views import Table
from glassdesk.records.what_if import Dial, Flip, Outcome, Settings

SLIDER = 15


def setting(dial: Dial, value: float) -> str:
    """In the feature's unit, and with enough decimals to tell it from its neighbours."""
    usual = term(dial.feature).spell(value)
    if dial.feature == MARKET_REGIME:
        return usual or number(value, 1)
    if dial.feature == TURBULENCE and not dial.digits:
        return usual
    return re.sub(r"[+−]?[\d,.]+", number(value, dial.digits), usual, count=1)


def dial_table(dials: Sequence[Dial], settings: Settings, expert: bool, chosen: Dial | None = None) -> Table:
    def slider(dial: Dial) -> str:
        share = (settings.get(dial, dial.value) - dial.low) / (dial.high - dial.low or 1)
        place = round((SLIDER - 1) * min(max(share, 0), 1))
        return "─" * place + "●" + "─" * (SLIDER - 1 - place)

    rows = [
        [
            f"{dial.ticker or ''} {name_of(dial.feature, expert)}".strip(),
            setting(dial, dial.value),
            setting(dial, settings[dial]) if dial in settings else "",
            slider(dial),
        ]
        for dial in dials
    ]
    marked = frozenset(1 + row for row, dial in enumerate(dials) if dial == chosen)
    return Table("", [["input", "recorded", "what if", "realistic range"], *rows], 1, marked)


def outcome_table(before: Outcome, after: Outcome, ticker: str, column: int) -> Table:
    def cells(outcome: Outcome) -> list[str]:
        buys, sells, order = (outcome.orders > 0).sum(), (outcome.orders < 0).sum(), outcome.orders[column]
        return [
            outcome.action.name.lower(),
            f"{signed(outcome.preference, 2)} bp",
            percent(outcome.proposal[column], 2),
            f"{'buy' if order > 0 else 'sell'} {shares(order)}" if order else "none",
            f"{count(buys, 'buy')}, {count(sells, 'sell')}" if buys or sells else "none",
        ]

    header = ["", "action", "preference", f"{ticker} wanted", "its order", "all orders"]
    return Table("", [header, ["recorded", *cells(before)], ["what if", *cells(after)]])


def preference_flip(agent: str, recorded: Outcome, flip: Flip | None, expert: bool) -> str:
    then, instead = ("stay", "switch") if recorded.preference >= 0 else ("switch", "stay")
    if flip is None:
        return f"No realistic change in any one input would make {agent} prefer to {instead}."
    margin = f", by {number(abs(flip.outcome.preference), 2)} bp" * (expert and abs(flip.outcome.preference) >= 0.005)
    ruled = ", though the rule would still decide" * (recorded.action not in CHOICES)
    return f"{_supposing(flip, expert)}, {agent} would prefer to {instead} and not {then}{margin}{ruled}."


def side_flip(agent: str, recorded: Outcome, flip: Flip | None, ticker: str, column: int, expert: bool) -> str:
    if not (side := np.sign(recorded.trades[column])):
        return f"{agent} wants neither to buy nor to sell {ticker}, so there is no side to flip."
    then, instead = ("buy", "sell") if side > 0 else ("sell", "buy")
    if flip is None:
        return f"No realistic change in any one of {ticker}'s inputs would make {agent} want to {instead} it."
    return f"{_supposing(flip, expert)}, {agent} would want to {instead} {ticker} and not {then} it."


def _supposing(flip: Flip, expert: bool) -> str:
    dial = flip.dial
    name = in_sentence(name_of(dial.feature, True)) if expert else f"“{name_of(dial.feature, False)}”"
    whose = f"{dial.ticker}'s " * bool(dial.ticker)
    return f"Had {whose}{name} been {setting(dial, flip.value)} and not {setting(dial, dial.value)}"
