from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch

from glassdesk.engine.backtest import following, run_backtest
from glassdesk.engine.baselines import equal_weight
from glassdesk.engine.dial import try_etas
from glassdesk.engine.market import build_market
from glassdesk.engine.rollout import View
from glassdesk.engine.simulator import Accounts
from glassdesk.engine.training.job import Job
from glassdesk.engine.training.practice import MOST_TICKERS, Practice
from glassdesk.engine.training.trainer import train
from glassdesk.explain.attribution import attribute
from glassdesk.records.agent import LINE_UP
from glassdesk.records.explanation import Question
from glassdesk.records.orders import Terms
from glassdesk.settings import TrainingSettings
from tests.markets import PLANTED, card_for, planted_market, random_prices, session_of


@pytest.mark.parametrize("algorithm", LINE_UP)
def test_default_settings_find_a_planted_signal_and_the_bars_name_it(algorithm):
    market = planted_market(seed=2027)
    agent = train(Job(card_for(market, algorithm, 2900), TrainingSettings().steps), market)
    unseen = market.cut(slice(2900, None))
    track = run_backtest("agent", following(agent, unseen), unseen, Terms())
    baseline = run_backtest("baseline", equal_weight, unseen, Terms())
    excess = np.diff(np.log(track.value / baseline.value))
    assert excess.mean() > 3 * excess.std() / np.sqrt(len(excess))
    assert agent.card.stay_share == pytest.approx(0.85, abs=0.04)

    session, sizes = session_of(agent, unseen, track), Counter()
    for day in range(0, 1500, 60):
        for bar in attribute(
            agent, session, Question(agent.card.name, day, unseen.tickers[day % 20 + day // 500])
        ).bars:
            sizes[bar.feature] += abs(bar.value)
    assert max([*agent.card.ticker_features, "holding"], key=sizes.get) == PLANTED

    stays, _ = try_etas(agent, View(unseen, agent.card), range(500), np.array([0, 3, 10, 30, 1000]))
    assert (np.diff(stays) >= 0).all() and stays[0] < 0.8 and stays[-1] == 1


@pytest.mark.parametrize("algorithm", ["ppo", "td3"])
def test_the_seed_settles_the_agent(algorithm):
    market = build_market(random_prices(300, 4))
    first, again, other = (train(Job(card_for(market, algorithm, 300, seed), 5000), market) for seed in (1, 1, 2))
    assert replace(first.card, seconds=0) == replace(again.card, seconds=0)
    for name, values in first.tensors.items():
        np.testing.assert_array_equal(values, again.tensors[name], name)
    assert (first.tensors["actor.score.0.weight"] != other.tensors["actor.score.0.weight"]).any()


def test_a_decision_is_credited_from_its_fill_to_the_next():
    prices = random_prices(100, 2)
    market = build_market(prices)
    practice = Practice(View(market, card_for(market, "ppo", 100)), range(60, 100), 0, np.random.default_rng(0))
    reward = practice.step(Accounts(market.quotes, practice.terms, [70]), np.array([[1.0, 0]]))
    returns = prices.open[72] / prices.open[71] - 1
    assert reward[0] == pytest.approx(returns[0] - returns[0] ** 2 - returns.mean() + returns.mean() ** 2)


def test_a_large_universe_is_practised_in_samples_and_traded_whole():
    market = planted_market(0, days=300, tickers=MOST_TICKERS + 20)
    agent = train(Job(card_for(market, "a2c", 250), 3000), market)
    track = run_backtest("agent", following(agent, market), market, Terms())
    assert (track.proposal[-1] > 0).sum() > MOST_TICKERS


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@pytest.mark.parametrize("algorithm", ["ppo", "td3"])
def test_a_gpu_learns_what_the_cpu_does(algorithm):
    market = planted_market(seed=2027)
    agents = [train(Job(card_for(market, algorithm, 2900), 100_000, device=d), market) for d in ("cpu", "cuda")]
    cpu, gpu = (max(point.score for point in agent.card.checkpoints) for agent in agents)
    assert gpu == pytest.approx(cpu, rel=0.35)
