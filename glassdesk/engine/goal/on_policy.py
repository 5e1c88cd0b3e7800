"""PPO for a wealth goal, from Stable-Baselines3."""

from collections.abc import Callable

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3 import PPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn

from glassdesk.engine.agent import Agent
from glassdesk.engine.goal.paths import World
from glassdesk.engine.goal.planner import Reader
from glassdesk.engine.network import to_weights
from glassdesk.engine.saved_models import flat_actor
from glassdesk.engine.training.environment import BatchedEnv
from glassdesk.engine.training.learner import Watch
from glassdesk.records.arrays import Floats

ENVIRONMENTS = 1024


class GoalEnv(BatchedEnv):
    """All of its scenarios start and end together."""

    def __init__(self, agent: Agent, world: World) -> None:
        self._card, self._world, self._reader = agent.card, world, Reader(agent.card, agent.tensors)
        self._rng = np.random.default_rng(agent.card.seed)
        observations = spaces.Box(-np.inf, np.inf, self.reset().shape[1:])
        super().__init__(ENVIRONMENTS, observations, spaces.Box(-4, 4, (len(agent.card.mix),)))

    def reset(self) -> Floats:
        self._rows, self._year = self._rng.choice(self._world.rows, ENVIRONMENTS), 0
        self._wealth = np.full(ENVIRONMENTS, self._world.goal.wealth)
        return self._observe()

    def step_wait(self) -> VecEnvStepReturn:
        mix = to_weights(np.tanh(self.actions), self._card.shaping)
        self._wealth = self._world.grown(self._rows, self._year, self._wealth, mix)
        self._year += 1
        done = np.full(ENVIRONMENTS, self._year == self._world.years)
        reward = (done & (self._wealth >= self._world.goal.target)).astype(np.float32)
        return self.reset() if done[0] else self._observe(), reward, done, self.infos

    def _observe(self) -> Floats:
        return self._reader.features(self._world.state(self._rows, self._year, self._wealth, self._wealth[:, None]))


def learn(agent: Agent, world: World, steps: int, carry_on: Callable[[int], bool]) -> Agent:
    network = {"activation_fn": torch.nn.ReLU, "net_arch": [32, 32], "log_std_init": -1.2}
    model = PPO(
        "MlpPolicy",
        GoalEnv(agent, world),
        learning_rate=lambda remaining: 3e-3 * max(remaining, 0.02),
        n_steps=40,
        batch_size=4096,
        n_epochs=2,
        gamma=1.0,
        gae_lambda=0.5,
        policy_kwargs=network,
        seed=agent.card.seed,
        device="cpu",
    )
    model.set_logger(Logger(None, []))
    model.learn(steps, Watch(carry_on))
    weights = {name: tensor.numpy(force=True) for name, tensor in model.policy.state_dict().items()}
    return agent.amended(flat_actor(weights), steps=model.num_timesteps)
