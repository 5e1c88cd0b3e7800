"""Training one agent from start to finish."""

import time
from functools import partial

import numpy as np
import torch

from glassdesk.engine.agent import Agent
from glassdesk.engine.devices import pick_device
from glassdesk.engine.market import Market
from glassdesk.engine.rollout import View
from glassdesk.engine.simulator import Accounts
from glassdesk.engine.training import recipes, thesis
from glassdesk.engine.training.environment import PracticeEnv, WeightsEnv
from glassdesk.engine.training.finishing import finish, with_scaler, with_static_mix
from glassdesk.engine.training.job import Job, Watcher
from glassdesk.engine.training.joint import GatedEnv
from glassdesk.engine.training.learner import Learner
from glassdesk.engine.training.patience import with_controller
from glassdesk.engine.training.practice import Practice
from glassdesk.formats import percent, signed, sparkline
from glassdesk.records.agent import JOINT_ALGORITHMS, LAZY, STATIC, Checkpoint
from glassdesk.records.arrays import Floats
from glassdesk.records.progress import Progress

STAGES = 6
RHYTHM = 6
PROPOSER_SHARE = 0.85
"""Of the progress bar."""


_UNWATCHED = Watcher()


def train(job: Job, market: Market, watcher: Watcher = _UNWATCHED, draft: Agent | None = None) -> Agent:
    """Train a proposer, keep its best checkpoint on the validation days, and give it a controller."""
    torch.set_num_threads(1)  # As fast as two at this size, and the result cannot depend on the core count.
    if draft and "background.cash" in draft.tensors:
        watcher.report(Progress(job.card.name, 1, 1, "finished earlier"))
        return draft.amended(name=job.card.name)
    if job.card.algorithm in (STATIC, LAZY):
        job = with_static_mix(job, market)
    view = View(market, job.card)
    if job.card.is_static:
        draft = with_scaler(Agent(job.card, {}), view, job.periods(market)[0])
    else:
        stages = _Stages(job, view, watcher)
        draft = stages.complete(draft or stages.blank)
    started, scores = time.perf_counter(), [point.score for point in draft.card.checkpoints]
    watcher.report(Progress(job.card.name, PROPOSER_SHARE, 1, f"{sparkline(scores)} learning when to stay"))
    # The paper keeps its last model, and holds out no days to choose with.
    chosen = len(scores) - 1 if job.card.flat else int(np.argmax(scores or [0]))
    kept = {name: values for name, values in draft.tensors.items() if not name.startswith("learner/")}
    agent = finish(Agent(draft.card, kept).at_checkpoint(chosen), job, view)
    agent = agent.amended(name=job.card.name, seconds=draft.card.seconds + time.perf_counter() - started)
    outcome = f"{sparkline(scores)} {agent.card.steps:,} steps, " * bool(scores)
    outcome += f"{percent(agent.card.stay_share, 0)} stays"
    watcher.report(Progress(job.card.name, 1, 1, outcome))
    return agent


class _Stages:
    """What teaches a proposer."""

    def __init__(self, job: Job, view: View, watcher: Watcher) -> None:
        self._job, self._view, self._watcher = job, view, watcher
        card, (learning, self._validation) = job.card, job.periods(view.market)
        self._learning = learning
        self._recipe = (thesis if card.flat else recipes).RECIPES[card.algorithm] | dict(job.recipe)
        self.blank, rng = with_scaler(Agent(card, {}), view, learning), np.random.default_rng(card.seed)
        self._env: PracticeEnv
        if card.flat:
            days = range(learning.start, self._validation.stop)
            self.blank = self.blank.amended(thesis.min_max_scaling(view, days))
            practice = Practice(view, days, card.fee_bp, rng)
            self._env = thesis.SharesEnv(practice, self.blank, card.flat.hmax, self._recipe["envs"])
        elif card.algorithm in JOINT_ALGORITHMS:
            self._env = GatedEnv(Practice(view, learning, card.fee_bp, rng), self.blank, self._recipe["envs"])
        else:
            # Only some proposals will be adopted. Charging for all of them would teach the proposer to sit still.
            practice = Practice(view, learning, card.fee_bp * (1 - job.stay_share), rng)
            self._env = WeightsEnv(practice, self.blank, self._recipe["envs"])

    def complete(self, draft: Agent) -> Agent:
        job = self._job
        device = pick_device(job.device, lambda device: self._learner(draft, 2048, device).learn(lambda _: True))
        while draft.card.steps < job.steps:
            started, stage = time.perf_counter(), len(draft.card.checkpoints)
            learner = self._learner(draft, -((draft.card.steps - job.steps) // (STAGES - stage)), device)
            steps = draft.card.steps + learner.learn(partial(self._carry_on, draft))
            actor = learner.actor()
            point = Checkpoint(steps, validation_score(draft.amended(actor), self._view, self._validation))
            if isinstance(self._env, GatedEnv) and steps < job.steps:
                draft = self._retaught(draft, actor)
            draft = draft.amended(
                learner.saved() | {f"checkpoint.{stage}.{name}": values for name, values in actor.items()},
                steps=steps,
                checkpoints=(*draft.card.checkpoints, point),
                seconds=draft.card.seconds + time.perf_counter() - started,
            )
            if not self._carry_on(draft, 0):
                break
            self._watcher.keep(draft)
        return draft

    def _retaught(self, draft: Agent, actor: dict[str, Floats]) -> Agent:
        """With the controller brought up to date with the proposer."""
        practice = Practice(self._view, self._learning, draft.card.fee_bp, self._env.practice.rng)
        return with_controller(draft.amended(actor), self._job, practice, max(self._job.controller_updates // 10, 20))

    def _learner(self, draft: Agent, steps: int, device: str) -> Learner:
        job = self._job
        learner = Learner(job.card, self._recipe, self._env, len(draft.card.checkpoints), steps, device)
        learner.restore(draft.tensors)
        if isinstance(self._env, GatedEnv):
            self._env.rehearse(draft.amended(learner.actor()), draft.card.steps / job.steps, job.stay_share)
        return learner

    def _carry_on(self, draft: Agent, steps: int) -> bool:
        scores = [point.score for point in draft.card.checkpoints]
        note = f"{sparkline(scores)} {signed(scores[-1])} bp a day over equal weight" if scores else "learning"
        done = min((draft.card.steps + steps) / self._job.steps, 1)
        self._watcher.report(Progress(self._job.card.name, PROPOSER_SHARE * done, 1, note))
        return not self._watcher.hurried()


def validation_score(agent: Agent, view: View, days: range) -> float:
    """Mean daily reward in basis points, adopting the proposal about as often as the agent will.

    The days run as stretches side by side, each once for every phase of that rhythm.
    """
    practice, rhythm = (
        Practice(view, days, agent.card.fee_bp, np.random.default_rng(0)),
        1 if view.in_shares else RHYTHM,
    )
    decisions = practice.last_day + 1 - days.start
    length = decisions // max(decisions // (250 if view.in_shares else 100), 1)
    starts = np.arange(days.start, days.start + decisions - length + 1, length)
    accounts = Accounts(view.market.quotes, practice.terms, starts.repeat(rhythm))
    rewards = []
    for day in range(length):
        rows = np.arange(len(accounts.days))[slice(day % rhythm, None, rhythm) if day else slice(None)]
        instruction = np.full(accounts.shares.shape, np.nan)
        instruction[rows] = agent.proposer.propose(view.state(agent, accounts.take(rows))).instruction
        rewards.append(practice.step(accounts, instruction))
    return float(10_000 * np.mean(rewards[1:]))  # The first day pays for buying in from cash.
