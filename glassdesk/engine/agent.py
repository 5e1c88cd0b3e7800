"""A trained agent: a proposer, its controller, and the days it thinks of as typical."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from array_api_compat import array_namespace

from glassdesk.engine.controller import Controller, Fees, describe_choices
from glassdesk.engine.devices import pick_device
from glassdesk.engine.network import Array
from glassdesk.engine.perceptron import Perceptron
from glassdesk.engine.proposers import FlatProposer, Proposal, Proposer, SharedProposer
from glassdesk.engine.state import Scaler, State
from glassdesk.records.agent import AgentCard
from glassdesk.records.arrays import Floats

SMALL_JOB = 2e8
"""Multiplications. A CPU does this many in milliseconds, so finding out whether a GPU is faster cannot pay."""


@dataclass(frozen=True)
class Verdict:
    """A proposal and the parts of the preference, (B,) each, in basis points."""

    proposal: Proposal
    gain: Floats
    cost: Floats

    def preference(self, eta: Floats | float) -> Floats:
        return self.cost + eta - self.gain


@dataclass(frozen=True)
class Agent:
    card: AgentCard
    tensors: Mapping[str, Floats]
    """Everything learned, by name, as it is stored."""
    device: str = "cpu"

    def amended(self, tensors: Mapping[str, Floats] | None = None, **card: Any) -> "Agent":
        return type(self)(replace(self.card, **card), {**self.tensors, **(tensors or {})}, self.device)

    def placed(self, setting: str, states: int) -> "Agent":
        """On the device that suits batches of this many states."""
        if self.card.goal or self.card.is_static:
            return self
        network = self.proposer.networks[0]
        rows = states * (1 if self.card.flat else len(self.card.tickers))
        if setting == "auto" and rows * network.size < SMALL_JOB:
            return self
        sample = np.zeros((rows, network.layers[0][0].shape[1]), np.float32)
        return replace(self, device=pick_device(setting, lambda device: replace(network, device=device)(sample)))

    @cached_property
    def scaler(self) -> Scaler:
        return Scaler(self.tensors["scaler.mean"], self.tensors["scaler.deviation"])

    @cached_property
    def proposer(self) -> Proposer:
        if self.card.flat:
            return FlatProposer(self.card, self.card.flat, self.tensors, self.scaler, self.device)
        return SharedProposer(self.card, self.tensors, self.scaler, self.device)

    @cached_property
    def controller(self) -> Controller:
        return Controller(Perceptron.read(self.tensors, "controller"))

    @cached_property
    def background(self) -> State:
        """States from the agent's own run over its training days."""
        return self._states("background")

    @cached_property
    def history(self) -> State:
        """Many more such states, earliest first. Agents stored in format 1 have only the background."""
        return self._states("history") if "history.cash" in self.tensors else self.background

    def _states(self, prefix: str) -> State:
        return State(*(self.tensors[f"{prefix}.{field.name}"] for field in fields(State)))

    def at_checkpoint(self, stage: int) -> "Agent":
        prefix = f"checkpoint.{stage}."
        return self.amended({n.removeprefix(prefix): v for n, v in self.tensors.items() if n.startswith(prefix)})

    def choices(self, observation: Array, kept: Array, wanted: Array) -> Array:
        """What the controller reads of staying and of switching."""
        return describe_choices(observation, len(self.card.market_features), kept, wanted)

    def judge(self, state: State, fees: Fees) -> Verdict:
        """A switch that would change nothing gains nothing, so it can never beat staying."""
        proposal = self.proposer.propose(state)
        held, kept = proposal.held, proposal.held
        reachable, cost = fees.reachable(held, proposal.wanted), 0
        if proposal.default is not None:
            kept = fees.reachable(held, proposal.default)
            cost = fees.to_move(held, kept)
        gain = self.controller.gain(self.choices(proposal.observation, kept, reachable))
        gain = array_namespace(gain).where((reachable == kept).all(axis=1), 0.0, gain)
        return Verdict(proposal, gain, fees.to_move(held, reachable) - cost)
