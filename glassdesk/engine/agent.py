"""A trained agent: a proposer, its controller, and the days it thinks of as typical."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from glassdesk.engine.controller import Controller, Fees, describe_choices
from glassdesk.engine.network import AVAILABLE, Perceptron, act, allocate
from glassdesk.engine.state import Scaler, State, hold
from glassdesk.records.agent import AgentCard
from glassdesk.records.arrays import Floats


@dataclass(frozen=True)
class Proposal:
    """(B, N) shares of the account's value, and the observation that they came from."""

    held: Floats
    wanted: Floats
    observation: Floats


@dataclass(frozen=True)
class Verdict:
    """A proposal and the parts of the preference, (B,) each, in basis points."""

    wanted: Floats
    gain: Floats
    cost: Floats

    def preference(self, eta: Floats | float) -> Floats:
        return self.cost + eta - self.gain


@dataclass(frozen=True)
class Agent:
    card: AgentCard
    tensors: Mapping[str, Floats]
    """Everything learned, by name, as it is stored."""

    @cached_property
    def scaler(self) -> Scaler:
        return Scaler(self.tensors["scaler.mean"], self.tensors["scaler.deviation"])

    @cached_property
    def controller(self) -> Controller:
        return Controller(Perceptron.read(self.tensors, "controller"))

    @cached_property
    def background(self) -> State:
        """States from the agent's own run over its training days."""
        return State(*(self.tensors[f"background.{field.name}"] for field in fields(State)))

    @cached_property
    def _actor(self) -> tuple[Perceptron, Perceptron]:
        return Perceptron.read(self.tensors, "actor.score"), Perceptron.read(self.tensors, "actor.exposure")

    def propose(self, state: State) -> Proposal:
        observation = hold(self.scaler.scale(state.ticker, state.market), state.holding)
        available = observation[..., AVAILABLE]
        action = act(*self._actor, observation, state.market.shape[1])
        return Proposal(state.holding, around_masked(action, available, state.holding), observation)

    def choices(self, proposal: Proposal) -> Floats:
        return describe_choices(proposal.observation, len(self.card.market_features), proposal.held, proposal.wanted)

    def judge(self, state: State, fees: Fees) -> Verdict:
        proposal = self.propose(state)
        gain = self.controller.gain(self.choices(proposal))
        return Verdict(proposal.wanted, gain, fees.to_move(proposal.held, proposal.wanted))


def around_masked(action: Floats, available: Floats, held: Floats) -> Floats:
    """Weights that leave masked holdings as they are and share out the rest."""
    stuck = held * (1 - available)
    return allocate(action.astype(float), available) * (1 - stuck.sum(axis=1, keepdims=True)) + stuck


def state_of(ticker: Floats, market: Floats, shares: Floats, close: Floats, value: Floats) -> State:
    return State(ticker, market, shares * close / value[:, None])


def live_columns(state: State) -> np.ndarray:
    """The tickers that matter today. Leaving out the others keeps a later listing from changing any rounding."""
    return np.flatnonzero((state.available | (state.holding > 0)).any(axis=0))
