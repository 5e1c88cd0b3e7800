"""The shared network as Stable-Baselines3 policies."""

from itertools import pairwise
from typing import Any

import torch
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from stable_baselines3.td3.policies import TD3Policy
from torch import Tensor, nn

from glassdesk.engine.network import AVAILABLE, HOLDING, HOLDING_UNIT, act, allocate
from glassdesk.records.agent import Shaping

SATURATION_PENALTY = 0.01


class Narrow(nn.Sequential):
    """A ReLU perceptron that keeps the long axis last, as `Perceptron` does. It starts out near zero."""

    def __init__(self, *sizes: int) -> None:
        super().__init__(*(nn.Linear(inputs, outputs) for inputs, outputs in pairwise(sizes)))
        with torch.no_grad():
            for parameter in self[-1].parameters():
                parameter.mul_(0.05)

    def forward(self, inputs: Tensor) -> Tensor:
        values = inputs.reshape(-1, inputs.shape[-1]).T
        layer: Any
        for position, layer in enumerate(self):
            values = torch.addmm(layer.bias[:, None], layer.weight, values.relu_() if position else values)
        return values.T.reshape(*inputs.shape[:-1], -1)


class Part(nn.Module):
    def set_training_mode(self, mode: bool) -> None:
        """Stable-Baselines3 calls this often. Nothing here behaves differently in training."""


class Actor(Part):
    def __init__(self, columns: int, market_size: int, hidden: int) -> None:
        super().__init__()
        self.market_size = market_size
        self.score = Narrow(columns - 1, hidden, 1)
        self.exposure = Narrow(market_size, 8, 1)

    def forward(self, observation: Tensor) -> Tensor:
        return act(self.score, self.exposure, observation, self.market_size)


class Critic(Part):
    """Q as an average over tickers of three learned terms: a level, a worth per weight, a cost per trade.

    A plain perceptron has to discover from one noisy number a day that weights multiply returns.
    """

    def __init__(self, columns: int, hidden: int, count: int, shaping: Shaping) -> None:
        super().__init__()
        self.shaping = shaping
        self.heads = nn.ModuleList(Narrow(columns - 1, hidden, 3) for _ in range(count))

    def forward(self, observation: Tensor, action: Tensor, count: int | None = None) -> tuple[Tensor, ...]:
        available = observation[..., AVAILABLE]
        tickers = available.sum(1, keepdim=True).clamp(min=1)
        tilt = allocate(action, available, self.shaping) * tickers - 1
        terms = torch.stack([torch.ones_like(tilt), tilt, (tilt - HOLDING_UNIT * observation[..., HOLDING]).abs()])
        terms = terms * (available / tickers)
        inputs = observation[..., :AVAILABLE]
        heads = list(self.heads)[:count]
        return tuple((head(inputs).permute(2, 0, 1) * terms).sum((0, 2))[:, None] for head in heads)

    def q1_forward(self, observation: Tensor, action: Tensor) -> Tensor:
        """What the actor maximises. Without the penalty most of its scores end up at ±1."""
        score = torch.atanh(action.clamp(-0.999999, 0.999999))
        penalty = score[:, :-1].square().mean(1) + score[:, -1].square()
        return self(observation, action, 1)[0] - SATURATION_PENALTY * penalty[:, None]


class _Trunk(Part):
    """What `ActorCriticPolicy` calls its MLP extractor. Here it gives the action means themselves."""

    def __init__(self, shape: tuple[int, ...], market_size: int, hidden: int) -> None:
        super().__init__()
        self.actor = Actor(shape[1], market_size, hidden)
        self.value = Narrow(2 * shape[1], 16, 1)
        self.shape, self.latent_dim_pi, self.latent_dim_vf = shape, shape[0] + 1, 1

    def forward(self, flat: Tensor) -> tuple[Tensor, Tensor]:
        return self.forward_actor(flat), self.forward_critic(flat)

    def forward_actor(self, flat: Tensor) -> Tensor:
        return self.actor(flat.view(-1, *self.shape))

    def forward_critic(self, flat: Tensor) -> Tensor:
        """The value of a state, from the average ticker and from how the holdings lean."""
        observation = flat.view(-1, *self.shape)
        pooling = observation[..., HOLDING:].transpose(1, 2) / self.shape[0]
        return self.value((pooling @ observation).flatten(1))


class OnPolicy(ActorCriticPolicy):
    """For A2C and PPO."""

    def __init__(self, *arguments: Any, market_size: int, hidden: int, **options: Any) -> None:
        self._sizes = market_size, hidden
        super().__init__(*arguments, **options)

    @property
    def actor(self) -> Actor:
        return self.mlp_extractor.actor  # type: ignore[return-value]

    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor = _Trunk(self.observation_space.shape, *self._sizes)  # type: ignore[assignment,arg-type]

    def _build(self, lr_schedule: Schedule) -> None:
        self._build_mlp_extractor()
        self.action_net = self.value_net = nn.Identity()  # type: ignore[assignment]
        # A fixed spread: one learned for each position would tell the tickers apart.
        self.register_buffer("log_std", torch.full(self.action_space.shape or (), self.log_std_init))
        self.optimizer = self.optimizer_class(self.parameters(), lr=lr_schedule(1), **self.optimizer_kwargs)  # type: ignore[call-arg]


class OffPolicy(TD3Policy):
    """For DDPG and TD3."""

    def __init__(self, *arguments: Any, market_size: int, hidden: int, shaping: Shaping, **options: Any) -> None:
        self._sizes, self._shaping = (market_size, hidden), shaping
        super().__init__(*arguments, **options)

    def make_actor(self, features_extractor: Any = None) -> Any:
        return Actor(self._columns, *self._sizes)

    def make_critic(self, features_extractor: Any = None) -> Any:
        return Critic(self._columns, self._sizes[1], self.critic_kwargs["n_critics"], self._shaping)  # type: ignore[arg-type]

    @property
    def _columns(self) -> int:
        return (self.observation_space.shape or ())[-1]
