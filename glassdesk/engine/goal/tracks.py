"""One scenario in the form of a session, with a year for each day.

An account is recorded at the start of each year, rebalanced to the mix that it chose last.
"""

import numpy as np

from glassdesk.engine.backtest import NO_ORDERS
from glassdesk.engine.goal.paths import World
from glassdesk.engine.goal.planner import Planner
from glassdesk.records.arrays import Floats
from glassdesk.records.features import Features
from glassdesk.records.goal import INFLATION, LAST_RETURN, YEARS_LEFT
from glassdesk.records.orders import OrderLog
from glassdesk.records.track import Action, Track


def levels(world: World) -> Floats:
    """Each asset's worth after inflation, from 100."""
    growth = world.growth[0, : world.years + 1].astype(float)
    return 100 * growth.cumprod(axis=0) / growth[0]


def features(world: World) -> Features:
    years, scenarios = np.arange(world.years + 1), world.scenarios
    market = {YEARS_LEFT: (world.goal.years - years).astype(np.float32), INFLATION: 100 * scenarios.inflation[0, years]}
    return Features({LAST_RETURN: 100 * scenarios.returns[0, years]}, market)


def agent_track(world: World, agent: Planner) -> Track:
    years = list(world.live(agent))
    wealth, held = (np.concatenate([getattr(year.state, part) for year in years]) for part in ("market", "holding"))
    proposal = np.concatenate([year.verdict.proposal.wanted for year in years])
    gain = np.concatenate([year.verdict.gain for year in years])
    preference, chance = agent.card.eta - gain, np.concatenate([agent.chance(year.state, year.mix) for year in years])
    action = np.where(agent.card.all_actor, Action.ALWAYS, np.where(preference < 0, Action.SWITCH, Action.STAY))
    if world.years == world.goal.years:
        action[-1], gain[-1], preference[-1], proposal[-1] = Action.END, 0, 0, held[-1]
        chance[-1] = 100 * (wealth[-1, 0] >= world.goal.target)
    stages = {"action": action, "gain": gain, "cost": 0 * gain, "preference": preference, "chance": chance}
    return _track(world, wealth[:, 0], held, proposal, stages)


def equal_weight_track(world: World) -> Track:
    even = np.full((world.years + 1, len(world.scenarios.assets)), 1 / len(world.scenarios.assets))
    wealth = [np.array([world.goal.wealth])]
    for year in range(world.years):
        wealth.append(world.grown(world.rows, year, wealth[-1], even[0]))
    return _track(world, np.concatenate(wealth), even, even, {"action": np.full(len(even), Action.STAY)})


def _track(world: World, wealth: Floats, held: Floats, proposal: Floats, stages: dict[str, np.ndarray]) -> Track:
    unknown = dict.fromkeys(("gain", "cost", "preference", "saturation", "novelty", "chance"), wealth * np.nan)
    account = {"cash": 0 * wealth, "value": wealth, "shares": held * wealth[:, None] / levels(world)}
    return Track(**unknown | stages | account, proposal=proposal, orders=OrderLog(*NO_ORDERS))  # type: ignore[arg-type]
