from itertools import product
from math import factorial

import numpy as np
import pytest
import torch
from captum.attr import IntegratedGradients, Saliency

from glassdesk.desk.agents import load_agent
from glassdesk.desk.explaining import Explainer
from glassdesk.desk.sessions import open_session
from glassdesk.engine.proposers import flat_inputs
from glassdesk.explain import masking, shapley
from glassdesk.explain.attribution import Scene, attribute, game_of
from glassdesk.explain.flat_inputs import input_game
from glassdesk.explain.methods import solve
from glassdesk.records.explanation import BY_INPUT, METHODS, Question
from tests.games import correlated, flat_agent, table_game

CONDITIONAL = [method for method in METHODS if method.startswith("conditional")]


def closed_form(slopes, today, rows):
    """For a linear model of Gaussian features, a set's worth is the model at the conditional mean."""
    size, centre, covariance = len(slopes), rows.mean(axis=0), np.cov(rows.T)
    sets = np.array(list(product([False, True], repeat=size)))
    worth = np.array(
        [slopes @ covariance[:, s] @ np.linalg.solve(covariance[np.ix_(s, s)], (today - centre)[s]) for s in sets]
    )
    weight = np.array([factorial(s) * factorial(size - s - 1) / factorial(size) for s in range(size)])
    return np.array([(worth[has] - worth[~has]) @ weight[sets[~has].sum(axis=1)] for has in sets.T])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("method", "features"), [*((method, 3) for method in CONDITIONAL), (CONDITIONAL[-1], 8)])
def test_conditional_values_match_the_closed_form(method, features, seed):
    rng = np.random.default_rng(seed)
    rows, slopes = correlated(rng, features, 1000), rng.standard_normal(features)
    today = rows[np.argsort(np.abs(rows).sum(axis=1))[500]]
    exact, ordinary = closed_form(slopes, today, rows), slopes * (today - rows.mean(axis=0))
    found = solve(method, table_game(lambda x: x @ slopes, today, rows), seed)
    allowed = 3 * found.errors + (0.01 if "gaussian" in method else 0.08) * (rows @ slopes).std()
    assert (abs(found.values - exact) < allowed).all()
    assert np.linalg.norm(found.values - exact) < np.linalg.norm(ordinary - exact)
    assert found.base_value + found.values.sum() == pytest.approx(today @ slopes)


@pytest.mark.parametrize("method", CONDITIONAL)
def test_features_that_sum_to_one_or_never_vary_do_no_harm(method):
    rows = np.column_stack([np.random.default_rng(0).dirichlet([1, 1, 1], 500), np.ones(500)])
    found = solve(method, table_game(lambda x: x[:, 0], np.array([0.7, 0.2, 0.1, 1]), rows), 0)
    assert found.values.argmax() == 0 and found.values[1:3].min() > 0.01 and abs(found.values[3]) < 0.02


def test_running_sums_give_what_whole_evaluations_do():
    game = input_game(*flat_agent(np.random.default_rng(0), 4, (16, 16), rows=8))
    walks = game.shortcut(game), shapley.by_prefixes(game.payoff, game.outcome)
    fast, plain = (shapley.estimate(walk, len(game.players), game.rows, np.random.default_rng(1)) for walk in walks)
    np.testing.assert_allclose(fast.values, plain.values, atol=1e-3)
    assert abs(plain.values).max() > 1


def test_gradient_methods_match_captum_on_the_networks_own_inputs():
    agent, today, background = flat_agent(np.random.default_rng(1), 3, (16, 16), rows=32)
    game = input_game(agent, today, background).only(1)
    now, then = (torch.tensor(flat_inputs(state, agent.tensors)) for state in (today, background))

    def network(inputs):
        return 100 * agent.proposer.networks[0].on_torch(inputs).clip(-1, 1)[:, 1]

    integrated = IntegratedGradients(network).attribute(now.expand(32, -1), then, n_steps=200).mean(dim=0).numpy()
    slopes = Saliency(network).attribute(now.clone().requires_grad_(), abs=False)[0] * (now[0] - then.mean(dim=0))
    for method, expected, share in (
        ("integrated-gradients", integrated, 0.02),
        ("gradient-shap", integrated, 0.15),
        ("saliency", slopes.numpy(), 1e-4),
    ):
        np.testing.assert_allclose(solve(method, game, 0).values, expected, atol=share * abs(expected).max())


@pytest.mark.parametrize("ticker", ["T001", None])
def test_gradients_through_the_whole_agent_match_differences(made, session, ticker):
    agent = load_agent(made, session.card.agent("td3"))
    game = game_of(agent, session, Question("made-td3", 30, ticker, "last-switch"))
    slopes, differences = solve("saliency", game, 0).values, []
    for player in range(len(game.players)):
        ends = [
            type(game.today)(
                *(
                    now + (owner == player) * step * np.nan_to_num(now - then)
                    for owner, now, then in zip(game.owners, game.today.parts, game.background.parts, strict=True)
                )
            )
            for step in (-1e-3, 1e-3)
        ]
        differences.append((game.output(ends[1]) - game.output(ends[0]))[0] / 2e-3)
    assert np.median(abs(slopes - differences)) < 0.01 * abs(slopes).max() > 0


@pytest.mark.parametrize("name", ["made-1", "flat"])
def test_every_method_explains_every_agent_repeatably(flat, name):
    session, _ = open_session(flat, name)
    agent = load_agent(flat, session.card.agents[0])
    for method, ticker in product(METHODS, ["T001", None]):
        if method == BY_INPUT and not (agent.card.flat and ticker):
            continue
        question = Question(agent.card.name, 30, ticker, method=method)
        found = Explainer(flat, session).explain(question).attribution
        assert found == attribute(agent, session, question), method
        assert np.isfinite([bar.value for bar in found.bars]).all()
        assert not found.residual or "gradient" in method or method == "saliency", method
        assert (found.bars[0].ordinary is not None) == (method in CONDITIONAL)


def test_kernel_shap_agrees_with_the_default(made, session):
    game = game_of(load_agent(made, session.card.agent("td3")), session, Question("made-td3", 30, "T001"))
    kernel, default = (solve(method, game, 0).values for method in ("kernel-shap", "shapley"))
    np.testing.assert_allclose(kernel, default, atol=0.1 * abs(default).max())


def test_a_zero_gradient_is_reported_as_one(flat, cli, monkeypatch):
    session, _ = open_session(flat, "flat")
    agent = load_agent(flat, session.card.agents[0])
    last = max(name for name in agent.tensors if name.startswith("actor") and name.endswith("weight"))
    monkeypatch.setattr(
        "glassdesk.desk.explaining.load_agent", lambda *_: agent.amended({last: 1e9 * agent.tensors[last]})
    )
    found = (
        Explainer(flat, session).explain(Question("flat-ppo", 30, t, method="saliency")) for t in session.card.tickers
    )
    explanation = next(each for each in found if each.attribution.residual)
    assert explanation.attribution.has_no_gradient and "gradient is zero" in explanation.narrative.expert


def test_trust_is_full_for_a_sum_and_low_for_shuffled_bars():
    rng = np.random.default_rng(0)
    game = table_game(lambda x: x @ np.arange(8.0), 2 + rng.standard_normal(8), rng.standard_normal((64, 8)))
    values = solve("shapley", game, 0).values
    assert masking.trust(game, values)[0] == pytest.approx(1)
    assert masking.trust(game, values[::-1])[0] < 0.4


def test_shuffled_attributions_score_like_random_masking(made, session):
    agent, rng = load_agent(made, session.card.agent("td3")), np.random.default_rng(0)
    true, shuffled = 0, 0
    for day in range(0, 100, 4):
        game = Scene.of(agent, session, day).portfolio().only(day % 3)
        values, change = solve("shapley", game, 0).values, masking.changes(game)
        true += change(masking.masks(values, rng))[..., 0]
        shuffled += change(masking.masks(rng.permuted(np.tile(values, (6, 1)), axis=1), rng))[..., 0].mean(axis=0)
    (aim, _, aum), (blind_aim, random, blind_aum) = (1 - c.mean(axis=1) / c[0, -1] for c in (true, shuffled))
    assert aim < random - 0.1 and aum > random + 0.1
    assert blind_aim == pytest.approx(random, abs=0.07) and blind_aum == pytest.approx(random, abs=0.07)
