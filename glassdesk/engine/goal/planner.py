"""An agent for a wealth goal: what it sees, and how its proposer and its controller read that.

A state has each asset's last return in percent; wealth, years left and inflation; and the standing mix.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from array_api_compat import array_namespace

from glassdesk.engine.agent import Agent
from glassdesk.engine.goal.scenarios import Source
from glassdesk.engine.network import Array, to_weights
from glassdesk.engine.perceptron import Perceptron
from glassdesk.engine.proposers import Proposal, Proposer
from glassdesk.engine.state import State
from glassdesk.records.agent import AgentCard
from glassdesk.records.arrays import Floats, Ints
from glassdesk.records.explanation import HOLDING
from glassdesk.records.goal import Goal

DRIFT, SPREAD = 0.03, 0.15
"""A middling yearly growth and deviation. They only scale the inputs."""
QUIET = 0.002
"""Per percent of last year's returns. At full size, networks learn the training scenarios' noise from them."""
STANDING = 6
"""The features of wealth and time come first."""


class Reader:
    """Turns states and mixes into network inputs, on NumPy or torch."""

    def __init__(self, card: AgentCard, tensors: Mapping[str, Floats]) -> None:
        assert card.goal
        self._goal, self._mean, self._root = card.goal, tensors["market.mean"], tensors["market.root"]

    def features(self, state: State) -> Array:
        xp, goal = array_namespace(state.market), self._goal
        wealth, left, inflation = state.market[:, 0], state.market[:, 1].clip(min=0.5), state.market[:, 2]
        annuity = (1 - xp.exp(-DRIFT * left)) / DRIFT
        # How far ahead it is if growth is middling, and the same against what luck can still do.
        lead = xp.log((wealth + max(goal.flow, 0) * annuity).clip(min=1e-9))
        lead = (lead - xp.log(goal.target * xp.exp(-DRIFT * left) - min(goal.flow, 0) * annuity)).clip(-4, 4)
        safety, spread = lead - DRIFT * left, SPREAD * xp.sqrt(left)
        standing = lead, xp.tanh(lead / spread / 2), xp.tanh(safety / spread), xp.tanh(4 * lead / spread)
        columns = [*standing, 2 * left / goal.years - 1, 2 / xp.sqrt(left) - 1, QUIET * inflation]
        return xp.astype(xp.hstack([xp.stack(columns, axis=1), QUIET * state.ticker[..., 0]]), xp.float32)

    def outlook(self, state: State, mix: Floats) -> Floats:
        """What a chance is reckoned from. Last year's returns are left out, as they would only be memorised."""
        inputs = self.with_mix(self.features(state), mix)
        return np.hstack([inputs[:, :STANDING], inputs[:, -3:-1]])

    def with_mix(self, features: Array, mix: Array) -> Array:
        """A mix matters to the goal by its mean and its deviation, and by how it leans toward last year's winners."""
        xp = array_namespace(features)
        mix = xp.astype(mix, xp.float32)
        deviation = xp.sqrt(((mix @ xp.asarray(self._root)) ** 2).sum(axis=1) + 1e-8)
        lean = (mix * features[:, STANDING + 1 :]).sum(axis=1)
        return xp.hstack([features, xp.stack([mix @ xp.asarray(self._mean), deviation - 1.5, lean], axis=1)])


def market_tensors(growth: Floats) -> dict[str, Floats]:
    """The assets' means and covariance on the training scenarios, brought near unit scale."""
    mean, covariance = growth.mean(axis=0, dtype=float), np.atleast_2d(np.cov(growth.T))
    root = np.linalg.cholesky(covariance + 1e-9 * np.eye(len(mean))) * 3 / np.sqrt(covariance.diagonal().max() + 1e-9)
    scaled = 3 * (mean - mean.mean()) / (np.ptp(mean) + 1e-9)
    return {"market.mean": scaled.astype(np.float32), "market.root": root.astype(np.float32)}


class MixProposer:
    account_players: tuple[str, ...] = (HOLDING,)
    blank: Floats | None = None

    def __init__(self, card: AgentCard, tensors: Mapping[str, Floats]) -> None:
        self.networks: tuple[Perceptron, ...] = (Perceptron.read(tensors, "actor"),)
        self.reader, self._card = Reader(card, tensors), card

    def state(
        self, ticker: Floats, market: Floats, shares: Floats, cash: Floats, close: Floats, value: Floats
    ) -> State:
        """Wealth is the one input that each account has its own value of."""
        return State(ticker, np.column_stack([value, market]), shares * close / value[:, None], 0 * cash)

    def columns(self, state: State, tickers: Sequence[str]) -> Ints:
        return np.arange(len(tickers))

    def output(self, state: State) -> Array:
        return 100 * self.propose(state).wanted

    def propose(self, state: State) -> Proposal:
        xp, card, features = array_namespace(state.holding), self._card, self.reader.features(state)
        static = 0 * state.holding + xp.asarray(np.array(card.mix))
        if card.is_static:
            return Proposal(state.holding, static, static, 0 * static, features)
        scores = xp.tanh(self.networks[0](features))
        wanted = to_weights(xp.astype(scores, xp.float64), card.shaping)
        return Proposal(state.holding, wanted, wanted, scores, features, static if card.falls_back else None)


@dataclass(frozen=True)
class Planner(Agent):
    """Its controller's values are points of the chance of reaching the goal."""

    @cached_property
    def proposer(self) -> Proposer:
        return MixProposer(self.card, self.tensors)

    @property
    def goal(self) -> Goal:
        assert self.card.goal
        return self.card.goal

    @property
    def source(self) -> Source:
        return Source.stored(self.card, self.tensors)

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.card, self.tensors)

    def choices(self, observation: Array, kept: Array, wanted: Array) -> Array:
        inputs = [self.reader.with_mix(observation, mix) for mix in (kept, wanted)]
        return array_namespace(observation).stack(inputs, axis=1)

    def chance(self, state: State, mix: Floats) -> Floats:
        """In percent, if it takes this mix now and goes on as usual."""
        odds = Perceptron.read(self.tensors, "chance")(self.reader.outlook(state, mix))[:, 0]
        return 50 + 50 * np.tanh(odds.astype(float) / 2)
