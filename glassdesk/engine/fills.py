"""Sizing and filling orders: the only code that moves money. Each row is one account."""

import numpy as np
from numba import njit

from glassdesk.records.arrays import Floats, Ints
from glassdesk.records.orders import Result

DUST = 0.005
"""A difference worth less than half a cent is not an order."""
SLACK = 1e-12
"""Relative room for floating-point error, so that cash that exactly covers a buy is enough."""


@njit(cache=True)
def worth(cash: Floats, shares: Floats, price: Floats) -> Floats:
    total = cash.copy()
    for account in range(len(cash)):
        for column in range(shares.shape[1]):
            total[account] += shares[account, column] * price[account, column]
    return total


@njit(cache=True)
def size_orders(
    cash: Floats,
    shares: Floats,
    price: Floats,
    target: Floats,
    rate: float,
    per_order: float,
    fractional: bool,
) -> tuple[Floats, Ints]:
    """The shares to trade so that each ticker is its target share of what is left after fees.

    A NaN target leaves a ticker alone. Buys are cut to what the sales will raise, so an order sized here
    falls short only when a sale cannot happen.
    """
    requested = np.zeros(shares.shape)
    result = np.zeros(shares.shape, np.int8)
    value = worth(cash, shares, price)
    for account in range(len(cash)):
        order, held, quote = requested[account], shares[account], price[account]
        net = value[account]
        for _ in range(4):  # Fees depend on the orders and the orders on the fees; this settles quickly.
            fees = 0.0
            for column in range(len(order)):
                wanted = target[account, column]
                gap = wanted * net - held[column] * quote[column]
                if quote[column] > 0 and (abs(gap) >= DUST or (wanted == 0 and held[column] > 0)):
                    order[column] = -held[column] if wanted == 0 else gap / quote[column]
                    result[account, column] = Result.ROUNDED_TO_NOTHING.value
                    fees += abs(gap) * rate + (per_order if fractional or abs(order[column]) >= 0.5 else 0.0)
            net = max(value[account] - fees, 0.0)
        _fit_to_cash(order, held, quote, cash[account], rate, per_order, fractional)
    return requested, result


@njit(cache=True)
def _fit_to_cash(
    order: Floats, held: Floats, quote: Floats, cash: float, rate: float, per_order: float, fractional: bool
) -> None:
    """Round the sales, then shrink and round the buys until they are affordable."""
    spending = 0.0
    for column in range(len(order)):
        if not fractional and order[column] > -held[column] and order[column] < 0.5:
            order[column] = max(np.rint(order[column]), -held[column]) + 0.0
        if order[column] < 0:
            cash += max(-order[column] * quote[column] * (1 - rate) - per_order, 0.0)
        elif order[column] > 0:
            spending += order[column] * quote[column] * (1 + rate)
            cash -= per_order
    shrink = min(max(cash, 0.0) / spending, 1.0) if spending > 0 else 1.0
    if fractional:
        for column in range(len(order)):
            if order[column] > 0:
                order[column] *= shrink
        return
    remainder = np.zeros(len(order))
    for column in range(len(order)):
        if order[column] > 0:
            whole = np.floor(order[column] * shrink * (1 + SLACK / 4))
            remainder[column], order[column] = order[column] - whole, whole
            cash -= whole * quote[column] * (1 + rate)
    for _ in range(len(order)):
        column = int(remainder.argmax())
        if remainder[column] < 0.5:
            break
        remainder[column] = 0
        if quote[column] * (1 + rate) <= cash:
            cash -= quote[column] * (1 + rate)
            order[column] += 1


@njit(cache=True)
def fill_orders(
    cash: Floats,
    shares: Floats,
    price: Floats,
    requested: Floats,
    result: Ints,
    rate: float,
    per_order: float,
    fractional: bool,
) -> tuple[Floats, Floats]:
    """Trade, changing `cash`, `shares` and `result` in place, and return the shares filled and the fees.

    Sales go first. When the cash will not cover every buy, the largest share count goes first and ties go
    to the later ticker.
    """
    filled, fees = np.zeros(shares.shape), np.zeros(shares.shape)
    for account in range(len(cash)):
        order, quote = requested[account], price[account]
        money, spending = cash[account], 0.0
        for column in range(len(order)):
            if order[column] == 0:
                continue
            if not quote[column] > 0:
                result[account, column] = Result.NO_PRICE.value
            elif order[column] > 0:
                spending += order[column] * quote[column] * (1 + rate) + per_order
                filled[account, column] = order[column]
                result[account, column] = Result.FILLED.value
            else:
                count = min(-order[column], shares[account, column])
                proceeds = count * quote[column] * (1 - rate) - per_order
                outcome = Result.FILLED.value if count == -order[column] else Result.SHORT_OF_SHARES.value
                if proceeds > 0:
                    money += proceeds
                    filled[account, column] = -count
                elif count > 0:
                    outcome = Result.FEE_TOO_HIGH.value
                result[account, column] = outcome
        if spending <= money + SLACK * (money + 1):
            money = max(money - spending, 0.0)
        else:
            money = _ration(filled[account], result[account], quote, money, rate, per_order, fractional)
        cash[account] = money
        for column in range(len(order)):
            if filled[account, column] != 0:
                shares[account, column] += filled[account, column]
                fees[account, column] = abs(filled[account, column]) * quote[column] * rate + per_order
    return filled, fees


@njit(cache=True)
def _ration(
    order: Floats, result: Ints, quote: Floats, money: float, rate: float, per_order: float, fractional: bool
) -> float:
    """Cut the buys in `order` to the money, and return what is left of it."""
    queue = np.empty(len(order), np.int64)
    length = 0
    for column in range(len(order)):  # An insertion sort: numba's own takes seconds to compile.
        if order[column] > 0:
            place = length
            while place and order[queue[place - 1]] <= order[column]:
                queue[place] = queue[place - 1]
                place -= 1
            queue[place] = column
            length += 1
    for place in range(length):
        column = queue[place]
        each = quote[column] * (1 + rate)
        affordable = max(money - per_order, 0.0) / each
        if affordable < order[column]:
            order[column] = affordable if fractional else np.floor(affordable)
            result[column] = Result.SHORT_OF_CASH.value
        if order[column] > 0:
            money = max(money - order[column] * each - per_order, 0.0)
    return money
