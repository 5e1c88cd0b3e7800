from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import stockstats
from sklearn.covariance import oas

from glassdesk.engine.conditions import market_features, shrunk_covariance
from glassdesk.engine.indicators import WARM_UP, ticker_features
from glassdesk.engine.market import build_market, tradable
from glassdesk.engine.prices.sample import sample_prices
from glassdesk.records.features import MARKET_REGIME, SHOCK, TURBULENCE
from tests.markets import ENDING_DAY, LISTING_DAY, PAUSE, awkward_prices, prices_of, random_prices


@pytest.mark.parametrize("days", [61, 200, 415, 441])
def test_later_prices_change_no_feature(days):
    prices = awkward_prices()
    whole, early = (
        build_market(prices).features,
        build_market(tradable(prices, prices.dates[days - 1])).features,
    )
    for name, values in (early.ticker | early.market).items():
        np.testing.assert_array_equal(values, (whole.ticker | whole.market)[name][:days], name)


def test_features_do_not_depend_on_the_price_level():
    prices = random_prices(150, 3)
    scaled = ticker_features(replace(prices, adj_close=prices.close * [0.001, 1, 700]))
    for name, values in ticker_features(prices).items():
        np.testing.assert_allclose(scaled[name], values, rtol=1e-4, atol=1e-4, err_msg=name)


def test_indicators_equal_stockstats_on_each_tickers_own_rows():
    prices = awkward_prices()
    features = ticker_features(prices)
    for column in range(6):
        rows = np.flatnonzero(~np.isnan(prices.close[:, column]))
        bars = stockstats.wrap(pd.DataFrame({n: getattr(prices, n)[rows, column] for n in ("close", "high", "low")}))
        width = bars["boll_ub"] - bars["boll_lb"]
        expected = {name: bars[f"{name}_30"] for name in ("rsi", "cci", "dx")} | {
            "macd_percent": 100 * bars["macd"] / bars["close"],
            "band_position": 100 * (bars["close"] - bars["boll_lb"]) / width,
            "band_width": 100 * width / bars["boll"],
        }
        for name, values in expected.items():
            np.testing.assert_allclose(features[name][rows[WARM_UP:], column], values[WARM_UP:], 1e-6, err_msg=name)


def test_warm_up_pauses_and_endings_are_masked():
    for values in ticker_features(awkward_prices()).values():
        expected = np.zeros(values.shape, bool)
        expected[:WARM_UP] = expected[PAUSE, 3] = expected[ENDING_DAY:, 4] = True
        expected[: LISTING_DAY + WARM_UP, 5] = True
        np.testing.assert_array_equal(np.isnan(values), expected)


def test_indicators_match_their_closed_forms():
    prices = random_prices(100, 1)
    close, last = (
        prices.close[:, 0],
        {name: values[-1, 0] for name, values in ticker_features(prices).items()},
    )
    mean, deviation = close[-20:].mean(), close[-20:].std(ddof=1)
    assert last["band_position"] == pytest.approx(100 * (close[-1] - mean + 2 * deviation) / (4 * deviation), 1e-5)
    assert last["band_width"] == pytest.approx(400 * deviation / mean, 1e-5)
    assert last["volatility"] == pytest.approx(100 * (close[-30:] / close[-31:-1]).std(ddof=1), 1e-5)


def test_a_price_that_never_moves_has_finite_features():
    features = build_market(prices_of(np.full((120, 2), 7.0))).features
    assert all(np.isfinite(values[WARM_UP:]).all() for values in (features.ticker | features.market).values())


def test_shrinkage_matches_scikit_learn():
    sample = np.random.default_rng(0).standard_normal((60, 90)) + np.linspace(-1, 1, 60)[:, None]
    np.testing.assert_allclose(shrunk_covariance(sample)[0], oas(sample, assume_centered=True)[0])


@pytest.mark.parametrize("tickers", [2, 8, 120])
def test_the_stop_needs_a_market_wide_shock(tickers):
    prices = random_prices(600, tickers)
    assert 40 < np.median(market_features(prices)[TURBULENCE][100:]) < 60
    prices.close[400:, 0] *= 0.5
    prices.close[500:] *= 0.9
    features = market_features(prices)
    assert (features[SHOCK][400], features[SHOCK][500]) == (0, 1)
    assert features[SHOCK].mean() < 0.015


def test_march_2020_is_a_bear_market_with_shocks():
    prices = sample_prices()
    features = market_features(prices)
    crash = (prices.dates >= np.datetime64("2020-03-09")) & (prices.dates <= np.datetime64("2020-03-31"))
    assert (features[MARKET_REGIME][crash] == -1).all()
    assert features[SHOCK][crash].sum() >= 5
