"""The settings of the algorithms on the shared network."""

from typing import Any

from glassdesk.records.agent import JOINT_ALGORITHMS

# `envs`, `hidden` and `noise` are ours; Stable-Baselines3 documents the rest.
_COMMON = {"hidden": 16, "gamma": 0.9}
_ON_POLICY = _COMMON | {"envs": 256, "gae_lambda": 0.7, "normalize_advantage": True}
_OFF_POLICY = _COMMON | {"envs": 512, "noise": 0.3, "learning_rate": 5e-3}
_REPLAY = {"batch_size": 256, "buffer_size": 50_000, "tau": 0.05}
# PPO clips the ratio for all tickers together, so its usual 0.2 would leave each one almost no room.
_CLIPPING = {"clip_range": 0.5, "batch_size": 1024, "n_epochs": 2}
RECIPES: dict[str, dict[str, Any]] = {
    "a2c": _ON_POLICY | {"noise": 0.3, "learning_rate": 3e-3, "n_steps": 5},
    "ppo": _ON_POLICY | _CLIPPING | {"noise": 0.4, "learning_rate": 5e-3, "n_steps": 8},
    "ddpg": _OFF_POLICY | _REPLAY,
    "td3": _OFF_POLICY | _REPLAY | {"target_policy_noise": 0.1},
}
# Their step lasts several days, which the discount between steps allows for.
RECIPES |= dict.fromkeys(JOINT_ALGORITHMS, RECIPES["td3"] | {"gamma": 0.6})
