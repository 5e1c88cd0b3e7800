"""The shared network's arithmetic, written once for NumPy and torch.

Training and gradient methods run it on torch tensors. Everything else runs it on NumPy arrays, and starts sooner.
"""

from collections.abc import Callable
from typing import Any

from array_api_compat import array_namespace, device

from glassdesk.records.agent import Shaping

Array = Any
"""A NumPy array or a torch tensor."""
Network = Callable[[Array], Array]

# An observation is (B, N, columns): a ticker's own features, the market's, then these two.
HOLDING, AVAILABLE = -2, -1
HOLDING_UNIT = 3.0
"""Equal weights per unit of the holding input. At 1, agents learn to copy their holdings before the signal."""


def act(score: Network, exposure: Network, observation: Array, market_size: int) -> Array:
    """(B, N + 1) actions from −1 to 1: a score for each ticker, then the exposure."""
    xp = array_namespace(observation)
    scores = score(observation[..., :AVAILABLE])[..., 0] * observation[..., AVAILABLE]
    return xp.tanh(xp.concat([scores, exposure(observation[:, 0, HOLDING - market_size : HOLDING])], axis=1))


def allocate(action: Array, available: Array, shaping: Shaping) -> Array:
    """(B, N) weights for an action. An action of zeros is fully invested at equal weight."""
    xp = array_namespace(action)
    count = available.sum(-1)[:, None].clip(min=1)
    # Either way, a small score moves its weight by about twice that share of an equal weight.
    scores = 2 * action[:, :-1] / (count if shaping.function == "sparsemax" else 1)
    mix = to_weights(scores + 50 * max(shaping.temperature, 1) * (available - 1), shaping) * available
    # Steeper than 1, so that all cash is within the reach of a tanh.
    return mix * xp.clip(1 + 1.25 * action[:, -1:], 0, 1)


def to_weights(scores: Array, shaping: Shaping) -> Array:
    xp, scores = array_namespace(scores), scores / shaping.temperature
    if shaping.function == "sparsemax":
        return sparsemax(scores)
    powers = xp.exp(scores - xp.max(scores, axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def sparsemax(scores: Array) -> Array:
    """The nearest weights that sum to one (Martins and Astudillo, 2016), along the last axis."""
    xp = array_namespace(scores)
    ranked = -xp.sort(-scores, axis=-1, stable=False)
    rank = xp.arange(1, scores.shape[-1] + 1, dtype=scores.dtype, device=device(scores))
    threshold = xp.max((ranked.cumsum(-1) - 1) / rank, axis=-1, keepdims=True)
    return (scores - threshold).clip(min=0)
