"""Training one agent for a wealth goal."""

import time
from functools import partial

import numpy as np
import torch

from glassdesk.engine.agent import Agent
from glassdesk.engine.goal import on_policy
from glassdesk.engine.goal.joint import BATCH, JointLearner, descend
from glassdesk.engine.goal.paths import World
from glassdesk.engine.goal.planner import Planner, Reader, market_tensors
from glassdesk.engine.goal.scenarios import TRAINING, VALIDATION
from glassdesk.engine.mixes import frontier
from glassdesk.engine.state import State
from glassdesk.engine.training.job import Job, Watcher
from glassdesk.engine.training.policies import Narrow
from glassdesk.formats import percent
from glassdesk.records.agent import JOINT_ALGORITHMS, STATIC
from glassdesk.records.arrays import Floats
from glassdesk.records.goal import Scenarios
from glassdesk.records.progress import Progress

BACKGROUND_ROWS, HISTORY_ROWS = 64, 1024
CHANCE_UPDATES = 500


def train(job: Job, scenarios: Scenarios, watcher: Watcher, draft: Agent | None = None) -> Agent:
    """It takes too little time to be worth drafts."""
    assert job.card.goal
    torch.set_num_threads(1)
    started, algorithm = time.perf_counter(), job.card.algorithm
    world, validation = (World(job.card.goal, scenarios.only(rows)) for rows in (TRAINING, VALIDATION))
    agent: Agent = Planner(job.card, market_tensors(world.draws)).amended(mix=tuple(best_static(world).tolist()))

    def carry_on(start: float, end: float, total: int, done: int) -> bool:
        watcher.report(Progress(job.card.name, start + (end - start) * min(done / total, 1), 1, "learning"))
        return not watcher.hurried()

    updates, start = max(job.steps // BATCH, 1), 0.0
    if algorithm == "ppo":
        start = 0.5
        agent = on_policy.learn(agent, world, job.steps, partial(carry_on, 0, start, job.steps))
    if algorithm in (STATIC, "ppo"):  # Only their values are left to learn.
        updates = -(-updates // 3)
    agent = JointLearner(agent, job, world).learn(updates, partial(carry_on, start, 0.95, updates))
    if algorithm in JOINT_ALGORITHMS and job.eta is None:
        agent = _calibrated(agent, validation, job.stay_share)
    reached, moves = validation.outcomes(agent)
    agent = agent.amended(_chance(agent, world, min(updates, CHANCE_UPDATES)) | _visited(agent, world))
    watcher.report(Progress(job.card.name, 1, 1, f"reaches the goal in {percent(reached.mean(), 0)} of trial runs"))
    return agent.amended(seconds=time.perf_counter() - started, stay_share=1 - float(moves.mean()))


def best_static(world: World) -> Floats:
    """The efficient mix that reaches the goal in the most training scenarios. Of equals, the steadiest."""
    mixes = frontier(world.draws)
    return mixes[np.argmax([world.reached(lambda *_, mix=mix: mix).sum() for mix in mixes])]


def _calibrated(agent: Agent, validation: World, stay_share: float) -> Agent:
    """With about the least η that stays often enough on the validation scenarios."""
    low, high = np.log([1e-3, 100])
    for _ in range(10):
        middle = (low + high) / 2
        stays = 1 - validation.outcomes(agent.amended(eta=float(np.exp(middle))))[1].mean()
        low, high = (low, middle) if stays >= stay_share + 0.005 else (middle, high)
    return agent.amended(eta=float(np.exp(high)))


def _chance(agent: Agent, world: World, updates: int) -> dict[str, Floats]:
    """A network fitted to whether the finished agent went on to reach the goal, so that η has no part in it."""
    reader, years = Reader(agent.card, agent.tensors), list(world.live(agent))
    inputs = torch.tensor(np.stack([reader.outlook(year.state, year.mix) for year in years[:-1]]))
    reached = torch.tensor(years[-1].state.market[:, 0] >= world.goal.target).float()
    network = Narrow(inputs.shape[-1], 24, 1)
    optimiser = torch.optim.Adam(network.parameters(), 3e-2, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.01, updates)
    for _ in range(updates):
        year, row = (torch.randint(size, (4 * BATCH,)) for size in inputs.shape[:2])
        odds = network(inputs[year, row])[:, 0]
        descend(optimiser, torch.nn.functional.binary_cross_entropy_with_logits(odds, reached[row]))
        schedule.step()
    return {f"chance.{name}": tensor.numpy() for name, tensor in network.state_dict().items()}


def _visited(agent: Agent, world: World) -> dict[str, Floats]:
    """One state from each of some training scenarios, at years spread evenly over the plan."""
    few, rows = World(world.goal, world.scenarios.only(slice(HISTORY_ROWS))), np.arange(HISTORY_ROWS)
    years = [year.state.parts for year in few.live(agent)]
    history = State(*(np.array(parts)[rows * few.years // HISTORY_ROWS, rows] for parts in zip(*years, strict=True)))
    states = {"history": history, "background": history.rows(slice(None, None, HISTORY_ROWS // BACKGROUND_ROWS))}
    return {f"{kind}.{name}": part for kind, state in states.items() for name, part in vars(state).items()}
