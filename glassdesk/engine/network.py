"""The shared network's arithmetic, written once for NumPy and torch.

Training runs it on torch tensors. Backtests and explanations run it on NumPy arrays, and so start without torch.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from array_api_compat import array_namespace, device

from glassdesk.records.arrays import Floats

Array = Any
"""A NumPy array or a torch tensor."""
Network = Callable[[Array], Array]

# An observation is (B, N, columns): a ticker's own features, the market's, then these two.
HOLDING, AVAILABLE = -2, -1


@dataclass(frozen=True)
class Perceptron:
    """A trained multi-layer perceptron, as torch's (outputs, inputs) weights and their biases."""

    layers: tuple[tuple[Floats, Floats], ...]

    @classmethod
    def read(cls, tensors: Mapping[str, Floats], prefix: str) -> "Perceptron":
        """From a `Sequential`'s entries in a state dictionary."""
        names = [name for name in tensors if name.startswith(f"{prefix}.") and name.endswith(".weight")]
        positions = sorted(int(name.split(".")[-2]) for name in names)
        return cls(tuple((tensors[f"{prefix}.{p}.weight"], tensors[f"{prefix}.{p}.bias"]) for p in positions))

    def __call__(self, inputs: Floats) -> Floats:
        # With the long axis last, narrow layers run several times faster.
        values = inputs.reshape(-1, inputs.shape[-1]).T
        for position, (weight, bias) in enumerate(self.layers):
            if position:
                np.maximum(values, 0, out=values)
            values = weight @ values
            values += bias[:, None]
        return values.T.reshape(*inputs.shape[:-1], -1)


def act(score: Network, exposure: Network, observation: Array, market_size: int) -> Array:
    """(B, N + 1) actions from −1 to 1: a score for each ticker, then the exposure."""
    xp = array_namespace(observation)
    scores = score(observation[..., :AVAILABLE])[..., 0] * observation[..., AVAILABLE]
    return xp.tanh(xp.concat([scores, exposure(observation[:, 0, HOLDING - market_size : HOLDING])], axis=1))


def allocate(action: Array, available: Array) -> Array:
    """(B, N) weights for an action. An action of zeros is fully invested at equal weight."""
    xp = array_namespace(action)
    count = available.sum(-1)[:, None].clip(min=1)
    mix = sparsemax(2 * action[:, :-1] / count + 10 * (available - 1)) * available
    # Steeper than 1, so that all cash is within the reach of a tanh.
    return mix * xp.clip(1 + 1.25 * action[:, -1:], 0, 1)


def sparsemax(scores: Array) -> Array:
    """The nearest weights that sum to one (Martins and Astudillo, 2016), along the last axis."""
    xp = array_namespace(scores)
    ranked = -xp.sort(-scores, axis=-1, stable=False)
    rank = xp.arange(1, scores.shape[-1] + 1, dtype=scores.dtype, device=device(scores))
    threshold = xp.max((ranked.cumsum(-1) - 1) / rank, axis=-1, keepdims=True)
    return (scores - threshold).clip(min=0)
