from itertools import product
from math import factorial

import numpy as np
import pytest
import shap

from glassdesk.desk.agents import load_agent
from glassdesk.explain.attribution import attribute, game_of
from glassdesk.explain.shapley import by_prefixes, estimate
from glassdesk.records.explanation import LAST_SWITCH, REFERENCES, Question
from tests.markets import PAUSE


def enumerated(game):
    """Shapley's formula over every coalition and every background row."""
    players, rows = len(game.players), np.arange(len(game.background.holding))
    coalitions = np.array(list(product([False, True], repeat=players)))
    worth = game.payoff(np.tile(rows, len(coalitions)), coalitions.repeat(len(rows), axis=0))
    worth = worth.reshape(len(coalitions), -1).mean(axis=1)
    weight = np.array([factorial(s) * factorial(players - s - 1) / factorial(players) for s in range(players)])
    return np.array([(worth[has] - worth[~has]) @ weight[coalitions[~has].sum(axis=1)] for has in coalitions.T])


@pytest.mark.parametrize("ticker", ["T001", None])
def test_bars_match_exact_enumeration(made, session, ticker):
    agent, question = load_agent(made, session.card.agent("td3")), Question("made-td3", 30, ticker)
    game = game_of(agent, session, question)
    exact = enumerated(game)
    bars = {bar.feature: bar for bar in attribute(agent, session, question).bars}
    for player, value in zip(game.players, exact, strict=True):
        assert bars[player].value == pytest.approx(value, abs=3.5 * bars[player].error + 1e-5), player
    rows = np.arange(64 * 300) % 64
    long = estimate(by_prefixes(game.payoff, game.outcome), len(exact), rows, np.random.default_rng(0))
    assert (abs(long.values - exact) <= 3.5 * long.errors + 1e-6).all()
    assert long.errors.max() < 0.03 * abs(exact).max()


def test_the_estimator_matches_shap_on_a_small_network():
    rng = np.random.default_rng(0)
    first, second = rng.standard_normal((6, 8)), rng.standard_normal(8)
    background, today = rng.standard_normal((5, 6)), rng.standard_normal(6)

    def network(inputs):
        return np.tanh(inputs @ first) @ second

    exact = shap.explainers.Exact(network, background)(today[None])
    rows = np.arange(20_000) % 5
    walk = by_prefixes(lambda r, has: network(np.where(has, today, background[r])), network(today))
    found = estimate(walk, 6, rows, rng)
    assert found.base_value == pytest.approx(exact.base_values[0])
    assert (abs(found.values - exact.values[0]) < 3 * found.errors).all()
    assert found.errors.max() < 0.02 * abs(found.values).max()


def test_a_reversed_order_makes_pairwise_interactions_exact():
    found = estimate(
        by_prefixes(lambda _, has: 6.0 * has[:, 0] * has[:, 1] + has[:, 2], 7),
        4,
        np.zeros(2, int),
        np.random.default_rng(0),
    )
    assert found.values.tolist() == [3, 3, 1, 0]


@pytest.mark.parametrize("reference", REFERENCES)
def test_bars_add_up_to_the_recorded_output(made, session, reference):
    for card in session.card.agents:
        agent, track = load_agent(made, card), session.tracks[card.name]
        for day, ticker in product([1, 21, 40, 41, 75, 99], [None, "T000", "T003", "T005"]):
            found = attribute(agent, session, Question(card.name, day, ticker, reference))
            recorded = 100 * track.proposal[day, session.column(ticker)] if ticker else track.preference[day]
            assert found.output == pytest.approx(recorded, abs=1e-9)
            assert found.base_value + sum(bar.value for bar in found.bars) == pytest.approx(recorded, abs=1e-9)


def test_the_last_switch_reference_starts_from_that_days_output(made, session):
    agent, track = load_agent(made, session.card.agent("ppo")), session.tracks["made-ppo"]
    found = attribute(agent, session, Question("made-ppo", 8, "T002", LAST_SWITCH))
    assert found.base_value == pytest.approx(100 * track.proposal[track.last_adoption(before=8), 2], abs=1e-4)


def test_a_masked_ticker_has_no_bars(made, session):
    agent = load_agent(made, session.card.agent("ppo"))
    assert attribute(agent, session, Question("made-ppo", PAUSE[0] - 400, "T003")).bars == ()
