"""A Stable-Baselines3 model that learns in stages. Between stages it is only tensors, so it can be stored."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import torch
from stable_baselines3 import A2C, DDPG, PPO, TD3
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.noise import ActionNoise, VectorizedActionNoise

from glassdesk.engine.saved_models import flat_actor
from glassdesk.engine.training.environment import PracticeEnv
from glassdesk.engine.training.policies import OffPolicy, OnPolicy
from glassdesk.records.agent import LAZY, REGIME, AgentCard
from glassdesk.records.arrays import Floats

_CLASSES: dict[str, Any] = {"a2c": A2C, "ppo": PPO, "ddpg": DDPG, "td3": TD3, LAZY: TD3, REGIME: TD3}
_OURS = ("envs", "hidden", "noise", "noise_memory")


class Learner:
    """One stage. It starts afresh from its seed, with new episodes and an empty replay buffer."""

    def __init__(
        self, card: AgentCard, recipe: Mapping[str, Any], env: PracticeEnv, stage: int, steps: int, device: str
    ) -> None:
        rng = env.practice.rng = np.random.default_rng([card.seed, 0, stage])
        options = {name: value for name, value in recipe.items() if name not in _OURS}
        on_policy = card.algorithm in ("a2c", "ppo")
        # A2C uses RMSprop, which has no fused form.
        network: dict[str, Any] = (
            {} if card.algorithm == "a2c" else {"optimizer_kwargs": {"fused": True, "eps": 1e-5 if on_policy else 1e-8}}
        )
        policy: Any = "MlpPolicy"
        if not card.flat:
            policy = OnPolicy if on_policy else OffPolicy
            network |= {"market_size": len(card.market_features), "hidden": recipe["hidden"]}
            network |= {"log_std_init": math.log(recipe["noise"])} if on_policy else {"shaping": card.shaping}
        if not on_policy:
            shape = (env.num_envs, *(env.action_space.shape or ()))
            options["action_noise"] = BatchNoise(shape, recipe["noise"], recipe.get("noise_memory", 0), rng)
            options["buffer_size"] = min(options["buffer_size"], steps + env.num_envs)
            options |= {"replay_buffer_kwargs": {"handle_timeout_termination": False}, "learning_starts": 0}
        self._card, self._steps = card, steps
        seed = int(rng.integers(2**31))
        self.model = _CLASSES[card.algorithm](policy, env, policy_kwargs=network, seed=seed, device=device, **options)
        self.model.set_logger(Logger(None, []))  # The default one leaves a folder behind.

    def learn(self, carry_on: Callable[[int], bool]) -> int:
        """Return the steps taken. `carry_on` hears the count now and then, once there has been an update."""
        self.model.learn(self._steps, Watch(carry_on), log_interval=None)
        return int(self.model.num_timesteps)

    def actor(self) -> dict[str, Floats]:
        policy = self.model.policy
        if self._card.flat:
            return flat_actor(_arrays(policy.state_dict()))
        return {f"actor.{name}": values for name, values in _arrays(policy.actor.state_dict()).items()}

    def saved(self) -> dict[str, Floats]:
        tensors = {f"learner/policy/{name}": tensor for name, tensor in self.model.policy.state_dict().items()}
        for position, optimiser in enumerate(self._optimisers):
            for parameter, state in optimiser.state_dict()["state"].items():
                tensors |= {f"learner/{position}/{parameter}/{name}": tensor for name, tensor in state.items()}
        return _arrays(tensors)

    def restore(self, tensors: Mapping[str, Floats]) -> None:
        parts: dict[str, Any] = defaultdict(lambda: defaultdict(dict))
        for name, values in tensors.items():
            match name.split("/"):
                case ["learner", "policy", key]:
                    parts["policy"][key] = torch.tensor(values)
                case ["learner", position, parameter, key]:
                    parts[position][int(parameter)][key] = torch.tensor(values)
        if parts:
            self.model.policy.load_state_dict(parts["policy"])
            for number, optimiser in enumerate(self._optimisers):
                optimiser.load_state_dict(optimiser.state_dict() | {"state": dict(parts[str(number)])})

    @property
    def _optimisers(self) -> list[torch.optim.Optimizer]:
        policy = self.model.policy
        return [policy.actor.optimizer, policy.critic.optimizer] if hasattr(policy, "critic") else [policy.optimizer]


class BatchNoise(VectorizedActionNoise):
    """Exploration for every environment in one draw: Gaussian, or Ornstein-Uhlenbeck when it has memory."""

    def __init__(self, shape: tuple[int, ...], deviation: float, memory: float, rng: np.random.Generator) -> None:
        ActionNoise.__init__(self)
        self._noise, self._deviation, self._memory, self._rng = np.zeros(shape, np.float32), deviation, memory, rng

    def __call__(self) -> np.ndarray:
        self._noise *= self._memory
        self._noise += self._deviation * self._rng.standard_normal(self._noise.shape, np.float32)
        return self._noise

    def reset(self, indices: Any = None) -> None:
        self._noise[indices] = 0


class Watch(BaseCallback):
    def __init__(self, carry_on: Callable[[int], bool]) -> None:
        super().__init__()
        self._carry_on = carry_on

    def _on_step(self) -> bool:
        return bool(self.n_calls % 16 or not self.model._n_updates or self._carry_on(self.model.num_timesteps))


def _arrays(tensors: Mapping[str, torch.Tensor]) -> dict[str, Floats]:
    return {name: tensor.numpy(force=True).copy() for name, tensor in tensors.items()}
