"""Portelli's set-up (2026, tables C.3 and C.4) on our simulator. `docs/thesis.md` lists the departures."""

import warnings
from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn

from glassdesk.engine.agent import Agent
from glassdesk.engine.proposers import flat_inputs, flat_order, input_scaling, share_orders
from glassdesk.engine.rollout import View
from glassdesk.engine.state import State
from glassdesk.engine.training.environment import PracticeEnv
from glassdesk.engine.training.practice import Practice
from glassdesk.records.arrays import Floats

CAPITAL = 1_000_000.0
REWARD_SCALE = 1e-3
RISK_PENALTY, RISK_DAYS = 0.05, 30
IDLE_CASH_PENALTY = 0.1 / 252

_OFF_POLICY = {"envs": 128, "learning_rate": 1e-3, "tau": 0.005, "gamma": 0.99, "buffer_size": 10**6, "noise": 0.1}
_PPO = {"n_steps": 32, "batch_size": 256, "n_epochs": 10, "clip_range": 0.2, "gae_lambda": 0.95, "ent_coef": 0.01}
RECIPES: dict[str, dict[str, Any]] = {
    "a2c": {"envs": 64, "learning_rate": 7e-4, "n_steps": 5, "ent_coef": 0.005, "vf_coef": 0.5, "gae_lambda": 1.0},
    "ppo": {"envs": 64, "learning_rate": 3e-4} | _PPO,
    # Ornstein-Uhlenbeck noise with σ = 0.1 and Stable-Baselines3's θ = 0.15 and dt = 0.01.
    "ddpg": _OFF_POLICY | {"batch_size": 128, "noise": 0.01, "noise_memory": 1 - 0.0015},
    "td3": _OFF_POLICY | {"batch_size": 256, "policy_delay": 2, "target_noise_clip": 0.5},
}


def _empty_handed(view: View) -> State:
    return State(view.ticker, view.conditions, np.zeros(view.available.shape), np.zeros(len(view.ticker)))


def min_max_scaling(view: View, days: range) -> dict[str, Floats]:
    """Each input's range on these days becomes −1 to 1. Cash and each holding run from nothing to the capital."""
    vectors, count = flat_order(_empty_handed(view))[days].astype(np.float32), view.available.shape[1]
    with warnings.catch_warnings(action="ignore"):  # A ticker may have no bar on any of the days.
        low, high = np.nanmin(vectors, axis=0), np.nanmax(vectors, axis=0)
        high[0], high[1 + count : 1 + 2 * count] = CAPITAL, CAPITAL / np.nanmean(vectors[:, 1 : 1 + count], axis=0)
    return input_scaling((high + low) / 2, np.where(high > low, (high - low) / 2, 1))


class SharesEnv(PracticeEnv):
    """Each episode starts in cash on a random day and runs to the end of the training days."""

    def __init__(self, practice: Practice, agent: Agent, hmax: int, count: int) -> None:
        self._hmax, width = hmax, practice.width
        self._inputs = flat_inputs(_empty_handed(practice.view), agent.tensors)
        self._per_unit = 1 / agent.tensors["inputs.spread"]
        self._holdings = slice(1 + width, 1 + 2 * width)
        super().__init__(practice, count, spaces.Box(-np.inf, np.inf, self._inputs.shape[1:]), width)

    def reset(self) -> Floats:
        self._recent, self._age = np.zeros((self.num_envs, RISK_DAYS)), np.zeros(self.num_envs, int)
        return super().reset()

    def step_wait(self) -> VecEnvStepReturn:
        accounts, view = self.accounts, self.practice.view
        order = share_orders(self.actions, self._hmax) * accounts.today(view.available)
        stopped = view.stops[accounts.days] & (self._age > 0)
        order[stopped] = -accounts.shares[stopped]
        before = accounts.value()
        accounts.advance(order, in_shares=True)
        reward = self._tempered(
            REWARD_SCALE * CAPITAL * (accounts.value() - IDLE_CASH_PENALTY * accounts.cash - before) / before
        )
        done = accounts.days > self.practice.last_day
        if done.any():
            self.practice.restart(accounts, np.flatnonzero(done))
            self._recent[done] = self._age[done] = 0
        return self.observe(), reward.astype(np.float32), done, self.infos

    def observe(self) -> Floats:
        observation = self._inputs[self.accounts.days]
        observation[:, 0] += self.accounts.cash * self._per_unit[0]
        observation[:, self._holdings] += self.accounts.shares * self._per_unit[self._holdings]
        return observation

    def _tempered(self, reward: Floats) -> Floats:
        """The risk wrapper: divided by 1 + 0.05 × the deviation of the episode's last 30 rewards."""
        self._recent[np.arange(self.num_envs), self._age % RISK_DAYS] = reward
        self._age += 1
        days = np.minimum(self._age, RISK_DAYS)
        variance = np.square(self._recent).sum(axis=1) / days - np.square(self._recent.sum(axis=1) / days)
        return reward / (1 + RISK_PENALTY * np.sqrt(variance.clip(min=0)))
