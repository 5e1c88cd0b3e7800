import numpy as np
import pytest

from glassdesk.desk.backtests import backtest
from glassdesk.desk.data import find_dataset
from glassdesk.desk.explaining import Explainer
from glassdesk.desk.training import Course, prepare, train
from glassdesk.engine.agent import Agent
from glassdesk.engine.flat_features import finrl_turbulence
from glassdesk.engine.proposers import flat_inputs
from glassdesk.engine.rollout import View
from glassdesk.engine.training import thesis
from glassdesk.engine.training.finishing import with_scaler
from glassdesk.engine.training.learner import Learner
from glassdesk.engine.training.practice import Practice
from glassdesk.records.agent import PLAIN_ALGORITHMS
from glassdesk.records.explanation import Question
from glassdesk.records.session import EQUAL_WEIGHT
from glassdesk.records.track import Action
from tests.markets import awkward_prices, random_prices, store_prices


@pytest.fixture
def setting(workspace):
    prices = random_prices(400, 30)
    prices.close[:200, 7] = np.nan
    store_prices(workspace, "thirty", prices)
    job, market = prepare(workspace, Course("thirty", preset="thesis"), find_dataset(workspace, "thirty"), prices)
    view, days = View(market, job.card), range(60, 320)
    agent = with_scaler(Agent(job.card, thesis.min_max_scaling(view, days)), view, days)
    return job, view, agent, thesis.SharesEnv(Practice(view, days, 10, np.random.default_rng(0)), agent, 100, 8)


def test_the_observation_is_the_papers_and_the_reward_is_tempered(setting):
    job, view, agent, env = setting
    assert env.reset().shape == (8, 241) and job.steps == 600_000
    env.accounts.days[:], rewards, rng = 100, [], np.random.default_rng(1)
    for _ in range(35):
        before = env.accounts.value()[0]
        observation, reward, *_ = env.step(rng.uniform(-0.5, 1, (8, 30)).astype(np.float32))
        rewards.append(1000 * (env.accounts.value()[0] - env.accounts.cash[0] * 0.1 / 252 - before) / before)
        assert reward[0] == pytest.approx(rewards[-1] / (1 + 0.05 * np.std(rewards[-30:])), rel=1e-5)
    state = view.state(agent, env.accounts)
    np.testing.assert_allclose(observation, flat_inputs(state, agent.tensors), atol=1e-5)
    assert abs(observation).max() <= 1 + 1e-6
    assert not observation[:, 61 + 7 :: 30].any() and not env.accounts.shares[:, 7].any()


@pytest.mark.parametrize("algorithm", PLAIN_ALGORITHMS)
def test_the_stored_actor_is_the_trained_one(setting, algorithm):
    job, view, agent, env = setting
    card = job.of(algorithm, "thesis").card
    learner = Learner(card, thesis.RECIPES[algorithm], env, 0, 256, "cpu")
    learner.learn(lambda _: True)
    agent = Agent(card, agent.tensors | learner.actor())
    state = view.state(agent, env.accounts)
    expected, _ = learner.model.predict(flat_inputs(state, agent.tensors), deterministic=True)
    np.testing.assert_array_equal(agent.proposer.actions(state), expected)


def test_a_thesis_agent_trades_as_it_proposes_at_the_same_close(made):
    [card] = train(made, Course("made", ["ppo"], name="paper", preset="thesis", steps=2000))
    prices = awkward_prices()
    prices.close[460:, 0] *= 0.6
    store_prices(made, "made", prices)
    session = backtest(made, "made", [card.name])
    track = session.tracks[card.name]
    assert "same-close fills" in session.card.caveats and card.tickers == prices.tickers[:5]
    stops = np.flatnonzero(finrl_turbulence(prices.close)[400:] >= 250)
    assert np.flatnonzero(track.action == Action.STOP).tolist() == stops.tolist() == [60]
    assert track.shares[60].any() and not track.shares[61].any()
    for name in (card.name, EQUAL_WEIGHT):
        order = session.orders(name, 0)[0]
        assert (order.fill_date, order.price) == (session.date_of(0), prices.close[400, session.column(order.ticker)])
    stay = int(np.argmax(track.action == Action.STAY))
    assert session.orders(card.name, stay)
    explainer = Explainer(made, session)
    for day in (stay, 21, 90):
        bars = explainer.explain(Question(card.name, day, "T001")).attribution
        assert int(bars.output) == session.estimates(card.name, day)[1]
        assert bars.base_value + sum(bar.value for bar in bars.bars) == pytest.approx(bars.output)
        assert explainer.explain(Question(card.name, day)).attribution.output == pytest.approx(track.preference[day])
    assert "cannot trade" in explainer.explain(Question(card.name, 90, "T005")).narrative.novice
