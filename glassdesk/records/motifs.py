"""Families of inputs, and the other parts that a profit is split into."""

from collections.abc import Sequence

import numpy as np

from glassdesk.records.arrays import Floats

MOMENTUM, DIRECTION, BANDS, LEVEL, OTHER = "momentum", "direction", "volatility bands", "price level", "other inputs"
INDICATOR_MOTIFS = (MOMENTUM, DIRECTION, BANDS, LEVEL, OTHER)
MARKET, POSITION = "market conditions", "holdings"
TYPICAL_MIX, STAYING, RULES, ROUNDING, FEES = (
    "typical allocation",
    "staying",
    "rules",
    "rounding and shortfalls",
    "fees",
)


def membership(groups: Sequence[str]) -> tuple[list[str], Floats]:
    """From each player's group: the groups, and a (groups, players) matrix that sums bars into them."""
    names = list(dict.fromkeys(groups))
    return names, (np.array(names)[:, None] == np.array(groups)).astype(float)
