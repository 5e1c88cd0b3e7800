"""The stay-or-switch controller (Lek, 2023).

One value U(state, allocation) gives both choices: Q(stay) = U(holdings) and Q(switch) = U(proposal) − cost − η.
"""

from dataclasses import dataclass

import numpy as np
from array_api_compat import array_namespace

from glassdesk.engine.network import AVAILABLE, HOLDING, Array
from glassdesk.engine.perceptron import Perceptron
from glassdesk.engine.state import CLIP
from glassdesk.records.arrays import Floats
from glassdesk.records.orders import Terms

GAMMA = 0.9
"""The discount for each later day."""
UNIT = 10.0
"""Basis points per unit of the network's output."""
EXPOSURE_GAP, DISTANCE = -3, -2
"""Positions in a choice's summary."""


@dataclass(frozen=True)
class Fees:
    """What trading costs, in basis points of the account, and the least that can be traded."""

    per_turnover: float
    per_order: Floats | float = 0.0
    lot: Floats | float = 0.0
    """(B, N) one share as a share of the account, where shares are whole."""

    @classmethod
    def of(cls, terms: Terms, value: Floats, close: Floats) -> "Fees":
        lot = 0.0 if terms.fractional else close / value[:, None]
        return cls(terms.fee_bp, 10_000 * terms.fee_per_order / value, lot)

    def reachable(self, held: Array, wanted: Array) -> Array:
        """The proposal without the changes that would round to nothing."""
        xp = array_namespace(held)
        change, lot = wanted - held, xp.asarray(np.maximum(self.lot, 1e-6))
        return xp.where((change >= 0.99 * lot) | (change <= -0.5 * lot), wanted, held)

    def to_move(self, held: Array, wanted: Array) -> Array:
        change, per_order = abs(wanted - held), array_namespace(held).asarray(self.per_order)
        return self.per_turnover * change.sum(axis=1) + per_order * (change > 0).sum(axis=1)


@dataclass(frozen=True)
class Controller:
    value: Perceptron

    def gain(self, choices: Array) -> Array:
        """How many basis points the proposal is worth over the holdings, for `describe_choices`."""
        xp = array_namespace(choices)
        stay, switch = xp.astype(self.value(choices)[..., 0].T, xp.float64)
        return UNIT * (switch - stay)


def describe_choices(observation: Array, market_size: int, held: Array, wanted: Array) -> Array:
    """(B, 2, inputs): the holdings, then the proposal, each by how it differs from the proposal.

    The summary has the same size for any number of tickers. Its factors bring each part near unit scale.
    """
    xp = array_namespace(observation)
    own = observation[..., : HOLDING - market_size]
    market = observation[:, 0, HOLDING - market_size : HOLDING]
    available = observation[..., AVAILABLE]
    count = available.sum(axis=1, keepdims=True).clip(min=1)
    gap = xp.astype(held - wanted, xp.float32) * available
    exposure = gap.sum(axis=1, keepdims=True)
    lean = gap - available * (exposure / count)
    differences = xp.hstack(
        [
            4 * xp.einsum("bn,bnf->bf", lean, own),
            2 * exposure,
            2 * abs(lean).sum(axis=1, keepdims=True),
            (count * (lean**2).sum(axis=1, keepdims=True)).clip(max=CLIP),
        ]
    )
    return xp.stack([xp.hstack([market, differences]), xp.hstack([market, xp.zeros_like(differences)])], axis=1)
