"""Practice accounts as one Stable-Baselines3 vector environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn

from glassdesk.engine.agent import Agent
from glassdesk.engine.network import AVAILABLE
from glassdesk.engine.proposers import around_masked
from glassdesk.engine.state import CLIP, hold
from glassdesk.engine.training.practice import Practice
from glassdesk.records.arrays import Floats

MEAN_EPISODE_DAYS = 100


class BatchedEnv(VecEnv):
    """A vector environment that is one object, not a list of environments to forward calls to."""

    def __init__(self, count: int, observations: spaces.Box, actions: spaces.Box) -> None:
        self.infos: list[dict[str, Any]] = [{}] * count
        super().__init__(count, observations, actions)

    def step_async(self, actions: np.ndarray) -> None:
        self.actions = actions

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name, None) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self, attr_name, value)

    def env_method(self, method_name: str, *arguments: Any, indices: Any = None, **options: Any) -> list[Any]:
        return [getattr(self, method_name)(*arguments, **options)]

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        pass


class PracticeEnv(BatchedEnv):
    def __init__(self, practice: Practice, count: int, observations: spaces.Box, actions: int) -> None:
        self.practice = practice
        super().__init__(count, observations, spaces.Box(-1, 1, (actions,)))

    def reset(self) -> Floats:
        self.accounts = self.practice.open(self.num_envs)
        return self.observe()

    def observe(self) -> Floats:
        raise NotImplementedError


class WeightsEnv(PracticeEnv):
    """Episodes end at random, which only adds to the discount, so no final value needs estimating."""

    def __init__(self, practice: Practice, agent: Agent, count: int) -> None:
        self.agent = agent
        self._scaled = np.ascontiguousarray(agent.scaler.scale(practice.view.ticker, practice.view.conditions))
        observations = spaces.Box(-CLIP, CLIP, (practice.width, self._scaled.shape[-1]))
        super().__init__(practice, count, observations, practice.width + 1)

    def step_wait(self) -> VecEnvStepReturn:
        accounts, practice = self.accounts, self.practice
        reward = self.live(around_masked(self.actions, self.available, self._held, self.agent.card.shaping))
        done = (accounts.days > practice.last_day) | (practice.rng.random(self.num_envs) < 1 / MEAN_EPISODE_DAYS)
        if done.any():
            practice.restart(accounts, np.flatnonzero(done))
        return self.observe(), (100 * reward).astype(np.float32), done, self.infos

    def live(self, wanted: Floats) -> Floats:
        """Adopt these weights, and return the rewards."""
        return self.practice.step(self.accounts, wanted)

    def observe(self) -> Floats:
        self._held = self.accounts.weights()
        observation = hold(self.accounts.today(self._scaled), self._held)
        self.available = observation[..., AVAILABLE].copy()
        return observation
