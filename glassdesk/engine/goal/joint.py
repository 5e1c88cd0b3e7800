"""TD3 and a double-DQN controller that learn together (Lek, 2023).

The controller's two values are the critic's, for the default mix and for the proposal. Returns do not depend on the
agent, so both are played out on the same year, and most of the luck cancels in their gap.
"""

import copy
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from glassdesk.engine.agent import Agent
from glassdesk.engine.controller import UNIT
from glassdesk.engine.goal.paths import World
from glassdesk.engine.goal.planner import Reader
from glassdesk.engine.network import sparsemax, to_weights
from glassdesk.engine.training.exploration import Exploration
from glassdesk.engine.training.job import Job
from glassdesk.engine.training.policies import Narrow
from glassdesk.records.agent import JOINT_ALGORITHMS
from glassdesk.records.arrays import Floats, Mask

BATCH, HIDDEN = 1024, 48
GAP_WEIGHT = 15.0
TAU, POLICY_DELAY = 0.4, 2
RESTARTS = 0.3
"""The share of scenarios that start from another wealth, so that what lies off the usual path is learned too."""
GOAL = 100 / UNIT


class JointLearner:
    """Given an agent that already has a proposer, it learns only that proposer's values."""

    def __init__(self, agent: Agent, job: Job, world: World) -> None:
        torch.manual_seed(agent.card.seed)
        self._agent, self._job, self._world, self._reader = agent, job, world, Reader(agent.card, agent.tensors)
        self._rng, self._static = np.random.default_rng(agent.card.seed), np.array(agent.card.mix)
        self._is_gated = agent.card.algorithm in JOINT_ALGORITHMS
        self._is_fixed = agent.card.is_static or "actor.0.weight" in agent.tensors
        self._eta = (job.eta or 0.0) / UNIT if self._is_gated else 0.0
        self._rows, self._year = np.zeros((2, BATCH), int)
        self._wealth, self._mix = np.ones(BATCH), np.tile(self._static, (BATCH, 1))
        self._restart(np.ones(BATCH, bool))
        self._year = self._rng.integers(world.years, size=BATCH)
        features = self._features(self._year, self._wealth)
        self._actor = Narrow(features.shape[1], HIDDEN, HIDDEN, len(self._static))
        inputs = self._reader.with_mix(features, torch.tensor(self._mix)).shape[1]
        self._critics = nn.ModuleList(Narrow(inputs, HIDDEN, HIDDEN, 1) for _ in range(2))
        self._settled = copy.deepcopy(self._critics)

    def learn(self, updates: int, carry_on: Callable[[int], bool]) -> Agent:
        optimisers = [torch.optim.Adam(part.parameters(), 3e-3, fused=True) for part in (self._critics, self._actor)]
        schedules = [torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.01, updates) for optimiser in optimisers]
        for update in range(updates):
            features, loss = self._play_a_year(Exploration(update / updates, self._rng))
            descend(optimisers[0], loss)
            if update % POLICY_DELAY == 0:
                if not self._is_fixed:
                    descend(optimisers[1], self._actor_loss(features))
                with torch.no_grad():
                    torch._foreach_lerp_(list(self._settled.parameters()), list(self._critics.parameters()), TAU)
            for schedule in schedules[: 2 - self._is_fixed]:
                schedule.step()
            if update % 100 == 0 and not carry_on(update):
                break
        parts = {"controller": self._critics[0]} | ({} if self._is_fixed else {"actor": self._actor})
        tensors = {f"{part}.{name}": t.numpy() for part, net in parts.items() for name, t in net.state_dict().items()}
        return self._agent.amended(tensors, eta=UNIT * self._eta, steps=self._agent.card.steps + (update + 1) * BATCH)

    def _play_a_year(self, exploration: Exploration) -> tuple[Tensor, Tensor]:
        """Move every scenario on, and return this year's features and the critics' loss on both branches."""
        world, year, features = self._world, self._year, self._features(self._year, self._wealth)
        with torch.no_grad():
            proposal = self._propose(features).numpy()
        mixes = np.stack([self._default(self._mix), exploration.stirred(proposal)])
        wealth = world.grown(self._rows, year, self._wealth, mixes)
        inputs = self._reader.with_mix(features.repeat(2, 1), torch.tensor(mixes).flatten(0, 1))
        with torch.no_grad():
            after = torch.cat([self._features(year + 1, branch) for branch in wealth])
            future = self._values_ahead(after, np.concatenate(mixes)).unflatten(0, (2, -1))
            reached = torch.tensor(GOAL * (wealth >= world.goal.target), dtype=torch.float32)
            target = torch.where(torch.tensor(year + 1 == world.years), reached, future)
            risk = self._job.risk_penalty * exploration.caution * GOAL / world.years
            target -= risk * torch.tensor(self._deviation(mixes))
        values = torch.stack([critic(inputs)[:, 0].unflatten(0, (2, -1)) for critic in self._critics])
        errors = values - target
        loss = errors.square().mean() + GAP_WEIGHT * errors.diff(dim=1).square().mean()

        gain = values[0].detach().diff(dim=0)[0].numpy()
        taken = exploration.flipped(gain > self._eta).astype(int) if self._is_gated else np.ones(BATCH, int)
        self._wealth, self._mix, self._year = wealth[taken, np.arange(BATCH)], mixes[taken, np.arange(BATCH)], year + 1
        self._restart(self._year == world.years)
        return features, loss

    def _values_ahead(self, features: Tensor, standing: Floats) -> Tensor:
        """The critic chooses between staying and switching, and the settled copies say what that is worth."""
        inputs = self._reader.with_mix(features, self._propose(features))
        switches = torch.ones(len(features), dtype=torch.bool)
        if self._is_gated:
            kept = self._reader.with_mix(features, torch.tensor(self._default(standing)))
            gain = self._critics[0](inputs)[:, 0] - self._critics[0](kept)[:, 0]
            switches = gain > self._eta
            inputs = torch.where(switches[:, None], inputs, kept)
            if self._job.eta is None:
                stays = 1 - float(switches.float().mean())
                self._eta = max(self._eta, 1e-4) * (1 + 0.02 * (self._job.stay_share - stays))
        return torch.minimum(*(critic(inputs)[:, 0] for critic in self._settled)) - self._eta * switches

    def _actor_loss(self, features: Tensor) -> Tensor:
        """Scores move toward a better mix nearby. Through sparsemax itself, a dropped asset would never return."""
        raw = self._actor(features)
        mix = to_weights(raw.detach().tanh(), self._agent.card.shaping).requires_grad_()
        [slope] = torch.autograd.grad(self._critics[0](self._reader.with_mix(features, mix))[:, 0].sum(), mix)
        step = (sparsemax(mix + slope) - mix).detach()
        return (1e-4 * raw.square() - step * raw.tanh()).mean()

    def _propose(self, features: Tensor) -> Tensor:
        if self._agent.card.is_static:
            return torch.tensor(self._static).expand(len(features), -1)
        network = self._agent.proposer.networks[0] if self._is_fixed else self._actor
        return to_weights(network(features).tanh(), self._agent.card.shaping)

    def _default(self, standing: Floats) -> Floats:
        return np.broadcast_to(self._static, standing.shape) if self._agent.card.falls_back else standing

    def _deviation(self, mixes: Floats) -> Floats:
        return np.linalg.norm(mixes @ self._agent.tensors["market.root"], axis=-1) / 3

    def _features(self, year: np.ndarray, wealth: Floats) -> Tensor:
        return torch.from_numpy(self._reader.features(self._world.state(self._rows, year, wealth, self._mix)))

    def _restart(self, done: Mask) -> None:
        count, rng = int(done.sum()), self._rng
        self._rows[done], self._year[done], self._mix[done] = rng.choice(self._world.rows, count), 0, self._static
        self._wealth[done] = self._world.goal.wealth * np.exp(
            rng.normal(0, 0.5, count) * (rng.random(count) < RESTARTS)
        )


def descend(optimiser: torch.optim.Optimizer, loss: Tensor) -> None:
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
