"""Training one agent from start to finish."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback

from glassdesk.engine.agent import Agent
from glassdesk.engine.market import Market
from glassdesk.engine.rollout import View, roll
from glassdesk.engine.simulator import Accounts
from glassdesk.engine.state import Scaler
from glassdesk.engine.training import patience
from glassdesk.engine.training.algorithms import RECIPES, build_model, pick_device
from glassdesk.engine.training.environment import WeightsEnv
from glassdesk.engine.training.job import Job
from glassdesk.engine.training.practice import Practice
from glassdesk.formats import percent, signed
from glassdesk.records.agent import Checkpoint
from glassdesk.records.arrays import Floats
from glassdesk.records.progress import Progress, Report, silent

CHECKPOINTS = 6
RHYTHM = 6
BACKGROUND_ROWS = 64
SETTLING_DAYS = 60
"""How long an account runs before its holdings count as the agent's own."""
PROPOSER_SHARE = 0.85
"""Of the progress bar."""


def train(job: Job, market: Market, report: Report = silent, hurried: Callable[[], bool] = lambda: False) -> Agent:
    """Train a proposer, keep its best checkpoint on the validation days, and give it a controller.

    Once `hurried` returns true, the proposer stops learning.
    """
    started = time.perf_counter()
    torch.set_num_threads(1)  # As fast as two at this size, and the result cannot depend on the core count.
    view = View(market, job.card)
    learning, _ = job.periods(market)
    scaler = Scaler.fit(view.ticker[learning], view.conditions[learning])
    agent = Agent(job.card, {"scaler.mean": scaler.mean, "scaler.deviation": scaler.deviation})
    agent = _train_proposer(agent, job, view, report, hurried)
    report(Progress(job.card.name, PROPOSER_SHARE, 1, "learning when to stay"))
    agent = add_controller(agent, job, view)
    card = replace(agent.card, seconds=time.perf_counter() - started)
    report(Progress(card.name, 1, 1, f"{card.steps:,} steps, stays on {percent(card.stay_share, 0)} of days"))
    return Agent(card, agent.tensors)


def add_controller(agent: Agent, job: Job, view: View) -> Agent:
    learning, validation = job.periods(view.market)
    practice = Practice(view, learning, job.card.fee_bp, np.random.default_rng([job.card.seed, 1]))
    branches = patience.play_both_branches(agent, practice)
    agent = _with(agent, patience.fit_controller(branches, job.eta, job.stay_share, job.card.seed))
    etas = patience.ETAS if job.eta is None else np.array([job.eta])
    stays = patience.stay_shares(agent, view, validation, etas)
    best = np.abs(stays - job.stay_share).argmin()
    agent = Agent(replace(agent.card, eta=float(etas[best]), stay_share=float(stays[best])), agent.tensors)
    return _with(agent, _background(agent, practice, learning))


class _Watch(BaseCallback):
    def __init__(self, each_step: Callable[[], bool]) -> None:
        super().__init__()
        self._each_step = each_step

    def _on_step(self) -> bool:
        return self._each_step()


def _train_proposer(agent: Agent, job: Job, view: View, report: Report, hurried: Callable[[], bool]) -> Agent:
    card, recipe = job.card, RECIPES[job.card.algorithm] | dict(job.recipe)
    learning, validation = job.periods(view.market)
    # The controller will adopt only some proposals. Charging for all of them would teach the proposer to sit still.
    practice = Practice(view, learning, card.fee_bp * (1 - job.stay_share), np.random.default_rng(card.seed))
    env = WeightsEnv(practice, agent.scaler, recipe["envs"])
    model = build_model(card.algorithm, recipe, env, len(card.market_features), card.seed, pick_device(job.device))
    candidates: list[tuple[Checkpoint, Agent]] = []

    def checkpoint() -> None:
        weights = model.policy.actor.state_dict()  # type: ignore[union-attr]
        candidate = _with(agent, {f"actor.{name}": tensor.cpu().numpy().copy() for name, tensor in weights.items()})
        candidates.append((Checkpoint(model.num_timesteps, _score(candidate, view, validation)), candidate))

    def each_step() -> bool:
        done = model.num_timesteps / job.steps
        if len(candidates) + 1 <= min(done * CHECKPOINTS, CHECKPOINTS - 1) and model._n_updates:
            checkpoint()
        if model.num_timesteps % (16 * env.num_envs):
            return True
        note = f"validation {signed(candidates[-1][0].score)} bp a day" if candidates else "learning"
        report(Progress(card.name, PROPOSER_SHARE * min(done, 1), 1, note))
        return not (hurried() and model._n_updates)

    model.learn(job.steps, _Watch(each_step), log_interval=None)  # type: ignore[arg-type]
    checkpoint()
    best = max(candidates, key=lambda candidate: candidate[0].score)[1]
    curve = tuple(point for point, _ in candidates)
    return Agent(replace(card, steps=model.num_timesteps, checkpoints=curve), best.tensors)


def _score(agent: Agent, view: View, days: range) -> float:
    """Mean daily reward in basis points, adopting the proposal about as often as a controller will.

    The days run as stretches side by side, each once for every phase of that rhythm.
    """
    practice = Practice(view, days, agent.card.fee_bp, np.random.default_rng(0))
    decisions = practice.last_day + 1 - days.start
    length = decisions // max(decisions // 100, 1)
    starts = np.arange(days.start, days.start + decisions - length + 1, length)
    accounts = Accounts(view.market.quotes, practice.terms, starts.repeat(RHYTHM))
    practice.step(accounts, agent.propose(view.state(accounts)).wanted)  # Buying in from cash is not scored.
    rewards = []
    for day in range(1, length):
        rows, target = (
            np.arange(day % RHYTHM, len(accounts.days), RHYTHM),
            np.full(accounts.shares.shape, np.nan),
        )
        target[rows] = agent.propose(view.state(accounts.take(rows))).wanted
        rewards.append(practice.step(accounts, target))
    return float(10_000 * np.mean(rewards))


def _background(agent: Agent, practice: Practice, days: range) -> dict[str, Floats]:
    """States on days spread evenly over training, each reached by the agent's own trading."""
    settling = min(SETTLING_DAYS, len(days) // 4)
    open_days = days.start + np.flatnonzero(practice.view.available[days.start + settling - 1 : days.stop].any(axis=1))
    starts = open_days[np.linspace(0, len(open_days) - 1, BACKGROUND_ROWS).astype(int)]
    accounts = Accounts(practice.view.market.quotes, practice.terms, starts)
    [evening] = deque(roll(agent, practice.view, accounts, agent.card.eta, settling), maxlen=1)
    return {f"background.{name}": values for name, values in vars(evening.state).items()}


def _with(agent: Agent, tensors: dict[str, Floats]) -> Agent:
    return Agent(agent.card, {**agent.tensors, **tensors})
