"""The two kinds of proposer: the shared network, which sets weights, and FinRL's flat one, which orders shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from array_api_compat import array_namespace

from glassdesk.engine.network import AVAILABLE, Array, act, allocate
from glassdesk.engine.perceptron import Perceptron
from glassdesk.engine.state import Scaler, State, hold
from glassdesk.records.agent import AgentCard, FlatDesign, Shaping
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
    default: Floats | None = None
    """What staying moves to, where it does not simply keep the holdings."""

    @property
    def kept(self) -> Floats:
        return self.held if self.default is None else self.default

    @property
    def staying(self) -> Floats:
        """What to send if it is not adopted."""
        return np.where(np.isnan(self.instruction), np.nan, np.nan if self.default is None else self.default)


class Proposer(Protocol):
    account_players: tuple[str, ...]
    """What a ticker's own holding, and the cash if it is an input, are called."""
    networks: tuple[Perceptron, ...]
    blank: Floats | None
    """(N, F) features that look the same as a masked ticker's, if any do."""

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
    blank: Floats | None = None

    def __init__(self, card: AgentCard, tensors: Mapping[str, Floats], scaler: Scaler, device: str) -> None:
        where = None if device == "cpu" else device
        self.networks = tuple(Perceptron.read(tensors, f"actor.{part}", where) for part in ("score", "exposure"))
        self._card, self._scaler = card, scaler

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
        xp, card, available = array_namespace(observation), self._card, observation[..., AVAILABLE]
        static = _static_mix(state, available) if card.mix else None
        if static is not None and card.is_static:
            wanted, scores = static, 0 * static
        else:
            action = act(self.networks[0], self.networks[1], observation, state.market.shape[1])
            wanted, scores = around_masked(action, available, state.holding, card.shaping), action[:, :-1]
        instruction = xp.where(state.available, wanted, np.nan)
        return Proposal(state.holding, wanted, instruction, scores, observation, static if card.falls_back else None)


def _static_mix(state: State, available: Array) -> Array:
    """From the last ticker feature, over what can be traded. With none of its tickers, it is equal weight."""
    xp, stuck = array_namespace(available), state.holding * (1 - available)
    mix = xp.astype(xp.nan_to_num(state.ticker[..., -1]), xp.float64)
    mix = xp.where(mix.sum(axis=1, keepdims=True) > 0, mix, available)
    return mix / mix.sum(axis=1, keepdims=True).clip(min=1e-12) * (1 - stuck.sum(axis=1, keepdims=True)) + stuck


def around_masked(action: Array, available: Array, held: Array, shaping: Shaping) -> Array:
    """Weights that leave masked holdings as they are and share out the rest."""
    xp, stuck = array_namespace(action), held * (1 - available)
    return allocate(xp.astype(action, xp.float64), available, shaping) * (1 - stuck.sum(axis=1, keepdims=True)) + stuck


class FlatProposer:
    """Its first ticker feature is the close."""

    account_players: tuple[str, ...] = (SHARES_HELD, CASH)

    def __init__(
        self, card: AgentCard, design: FlatDesign, tensors: Mapping[str, Floats], scaler: Scaler, device: str
    ) -> None:
        self.networks: tuple[Perceptron, ...] = (Perceptron.read(tensors, "actor", device, design.activation),)
        self._card, self._design, self._tensors, self._scaler = card, design, tensors, scaler
        centre = tensors["inputs.centre"][1:].reshape(-1, len(card.tickers))
        self.blank: Floats | None = np.nan_to_num(np.delete(centre, 1, axis=0).T).astype(np.float32)

    def state(
        self, ticker: Floats, market: Floats, shares: Floats, cash: Floats, close: Floats, value: Floats
    ) -> State:
        return State(ticker, market, shares.copy(), cash.copy())

    def columns(self, state: State, tickers: Sequence[str]) -> Ints:
        return np.array([tickers.index(ticker) for ticker in self._card.tickers])

    def output(self, state: State) -> Array:
        xp = array_namespace(state.cash)
        return xp.astype(self.actions(state) * self._design.hmax, xp.float64)

    def actions(self, state: State) -> Array:
        """Float32, as `model.predict` gives them."""
        actions = self.squashed(self.networks[0].on_torch(flat_inputs(state, self._tensors)))
        return actions.numpy(force=True) if isinstance(state.cash, np.ndarray) else actions.to(state.cash.device)

    def squashed(self, raw: Array) -> Array:
        # Stable-Baselines3 rescales to the action space even when that is −1 to 1, and the rounding moves shares.
        return raw.clip(-1, 1) if self._design.squashing == "clip" else -1 + 0.5 * (raw.tanh() + 1) * 2

    def propose(self, state: State) -> Proposal:
        xp, actions = array_namespace(state.cash), self.actions(state)
        close, cash, shares = (
            xp.astype(xp.nan_to_num(part), xp.float64) for part in (state.ticker[..., 0], state.cash, state.holding)
        )
        order = share_orders(_constant(actions), self._design.hmax) * _constant(state.available)
        value = (cash + (shares * close).sum(axis=1))[:, None].clip(min=1e-9)
        held, after = shares * close / value, shares + xp.asarray(_fillable(cash, shares, close, order))
        observation = hold(self._scaler.scale(state.ticker, state.market), held)
        return Proposal(held, after * close / value, order, actions, observation)


def _constant(values: Array) -> Any:
    """A tensor's values without their gradient: an order in whole shares has none."""
    return values if isinstance(values, np.ndarray) else values.numpy(force=True)


def _fillable(cash: Array, shares: Array, close: Array, order: Floats) -> Floats:
    """The part of each order that cash and holdings allow, before fees."""
    from glassdesk.engine.fills import fill_orders  # numba is slow to import, and only flat agents need it.

    cash, shares, close, order = (np.array(_constant(part), order="C") for part in (cash, shares, close, order))
    return fill_orders(cash, shares, close, order, np.zeros(order.shape, np.int8), 0.0, 0.0, False)[0]


def share_orders(actions: Floats, hmax: int) -> Floats:
    """Truncated toward zero in the actions' own precision, as in FinRL."""
    return np.nan_to_num(np.trunc(actions * hmax)).astype(float)


def flat_order(state: State) -> Array:
    """FinRL's order: cash, every close, every share count, then each indicator for every ticker."""
    indicators = state.ticker[..., 1:].swapaxes(1, 2).reshape(len(state.cash), -1)
    return array_namespace(state.cash).hstack([state.cash[:, None], state.ticker[..., 0], state.holding, indicators])


def flat_inputs(state: State, tensors: Mapping[str, Floats]) -> Array:
    """The vector as the network was trained to see it. A masked ticker's features are zero."""
    xp, limit = array_namespace(state.cash), float(tensors["inputs.limit"][0])
    centre, spread = (xp.asarray(tensors[f"inputs.{name}"]) for name in ("centre", "spread"))
    scaled = (xp.astype(flat_order(state), xp.float32) - centre) / spread
    return xp.nan_to_num(xp.astype(scaled.clip(-limit, limit), xp.float32))


def input_scaling(centre: Floats, spread: Floats, limit: float = np.inf) -> dict[str, Floats]:
    return {
        "inputs.centre": centre.astype(float),
        "inputs.spread": spread.astype(float),
        "inputs.limit": np.array([limit]),
    }
