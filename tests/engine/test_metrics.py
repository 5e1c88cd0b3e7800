from types import SimpleNamespace

import empyrical
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from glassdesk.engine.baselines import least_variance
from glassdesk.engine.metrics import days_per_year, score, sharpe_gap_interval
from glassdesk.records.track import Action
from tests.markets import weekdays


def track_of(value, action=None, **orders):
    log = {name: np.zeros(0, int) for name in ("day", "filled", "price", "fee")} | orders
    action = np.zeros(len(value), int) if action is None else np.array(action)
    return SimpleNamespace(value=np.array(value), action=action, preference=0.0 * action, orders=SimpleNamespace(**log))


@pytest.mark.parametrize("year", [252, 365])
def test_scores_match_empyrical(year):
    returns = np.random.default_rng(year).standard_t(4, 700) * 0.01 + 0.0005
    expected = {
        "total_return": empyrical.cum_returns_final(returns),
        "annual_return": empyrical.annual_return(returns, annualization=year),
        "volatility": empyrical.annual_volatility(returns, annualization=year),
        "sharpe": empyrical.sharpe_ratio(returns, annualization=year),
        "sortino": empyrical.sortino_ratio(returns, annualization=year),
        "max_drawdown": -empyrical.max_drawdown(returns),
        "calmar": empyrical.calmar_ratio(returns, annualization=year),
        "stability": empyrical.stability_of_timeseries(returns),
        "omega": empyrical.omega_ratio(returns),
        "tail_ratio": empyrical.tail_ratio(returns),
        "value_at_risk": empyrical.value_at_risk(returns),
        "skew": stats.skew(returns),
        "kurtosis": stats.kurtosis(returns),
    }
    scores = score(track_of(np.cumprod([100, *(1 + returns)])), year)
    assert {name: scores[name] for name in expected} == pytest.approx(expected)


def test_turnover_fees_and_stays_and_undefined_scores():
    actions = [Action.OPEN, Action.STAY, Action.STAY, Action.SWITCH, Action.STOP]
    orders = {"day": np.array([0, 3]), "filled": np.array([10, -5]), "price": 10, "fee": np.array([1, 2])}
    scores = score(track_of([100.0] * 5, actions, **orders), 4)
    assert (scores["turnover"], scores["fees"], scores["stay_share"]) == (0.75, 3, 2 / 3)
    assert scores["sharpe"] is scores["calmar"] is scores["skew"] is None


def test_the_index_gives_portellis_row(real_data):
    level = pd.read_csv(real_data / "dji.csv", index_col="date").loc["2020-07-01":"2021-06-29", "close"]
    scores = score(track_of(level), days_per_year(level.index.to_numpy("datetime64[D]")))
    percentages = [
        round(100 * scores[name], 2) for name in ("total_return", "annual_return", "max_drawdown", "volatility")
    ]
    assert percentages == [33.25, 33.56, 8.93, 14.60] and round(scores["sharpe"], 2) == 2.06


def test_a_year_is_the_datas_own():
    assert days_per_year(weekdays(1000)) == 261
    assert days_per_year(np.datetime64("2020-01-01") + np.arange(400)) == 365


def test_the_interval_covers_no_difference_and_finds_a_real_one():
    rng = np.random.default_rng(0)

    def interval(edge):
        market, own = 0.01 * rng.standard_normal(500), 0.003 * rng.standard_normal((2, 500))
        return sharpe_gap_interval(np.cumprod(1 + market + own[0] + edge), np.cumprod(1 + market + own[1]), 252)

    assert 0.89 <= np.mean([low < 0 < high for low, high in (interval(0) for _ in range(150))]) <= 0.99
    assert interval(0.001)[0] > 0
    assert sharpe_gap_interval(np.arange(1.0, 11), np.arange(2.0, 12), 252) is None


def test_minimum_variance_matches_skfolio():
    from skfolio.optimization import MeanRisk

    rng = np.random.default_rng(0)
    returns = 0.01 * (rng.standard_normal((300, 1)) * rng.uniform(0.2, 2, 12) + rng.standard_normal((300, 12)))
    expected = MeanRisk().fit(returns).weights_
    assert (expected < 1e-4).any()
    np.testing.assert_allclose(least_variance(np.cov(returns.T)), expected, atol=1e-3)
