import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glassdesk.engine.quotes import adjusted_quotes, traded_quotes
from glassdesk.engine.simulator import Accounts
from glassdesk.records.orders import Result, Terms
from tests.markets import prices_of, random_prices

nan = np.nan


def account(close, shares=0, quotes=adjusted_quotes, columns=None, **terms):
    accounts = Accounts(quotes(prices_of(close, **columns or {})), Terms(**terms), [0])
    accounts.shares[0] = shares
    accounts.next_day()
    return accounts


@settings(deadline=None, derandomize=True, max_examples=150)
@given(
    seed=st.integers(0, 10**6),
    cash=st.sampled_from([0.5, 40, 25_000, 1e9]),
    fee_bp=st.sampled_from([0, 10, 1000]),
    fee_per_order=st.sampled_from([0, 1, 5000]),
    fractional=st.booleans(),
)
def test_money_is_conserved_and_cash_is_never_negative(seed, cash, fee_bp, fee_per_order, fractional):
    rng = np.random.default_rng(seed)
    prices = random_prices(12, 5, seed)
    gaps = rng.random((12, 5)) < 0.2
    prices.close[gaps] = prices.open[gaps] = nan
    prices.split[:] = np.where(~gaps & (rng.random((12, 5)) < 0.1), rng.choice([0.1, 1.5, 4], (12, 5)), nan)
    prices.dividend[:] = np.where(~gaps & (rng.random((12, 5)) < 0.1), 0.5, nan)
    quotes = traded_quotes(prices)
    accounts = Accounts(quotes, Terms(cash, fee_bp, fee_per_order, fractional), np.zeros(8, int))
    for day in range(1, 12):
        promised = accounts.value_at_next_fill()
        accounts.next_day()
        cash_before, shares_before = accounts.cash.copy(), accounts.shares.copy()
        target = rng.dirichlet(np.full(5, 0.4), 8) * rng.choice([0, 0.5, 1, 3], (8, 1))
        fills = accounts.rebalance(np.where(rng.random((8, 5)) < 0.1, nan, target))
        traded = np.nan_to_num(fills.filled * fills.price)
        marks = np.where(gaps[day], quotes.close[day], quotes.fill[day])
        close = {"rel": 1e-9, "abs": 1e-6}
        assert accounts.cash == pytest.approx(cash_before - (traded + fills.fee).sum(axis=1), **close)
        assert accounts.cash + accounts.shares @ marks == pytest.approx(promised - fills.fee.sum(axis=1), **close)
        assert (accounts.shares == shares_before + fills.filled).all()
        assert (accounts.cash >= 0).all() and (accounts.shares >= 0).all()
        assert fills.fee == pytest.approx(abs(traded) * fee_bp / 1e4 + fee_per_order * (fills.filled != 0))
        assert ((fills.filled == fills.requested) | (fills.result > Result.ROUNDED_TO_NOTHING)).all()
        assert fractional or (accounts.shares % 1 == 0).all()


@pytest.mark.parametrize("fractional", [False, True])
@pytest.mark.parametrize("fee_per_order", [0, 3])
def test_with_every_ticker_trading_no_order_falls_short(fractional, fee_per_order):
    rng = np.random.default_rng(0)
    quotes = adjusted_quotes(random_prices(30, 8))
    accounts = Accounts(quotes, Terms(25_000, 10, fee_per_order, fractional), np.zeros(50, int))
    for _ in range(29):
        accounts.next_day()
        assert not (accounts.rebalance(rng.dirichlet(np.ones(8), 50)).result == Result.SHORT_OF_CASH).any()


def test_weights_are_of_the_value_left_after_fees():
    accounts = account([[10, 20], [10, 20]], shares=[500, 0], cash=5000, fee_bp=100, fractional=True)
    accounts.rebalance(np.array([[0.25, 0.75]]))
    assert accounts.shares[0] * [10, 20] / accounts.value() == pytest.approx([0.25, 0.75], abs=1e-6)


def test_a_4000_share_in_a_25000_account():
    accounts = account([[4000, 4000, 50]] * 2, cash=25_000)
    fills = accounts.rebalance(np.array([[0.05, 0.35, 0.6]]))
    assert fills.filled.tolist() == fills.requested.tolist() == [[0, 2, 300]]
    assert fills.result.tolist() == [[Result.ROUNDED_TO_NOTHING, Result.FILLED, Result.FILLED]]
    assert accounts.cash[0] == pytest.approx(25_000 - 23_000 * 1.001)


def test_a_small_trim_does_not_sell_the_one_dear_share():
    accounts = account([[4000, 50]] * 2, shares=[1, 0], cash=21_000, fee_bp=0)
    assert accounts.rebalance(np.array([[0.15, 0.85]])).filled.tolist() == [[0, 420]]


def test_orders_are_sized_and_filled_at_the_next_open():
    accounts = account([[100], [130]], columns={"open": [[99], [125]]}, cash=1000, fee_bp=0)
    fills = accounts.rebalance(np.ones((1, 1)))
    assert (fills.price[0, 0], fills.filled[0, 0], accounts.value()[0]) == (125, 8, 1040)


def test_a_halted_sale_leaves_the_buy_short_of_cash():
    accounts = account([[10, 10], [nan, 10]], shares=[70, 0], cash=300, fee_bp=0)
    fills = accounts.rebalance(np.array([[0.0, 1.0]]))
    assert (fills.requested.tolist(), fills.filled.tolist()) == ([[-70, 100]], [[0, 30]])
    assert fills.result.tolist() == [[Result.NO_PRICE, Result.SHORT_OF_CASH]]
    assert accounts.value()[0] == 1000


def test_a_sale_worth_less_than_its_fee_is_not_made():
    accounts = account([[2], [2]], shares=[1], cash=0, fee_per_order=5)
    assert accounts.rebalance(np.zeros((1, 1))).result[0, 0] == Result.FEE_TOO_HIGH


def test_a_split_changes_shares_not_value_and_a_dividend_arrives_as_cash():
    events = {"split": [[nan], [1.5]], "dividend": [[nan], [1]]}
    accounts = account([[20], [20]], shares=[5], quotes=traded_quotes, columns=events, cash=0)
    assert accounts.quotes.close[:, 0].tolist() == [30, 20]
    # 7.5 shares earn 7.50, and the half share is paid out at 20.
    assert (accounts.shares[0, 0], accounts.cash[0]) == (7, 17.5)


def test_adjusted_prices_scale_the_open_and_pay_no_dividend():
    columns = {"open": [[100], [98]], "adj_close": [[50], [50]], "dividend": [[nan], [5]]}
    accounts = account([[100], [100]], shares=[1], columns=columns, cash=0)
    assert (accounts.quotes.fill[1, 0], accounts.cash[0]) == (49, 0)
