"""Against the real FinRL package."""

from dataclasses import replace

import numpy as np
import pytest

from glassdesk.desk.data import load_prices
from glassdesk.desk.importing import import_files
from glassdesk.engine.flat_features import CLOSE, FINRL_INDICATORS, finrl_turbulence, flat_features
from glassdesk.engine.indicators import WARM_UP
from glassdesk.engine.market import build_market
from glassdesk.engine.prices.sample import sample_prices
from glassdesk.engine.proposers import share_orders
from glassdesk.engine.quotes import adjusted_quotes
from glassdesk.engine.simulator import Accounts
from glassdesk.records.agent import FlatDesign
from glassdesk.records.orders import Result, Terms
from tests.finrl_reference import long_frame, processed, trading_env
from tests.markets import card_for, random_prices, sliced


@pytest.fixture(params=["sample", "dow"])
def real_prices(request, workspace):
    """2019-04 to 2022-03, when every ticker is listed."""
    if request.param == "sample":
        prices = sample_prices()
    else:
        path = request.getfixturevalue("real_data") / "dow30.csv.gz"
        prices = load_prices(workspace, import_files(workspace, [path], "dow").dataset)
    return sliced(prices, slice(*np.searchsorted(prices.dates, np.array(["2019-04-01", "2022-04-01"], "M8[D]"))))


def test_the_same_actions_give_the_same_shares_and_cents(real_prices):
    risk = finrl_turbulence(real_prices.adj_close)
    level, count = np.percentile(risk, 98), len(real_prices.tickers)
    frame = long_frame(real_prices).assign(macd=0.0, turbulence=risk.repeat(count))
    env = trading_env(frame, ["macd"], cash=200_000, turbulence_threshold=level)
    env.reset()
    account, rng = Accounts(adjusted_quotes(real_prices), Terms(cash=200_000), [0]), np.random.default_rng(0)
    results = set()
    for day in range(len(risk) - 1):
        actions = rng.uniform(-1, 1.4, count).clip(max=1).astype(np.float32)
        state, *_ = env.step(actions.copy())
        order = -account.shares if risk[day] >= level else share_orders(actions[None], 100)
        results |= set(account.advance(order, in_shares=True).result[0].tolist())
        assert account.shares[0].tolist() == state[1 + count : 1 + 2 * count]
        assert account.cash[0] == pytest.approx(state[0], abs=0.001)
    assert account.value()[0] == pytest.approx(env.asset_memory[-1], abs=0.001)
    assert results >= {Result.FILLED, Result.SHORT_OF_CASH, Result.SHORT_OF_SHARES}


def test_indicators_and_turbulence_match_after_warm_up(real_prices):
    prices = sliced(real_prices, slice(330), slice(6))
    card = card_for(build_market(random_prices(100, 6)), "ppo", 100)
    design = FlatDesign(stop_feature="finrl_turbulence")
    card = replace(card, tickers=prices.tickers, ticker_features=(CLOSE, *FINRL_INDICATORS), flat=design)
    ours, theirs = flat_features(prices, [card]), processed(prices, turbulence=True)
    for name, values in ours.ticker.items():
        expected = theirs.pivot(index="date", columns="tic", values=name).to_numpy()
        np.testing.assert_allclose(values[WARM_UP:], expected[WARM_UP:], rtol=1e-6, atol=1e-6, err_msg=name)
    expected = theirs.groupby("date")["turbulence"].first().to_numpy()
    # FinRL throws away its first two values.
    np.testing.assert_allclose(ours.market["finrl_turbulence"][254:], expected[254:], rtol=1e-6)
