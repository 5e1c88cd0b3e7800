"""How agents whose proposer and controller learn together explore, less as training goes on (Lek, 2023)."""

from dataclasses import dataclass

import numpy as np

from glassdesk.records.arrays import Floats, Mask

FLIPS = 0.3, 0.02
NOISE = 0.6, 0.15
"""At the start and at the end: the share of choices that are reversed, and of a mix that is random."""


@dataclass(frozen=True)
class Exploration:
    progress: float
    rng: np.random.Generator

    @property
    def caution(self) -> float:
        """The curriculum: the reward is plain for the first quarter, and fully risk-penalised after half."""
        return float(np.clip(4 * self.progress - 1, 0, 1))

    def flipped(self, switches: Mask) -> Mask:
        return switches ^ (self.rng.random(switches.shape) < np.interp(self.progress, (0, 1), FLIPS))

    def stirred(self, weights: Floats, available: Floats | float = 1.0, most: float = 1.0) -> Floats:
        """Mixed with Dirichlet noise, so that they still sum to what they did."""
        noise = self.rng.standard_gamma(0.3, weights.shape) * available
        noise *= (weights * available).sum(axis=-1, keepdims=True) / (noise.sum(axis=-1, keepdims=True) + 1e-30)
        share = most * np.interp(self.progress, (0, 1), NOISE) * self.rng.random((*weights.shape[:-1], 1))
        return weights + share * (noise - weights * available)
