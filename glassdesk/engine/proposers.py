"""The two kinds of proposer: the shared network, which sets weights, and FinRL's flat one, which orders shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from glassdesk.engine.network import AVAILABLE, act, allocate
from glassdesk.engine.perceptron import Perceptron
from glassdesk.engine.state import Scaler, State, hold
from glassdesk.records.agent import AgentCard, FlatDesign
from glassdesk.records.arrays import Floats, Ints
from glassdesk.records.explanation import CASH, HOLDING, SHARES_HELD


@dataclass(frozen=True)
class Proposal:
    """(B, N) each, except for the observation, which is what the controller reads."""

    held: Floats
    wanted: Floats
    """Both are shares of the account's value."""
    instruction: Floats
    """What to send if it is adopted: target weights, or share counts. NaN leaves a ticker alone."""
    scores: Floats
    """The network's outputs, from −1 to 1."""
    observation: Floats


class Proposer(Protocol):
    account_players: tuple[str, ...]
    """What a ticker's own holding, and the cash if it is an input, are called."""
    networks: tuple[Perceptron, ...]

    def state(
        self, ticker: Floats, market: Floats, shares: Floats, cash: Floats, close: Floats, value: Floats
    ) -> State:
        """A state in this proposer's own terms."""

    def columns(self, state: State, tickers: Sequence[str]) -> Ints:
        """The tickers that it works on, in its order."""

    def output(self, state: State) -> Floats:
        """(B, N) what gets explained: weights in percent, or orders in shares before rounding."""

    def propose(self, state: State) -> Proposal: ...


class SharedProposer:
    account_players: tuple[str, ...] = (HOLDING,)

    def __init__(self, tensors: Mapping[str, Floats], scaler: Scaler, device: str) -> None:
        where = None if device == "cpu" else device
        self.networks = tuple(Perceptron.read(tensors, f"actor.{part}", where) for part in ("score", "exposure"))
        self._scaler = scaler

    def state(
        self, ticker: Floats, market: Floats, shares: Floats, cash: Floats, close: Floats, value: Floats
    ) -> State:
        return State(ticker, market, shares * close / value[:, None], cash / value)

    def columns(self, state: State, tickers: Sequence[str]) -> Ints:
        """Leaving out what is neither available nor held keeps a later listing from changing any rounding."""
        live = (state.available | (state.holding > 0)).any(axis=0)
        return np.flatnonzero(live) if live.any() else np.zeros(1, int)

    def output(self, state: State) -> Floats:
        return 100 * self.propose(state).wanted

    def propose(self, state: State) -> Proposal:
        observation = hold(self._scaler.scale(state.ticker, state.market), state.holding)
        score, exposure = self.networks
        action = act(score, exposure, observation, state.market.shape[1])
        wanted = around_masked(action, observation[..., AVAILABLE], state.holding)
        return Proposal(state.holding, wanted, np.where(state.available, wanted, np.nan), action[:, :-1], observation)


def around_masked(action: Floats, available: Floats, held: Floats) -> Floats:
    """Weights that leave masked holdings as they are and share out the rest."""
    stuck = held * (1 - available)
    return allocate(action.astype(float), available) * (1 - stuck.sum(axis=1, keepdims=True)) + stuck


class FlatProposer:
    """Its first ticker feature is the close."""

    account_players: tuple[str, ...] = (SHARES_HELD, CASH)

    def __init__(
        self, card: AgentCard, design: FlatDesign, tensors: Mapping[str, Floats], scaler: Scaler, device: str
    ) -> None:
        self.networks: tuple[Perceptron, ...] = (Perceptron.read(tensors, "actor", device, design.activation),)
        self._card, self._design, self._tensors, self._scaler = card, design, tensors, scaler

    def state(
        self, ticker: Floats, market: Floats, shares: Floats, cash: Floats, close: Floats, value: Floats
    ) -> State:
        return State(ticker, market, shares.copy(), cash.copy())

    def columns(self, state: State, tickers: Sequence[str]) -> Ints:
        return np.array([tickers.index(ticker) for ticker in self._card.tickers])

    def output(self, state: State) -> Floats:
        return (self.actions(state) * self._design.hmax).astype(float)

    def actions(self, state: State) -> Floats:
        """Float32, as `model.predict` gives them."""
        raw = self.networks[0].on_torch(flat_inputs(state, self._tensors))
        if self._design.squashing == "clip":
            return raw.numpy(force=True).clip(-1, 1)
        # Stable-Baselines3 rescales to the action space even when that is −1 to 1, and the rounding moves shares.
        return -1 + 0.5 * (raw.tanh().numpy(force=True) + 1) * 2

    def propose(self, state: State) -> Proposal:
        from glassdesk.engine.fills import fill_orders  # numba is slow to import, and only this kind needs it.

        actions, close = self.actions(state), np.nan_to_num(state.ticker[..., 0]).astype(float, order="C")
        order = share_orders(actions, self._design.hmax) * state.available
        cash, shares = state.cash.astype(float), state.holding.astype(float, order="C")
        value = (cash + (shares * close).sum(axis=1))[:, None].clip(min=1e-9)
        held = shares * close / value
        fill_orders(cash, shares, close, np.ascontiguousarray(order), np.zeros(order.shape, np.int8), 0.0, 0.0, False)
        observation = hold(self._scaler.scale(state.ticker, state.market), held)
        return Proposal(held, shares * close / value, order, actions, observation)


def share_orders(actions: Floats, hmax: int) -> Floats:
    """Truncated toward zero in the actions' own precision, as in FinRL."""
    return np.nan_to_num(np.trunc(actions * hmax)).astype(float)


def flat_vector(state: State) -> Floats:
    """FinRL's order: cash, every close, every share count, then each indicator for every ticker."""
    indicators = state.ticker[..., 1:].swapaxes(1, 2).reshape(len(state.cash), -1)
    return np.hstack([state.cash[:, None], state.ticker[..., 0], state.holding, indicators], dtype=np.float32)


def flat_inputs(state: State, tensors: Mapping[str, Floats]) -> Floats:
    """The vector as the network was trained to see it. A masked ticker's features are zero."""
    limit = tensors["inputs.limit"][0]
    scaled = ((flat_vector(state) - tensors["inputs.centre"]) / tensors["inputs.spread"]).clip(-limit, limit)
    return np.nan_to_num(scaled.astype(np.float32), copy=False)


def input_scaling(centre: Floats, spread: Floats, limit: float = np.inf) -> dict[str, Floats]:
    return {
        "inputs.centre": centre.astype(float),
        "inputs.spread": spread.astype(float),
        "inputs.limit": np.array([limit]),
    }
