from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from scipy.special import ndtr

from glassdesk.engine.goal import history, optimum, trainer
from glassdesk.engine.goal.paths import World
from glassdesk.engine.goal.scenarios import BLOCK, Source, independent_growth
from glassdesk.engine.mixes import best_mix, frontier
from glassdesk.engine.training.exploration import Exploration
from glassdesk.engine.training.job import Job, Watcher
from glassdesk.errors import GlassdeskError
from glassdesk.records.agent import AgentCard, Split
from glassdesk.records.goal import ASSETS, Goal, Yearly


def test_the_optimum_matches_das_and_others():
    means = np.array([0.0493, 0.0770, 0.0886])
    covariance = np.array([[0.0017, -0.0017, -0.0021], [-0.0017, 0.0396, 0.0309], [-0.0021, 0.0309, 0.0392]])
    constraints, wanted = np.column_stack([means, np.ones(3)]), np.linspace(0.0526, 0.0886, 15)
    targets = np.column_stack([wanted, np.ones(15)])
    inverse = np.linalg.inv(constraints.T @ np.linalg.solve(covariance, constraints))
    variances = np.einsum("pi,ij,pj->p", targets, inverse, targets)
    found = optimum.solve(Goal(100, 200, 10), wanted - variances / 2, np.sqrt(variances))
    assert found.chance == pytest.approx(0.669, abs=0.007)  # Their own result varies this much with the grid.


def test_one_portfolio_has_a_closed_form():
    found = optimum.solve(Goal(100, 180, 12), np.array([0.04]), np.array([0.15]))
    assert found.chance == pytest.approx(ndtr((12 * 0.04 - np.log(1.8)) / (0.15 * 12**0.5)), abs=0.001)


@pytest.mark.parametrize("flow", [0, 3000, -2500])
def test_following_the_optimum_achieves_it(flow):
    goal, draws = Goal(100_000, 160_000, 15, flow), independent_growth()
    mixes, world = frontier(draws), World(goal, Source(5).scenarios(15, 20_000))
    best = optimum.solve(goal, *optimum.log_moments(draws, mixes))
    achieved = world.reached(lambda year, wealth: mixes[best.choose(year, wealth)]).mean()
    assert achieved == pytest.approx(best.chance, abs=0.012)
    assert achieved > max(world.reached(lambda *_, mix=mix: mix).mean() for mix in mixes[::5]) + 0.03


def test_the_best_mix_matches_the_closed_form_where_no_limit_binds():
    mean, covariance = np.array([0.05, 0.06, 0.07]), np.diag([0.02, 0.03, 0.04]) + 0.004
    inverse, ones = np.linalg.inv(5 * covariance), np.ones(3)
    expected = inverse @ (mean - (ones @ inverse @ mean - 1) / (ones @ inverse @ ones))
    np.testing.assert_allclose(best_mix(mean, covariance, 5), expected, atol=1e-5)


def test_independent_years_have_leks_moments():
    scenarios = Source(0).scenarios(40)
    world = scenarios.returns[..., ASSETS.index("WORLD")].astype(float)
    assert world.std() == pytest.approx(0.18, abs=0.002)
    assert (1 + world.mean()) ** 40 - 1 == pytest.approx(13, rel=0.05)
    assert not np.array_equal(Source(0).scenarios(40, 10).returns, Source(0).scenarios(40, 10, fresh=True).returns)


def test_a_bootstrap_keeps_runs_of_complete_years():
    returns = np.column_stack([np.arange(21) / 100, np.zeros(21)])
    returns[0, 1] = np.nan
    source = Source.of(0, Yearly(tuple(range(2000, 2021)), ("A", "B"), returns, None))
    drawn = np.rint(100 * source.scenarios(30, 500).returns[..., 0])
    assert set(drawn.flat) == set(range(1, 21))
    assert (np.diff(drawn) % 20 == 1).mean() == pytest.approx(1 - 0.95 / BLOCK, abs=0.02)


def test_a_history_fills_gaps_with_cash_and_says_so():
    returns = np.array([[0.1, 0.01], [np.nan, 0.02], [np.nan, 0.03], [0.2, 0.04]])
    record = Yearly((2000, 2001, 2002, 2003), ("HEDGE", "CASH"), returns, np.zeros(4))
    scenario, remarks = history.replay(record, ("CASH", "HEDGE"), range(2001, 2004))
    np.testing.assert_allclose(scenario.returns[0, :, 1], [0.1, 0.02, 0.03, 0.2])
    assert remarks == ["HEDGE has no returns for 2001 to 2002, and earns what cash did then."]
    with pytest.raises(GlassdeskError, match="has no 2004 to 2005"):
        history.replay(record, ("CASH",), range(2002, 2006))
    with pytest.raises(GlassdeskError, match="no cash return to stand in, for 2001 to 2002"):
        history.replay(replace(record, assets=("HEDGE", "GOLD")), ("HEDGE",), range(2001, 2004))


def test_exploration_fades_and_keeps_a_mix_whole():
    rng, mixes = np.random.default_rng(0), np.tile([0.5, 0.5, 0], (5000, 1))
    early, late = Exploration(0, rng), Exploration(1, rng)
    assert (early.caution, late.caution) == (0, 1)
    assert early.flipped(np.zeros(5000, bool)).mean() > 5 * late.flipped(np.zeros(5000, bool)).mean() > 0
    stirred = [each.stirred(mixes) for each in (early, late)]
    np.testing.assert_allclose(np.sum(stirred, axis=-1), 1)
    assert np.min(stirred) >= 0 and stirred[0][:, 2].mean() > 2 * stirred[1][:, 2].mean() > 0


def test_the_regime_agent_beats_the_static_mix_and_knows_its_chances():
    goal, source = Goal(100, 150, 10), Source(3)
    card = AgentCard("", "regime", "", 0, Split(*[date.min] * 3), ASSETS, (), (), 3, 0, goal=goal)
    agent = trainer.train(Job(card, 350_000), source.scenarios(10), Watcher())
    world = World(goal, source.scenarios(10, 10_000, fresh=True))
    reached, moves = world.outcomes(agent)
    assert reached.mean() > world.reached(lambda *_: np.array(agent.card.mix)).mean() + 0.05
    assert 1 - moves.mean() == pytest.approx(0.855, abs=0.01)
    stays = [1 - world.outcomes(agent.amended(eta=eta))[1].mean() for eta in (0, 0.3, 3, 100)]
    assert np.all(np.diff(stays) > 0) and stays[-1] == 1

    middle = list(world.live(agent))[5]
    chance = agent.chance(middle.state, middle.mix) / 100
    for group in np.array_split(np.argsort(chance), 5):
        assert chance[group].mean() == pytest.approx(reached[group].mean(), abs=0.04)
