"""The stay-or-switch controller (Lek, 2023).

One value U(state, allocation) gives both choices: Q(stay) = U(holdings) and Q(switch) = U(proposal) − cost − η.
"""

from dataclasses import dataclass

import numpy as np

from glassdesk.engine.network import AVAILABLE, HOLDING
from glassdesk.engine.perceptron import Perceptron
from glassdesk.engine.state import CLIP
from glassdesk.records.arrays import Floats
from glassdesk.records.orders import Terms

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

    def reachable(self, held: Floats, wanted: Floats) -> Floats:
        """The proposal without the changes that would round to nothing."""
        change, lot = wanted - held, np.maximum(self.lot, 1e-6)
        return np.where((change >= 0.99 * lot) | (change <= -0.5 * lot), wanted, held)

    def to_move(self, held: Floats, wanted: Floats) -> Floats:
        change = np.abs(wanted - held)
        return self.per_turnover * change.sum(axis=1) + self.per_order * (change > 0).sum(axis=1)


@dataclass(frozen=True)
class Controller:
    value: Perceptron

    def gain(self, choices: Floats) -> Floats:
        """How many basis points the proposal is worth over the holdings, for `describe_choices`."""
        stay, switch = self.value(choices)[..., 0].T
        return UNIT * (switch.astype(float) - stay)


def describe_choices(observation: Floats, market_size: int, held: Floats, wanted: Floats) -> Floats:
    """(B, 2, inputs): the holdings, then the proposal, each by how it differs from the proposal.

    The summary has the same size for any number of tickers. Its factors bring each part near unit scale.
    """
    own = observation[..., : HOLDING - market_size]
    market = observation[:, 0, HOLDING - market_size : HOLDING]
    available = observation[..., AVAILABLE]
    count = np.maximum(available.sum(axis=1, keepdims=True), 1)
    gap = (held - wanted).astype(np.float32) * available
    exposure = gap.sum(axis=1, keepdims=True)
    lean = gap - available * (exposure / count)
    differences = np.concatenate(
        [
            4 * np.einsum("bn,bnf->bf", lean, own),
            2 * exposure,
            2 * np.abs(lean).sum(axis=1, keepdims=True),
            np.minimum(count * (lean**2).sum(axis=1, keepdims=True), CLIP),
        ],
        axis=1,
    )
    return np.stack([np.hstack([market, differences]), np.hstack([market, np.zeros_like(differences)])], axis=1)
