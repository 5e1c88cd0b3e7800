"""The five agents for a wealth goal: found in the store, or trained and then stored."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np

from glassdesk.desk.agents import list_agents, load_agents
from glassdesk.desk.training import save_all
from glassdesk.desk.workspace import Workspace
from glassdesk.engine.goal.planner import Planner
from glassdesk.engine.goal.scenarios import Source
from glassdesk.engine.training.crew import Crew, Task
from glassdesk.engine.training.job import Job
from glassdesk.records.agent import AgentCard, Shaping, Split
from glassdesk.records.goal import GOAL_AGENTS, INFLATION, LAST_RETURN, YEARS_LEFT, Goal
from glassdesk.records.progress import Report, silent
from glassdesk.records.session import GOAL

QUICK_SHARE = 4
"""A quick agent has this many times fewer steps."""


@dataclass(frozen=True)
class Brief:
    """What the agents are trained for."""

    goal: Goal
    returns: Path | None = None
    """To draw scenarios from, in place of the independent years."""
    thorough: bool = False
    """Otherwise quick agents will do, unless thorough ones are already stored."""

    def source(self, seed: int) -> Source:
        if not self.returns:
            return Source(seed)
        from glassdesk.engine.prices.yearly import read_yearly

        return Source.of(seed, read_yearly(self.returns.expanduser()))


def planners(
    workspace: Workspace, brief: Brief, report: Report = silent, hurried: Callable[[], bool] = lambda: False
) -> list[Planner]:
    source = brief.source(workspace.settings.training.seed)
    thorough = _jobs(workspace, brief.goal.checked(), source)
    quick = [replace(job, steps=-(-job.steps // QUICK_SHARE)) for job in thorough]
    stored = {card.job: card for card in list_agents(workspace).values()}
    jobs = thorough if brief.thorough or all(job.digest in stored for job in thorough) else quick
    if all(job.digest in stored for job in jobs):
        return load_planners(workspace, [stored[job.digest] for job in jobs])
    scenarios = source.scenarios(brief.goal.years)
    with Crew(report, hurried) as crew:
        trained = crew.train([Task(job, scenarios) for job in jobs])
    # Hurried agents are not what was asked for, so a later request must not find them.
    marked = [a.amended(source.tensors, job="" if hurried() else j.digest) for a, j in zip(trained, jobs, strict=True)]
    return load_planners(workspace, save_all(workspace, GOAL, marked))


def load_planners(workspace: Workspace, cards: list[AgentCard]) -> list[Planner]:
    return [agent for agent in load_agents(workspace, cards) if isinstance(agent, Planner)]


def _jobs(workspace: Workspace, goal: Goal, source: Source) -> list[Job]:
    training, settings, record = workspace.settings.training, workspace.settings.goal, source.record
    split, dataset = Split(date.min, date.min, date.min), "independent years"
    if record:
        split = Split(date(record.years[0], 1, 1), *[date(record.years[-1], 12, 31)] * 2)
        digest = hashlib.sha256(np.concatenate([*source.tensors.values()], axis=None).tobytes()).hexdigest()
        dataset = f"returns {digest[:8]}"
    inputs = source.assets, (LAST_RETURN,), (YEARS_LEFT, INFLATION)
    card = AgentCard("", "", dataset, 0, split, *inputs, source.seed, 0, goal=goal)
    card = replace(card, shaping=Shaping(training.weights, training.temperature))
    eta = None if settings.eta == "auto" else settings.eta
    job = Job(card, settings.steps, eta, training.stay_share, "cpu", risk_penalty=settings.risk_penalty)
    jobs = (job.of(algorithm, algorithm) for algorithm in GOAL_AGENTS)
    return [replace(j, card=replace(j.card, all_actor=j.card.algorithm in ("ppo", "td3"))) for j in jobs]
