"""Checking a recorded run against a replay of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from glassdesk.engine.backtest import Choice, Strategy
from glassdesk.engine.market import Market
from glassdesk.engine.simulator import Accounts
from glassdesk.records.arrays import Floats
from glassdesk.records.orders import Result
from glassdesk.records.session import Session
from glassdesk.records.track import Action, Track

MONEY, WEIGHT, POINTS, RELATIVE = 0.005, 1e-5, 0.01, 1e-9
FEATURES = 1e-5
"""Tolerances. Another processor rounds a network's sums differently, but not an account's."""
_LEDGER = {"cash": MONEY, "shares": 1e-6, "value": MONEY}
_DECISION = {"proposal": WEIGHT, "gain": POINTS, "cost": POINTS, "preference": POINTS, "action": 0}
_ORDERS = {"estimate": 1e-6, "requested": 1e-6, "filled": 1e-6, "price": 0, "fee": MONEY, "result": 0}


@dataclass(frozen=True)
class Difference:
    day: int
    stage: int
    """Among a day's differences, the lowest comes first in its course of events."""
    account: str
    what: str
    recorded: str
    replayed: str

    def __lt__(self, other: "Difference") -> bool:
        return (self.day, self.stage) < (other.day, other.stage)


def as_recorded(strategy: Strategy, track: Track, first: int = 0) -> Strategy:
    """Each day starts from the recorded account, and sends the recorded decision where the two are within tolerance.

    One share rounded the other way would otherwise make every later day differ.
    """

    def choose(account: Accounts, last: Choice | None) -> Choice:
        day = first + int(account.days[0])
        choice = strategy(account.holding(track.cash[day], track.shares[day]), last)
        if {choice.action, track.action[day]} == {Action.STAY, Action.SWITCH} and abs(choice.preference) < POINTS:
            assert choice.request is not None
            sent = choice.in_shares or track.action[day] == Action.SWITCH
            instruction = np.where(sent, choice.request, choice.staying)
            choice = replace(choice, action=track.action[day], instruction=instruction)
        if not choice.in_shares:
            adopted = (np.abs(choice.instruction - track.proposal[day]) <= WEIGHT) & (choice.action != Action.STAY)
            return replace(choice, instruction=np.where(adopted, track.proposal[day], choice.instruction))
        orders = track.orders.table("estimate", day, len(choice.proposal))
        differs = orders != np.nan_to_num(choice.instruction)
        if choice.unrounded is None or not differs.any() or (abs(choice.unrounded - orders)[differs] > 1.001).any():
            return choice
        if (abs(choice.unrounded - choice.unrounded.round())[differs] > 0.001).any():
            return choice
        # The order was on the edge of a whole share, and the rest of the decision follows from it.
        return replace(choice, instruction=orders, **{stage: getattr(track, stage)[day] for stage in _DECISION})

    return choose


def market_differences(session: Session, market: Market) -> Iterator[Difference]:
    """The market may end sooner than the session."""
    tickers, days = session.card.tickers, slice(len(market.dates))
    yield from _first(0, "prices", "close", session.close[days], market.quotes.close, 0, tickers)
    for recorded, replayed in zip(vars(session.features).values(), vars(market.features).values(), strict=True):
        for name, values in recorded.items():
            allowed = FEATURES * np.fmax(np.abs(replayed[name]), 1)
            yield from _first(1, "features", name, values[days], replayed[name], allowed, tickers)


def track_differences(session: Session, name: str, replayed: Track) -> Iterator[Difference]:
    recorded, tickers = session.tracks[name], session.card.tickers
    for stage, tolerances in ((2, _LEDGER), (3, _DECISION)):
        for part, allowed in tolerances.items():
            yield from _first(stage, name, part, getattr(recorded, part), getattr(replayed, part), allowed, tickers)
    shape = recorded.shares.shape
    for part, allowed in _ORDERS.items():
        tables = np.zeros((2, *shape))
        for table, log in zip(tables, (recorded.orders, replayed.orders), strict=True):
            np.add.at(table, (log.day.clip(max=shape[0] - 1), log.column), getattr(log, part))
        yield from _first(4, name, f"order's {part}", tables[0], tables[1], allowed, tickers)


def decision_differences(session: Session, name: str, day: int, choice: Choice) -> Iterator[Difference]:
    for part, allowed in _DECISION.items():
        pair = getattr(session.tracks[name], part)[[day]], np.array([getattr(choice, part)])
        yield from (replace(found, day=day) for found in _first(3, name, part, *pair, allowed, session.card.tickers))


def _first(
    stage: int,
    account: str,
    what: str,
    recorded: Floats,
    replayed: Floats,
    allowed: Floats | float,
    tickers: tuple[str, ...],
) -> Iterator[Difference]:
    def spell(value: float) -> str:
        names = Action if what == "action" else Result if what.endswith("result") else None
        return names(int(value)).name.lower() if names and value in list(names) else f"{value:.10g}"

    wrong = ~np.isclose(recorded, replayed, RELATIVE, np.nan_to_num(allowed), equal_nan=True)
    if wrong.any():
        place = np.unravel_index(wrong.argmax(), wrong.shape)
        what_of = what + "".join(f" for {tickers[column]}" for column in place[1:])
        yield Difference(int(place[0]), stage, account, what_of, spell(recorded[place]), spell(replayed[place]))
