"""The four algorithms and their settings."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from stable_baselines3 import A2C, DDPG, PPO, TD3
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.noise import ActionNoise, VectorizedActionNoise
from stable_baselines3.common.vec_env import VecEnv

from glassdesk.engine.training.policies import OffPolicy, OnPolicy
from glassdesk.errors import GlassdeskError

ALGORITHM_CLASSES: dict[str, Any] = {"a2c": A2C, "ppo": PPO, "ddpg": DDPG, "td3": TD3}

# `envs`, `hidden` and `noise` are ours; Stable-Baselines3 documents the rest.
_COMMON = {"hidden": (16,), "gamma": 0.9}
_ON_POLICY = _COMMON | {"envs": 256, "gae_lambda": 0.7, "normalize_advantage": True}
_OFF_POLICY = _COMMON | {"envs": 512, "noise": 0.3, "learning_rate": 5e-3, "learning_starts": 0}
_REPLAY = {"batch_size": 256, "buffer_size": 50_000, "tau": 0.05}
# PPO clips the ratio for all tickers together, so its usual 0.2 would leave each one almost no room.
_CLIPPING = {"clip_range": 0.5, "batch_size": 1024, "n_epochs": 2}
RECIPES: dict[str, dict[str, Any]] = {
    "a2c": _ON_POLICY | {"noise": 0.3, "learning_rate": 3e-3, "n_steps": 5},
    "ppo": _ON_POLICY | _CLIPPING | {"noise": 0.4, "learning_rate": 5e-3, "n_steps": 8},
    "ddpg": _OFF_POLICY | _REPLAY,
    "td3": _OFF_POLICY | _REPLAY | {"target_policy_noise": 0.1},
}


class BatchNoise(VectorizedActionNoise):
    """Gaussian exploration for every environment in one draw."""

    def __init__(self, shape: tuple[int, ...], deviation: float, rng: np.random.Generator) -> None:
        ActionNoise.__init__(self)
        self._shape, self._deviation, self._rng = shape, deviation, rng

    def __call__(self) -> np.ndarray:
        return self._deviation * self._rng.standard_normal(self._shape, np.float32)

    def reset(self, indices: Any = None) -> None:
        pass


def pick_device(setting: str) -> str:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if setting == "auto":
        return next(device for device, found in present.items() if found)
    if not present[setting]:
        raise GlassdeskError(f"torch finds no {setting} device. Set training.device to auto or cpu.")
    return setting


def build_model(
    algorithm: str, recipe: Mapping[str, Any], env: VecEnv, market_size: int, seed: int, device: str
) -> BaseAlgorithm:
    options = {name: value for name, value in recipe.items() if name not in ("envs", "hidden", "noise")}
    network = {"market_size": market_size, "hidden": tuple(recipe["hidden"])}
    if algorithm != "a2c":  # A2C uses RMSprop, which has no fused form.
        network["optimizer_kwargs"] = {"fused": True}
    policy: type = OnPolicy
    if algorithm in ("a2c", "ppo"):
        network["log_std_init"] = math.log(recipe["noise"])
    else:
        policy = OffPolicy
        shape = (env.num_envs, *(env.action_space.shape or ()))
        options["action_noise"] = BatchNoise(shape, recipe["noise"], np.random.default_rng(seed))
        options["replay_buffer_kwargs"] = {"handle_timeout_termination": False}
    model = ALGORITHM_CLASSES[algorithm](policy, env, policy_kwargs=network, seed=seed, device=device, **options)
    model.set_logger(Logger(None, []))  # The default one leaves a folder behind.
    return model
