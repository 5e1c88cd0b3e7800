"""Where scenarios come from. `docs/wealth-goal.md` gives the figures and the assumptions."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from glassdesk.errors import GlassdeskError
from glassdesk.records.agent import AgentCard
from glassdesk.records.arrays import Floats
from glassdesk.records.goal import ASSETS, Scenarios, Yearly

COUNT = 15_000
TRAINING, VALIDATION, TEST = slice(10_500), slice(10_500, 12_750), slice(12_750, COUNT)
LEAST_YEARS, BLOCK = 10, 5

# Lek's Table 1, for the assets and then inflation.
_VOLATILITY = np.array([0.18, 0.27, 0.088, 0.16, 0.021, 0.21, 0.083, 0.019])
_RETURN_IN_40_YEARS = np.array([13, 35, 3.0, 6.6, 0.82, 13, 2.5, 1.3])
# The paper shows its correlations only as a picture, so these are assumed.
_CORRELATIONS = np.array(
    [
        [1.00, 0.75, 0.10, 0.60, 0.00, 0.60, 0.70, 0.00],
        [0.75, 1.00, 0.05, 0.60, 0.00, 0.50, 0.65, 0.00],
        [0.10, 0.05, 1.00, 0.45, 0.10, 0.20, 0.10, -0.20],
        [0.60, 0.60, 0.45, 1.00, 0.00, 0.55, 0.55, 0.00],
        [0.00, 0.00, 0.10, 0.00, 1.00, 0.00, 0.15, 0.40],
        [0.60, 0.50, 0.20, 0.55, 0.00, 1.00, 0.45, 0.10],
        [0.70, 0.65, 0.10, 0.55, 0.15, 0.45, 1.00, 0.00],
        [0.00, 0.00, -0.20, 0.00, 0.40, 0.10, 0.00, 1.00],
    ]
)


@dataclass(frozen=True)
class Source:
    """The same source always gives the same scenarios."""

    seed: int
    record: Yearly | None = None
    """Complete years to draw from. Without them, years are independent."""

    @classmethod
    def of(cls, seed: int, record: Yearly) -> "Source":
        inflation = np.zeros(len(record.years)) if record.inflation is None else record.inflation
        rows = np.flatnonzero(np.isfinite(record.returns).all(axis=1) & np.isfinite(inflation))
        if len(rows) < LEAST_YEARS or len(record.assets) < 2:
            raise GlassdeskError(
                f"Scenarios need two assets and {LEAST_YEARS} years with a return for every asset, and the file has "
                f"{len(record.assets)} and {len(rows)}. Add some, or remove the columns with gaps."
            )
        years = tuple(record.years[row] for row in rows)
        return cls(seed, Yearly(years, record.assets, record.returns[rows], inflation[rows]))

    @classmethod
    def stored(cls, card: AgentCard, tensors: Mapping[str, Floats]) -> "Source":
        if (table := tensors.get("source.years")) is None:
            return cls(card.seed)
        return cls(card.seed, Yearly(tuple(map(int, table[:, 0])), card.tickers, table[:, 1:-1], table[:, -1]))

    @property
    def tensors(self) -> dict[str, Floats]:
        """For an agent to carry, so that the file is not needed again."""
        if not (record := self.record):
            return {}
        return {"source.years": np.column_stack([record.years, record.returns, record.inflation])}  # type: ignore[list-item]

    @property
    def assets(self) -> tuple[str, ...]:
        return self.record.assets if self.record else ASSETS

    @property
    def description(self) -> str:
        if not (record := self.record):
            return "Independent years, fitted to Lek's Table 1"
        span = f"{record.years[0]} to {record.years[-1]}"
        return f"Runs of {BLOCK} years, drawn from the file's {len(record.years)} complete ones, {span}"

    def scenarios(self, years: int, count: int = COUNT, fresh: bool = False) -> Scenarios:
        """Fresh ones come from another stream of random numbers than those that agents learn from."""
        rng, shape = np.random.default_rng([self.seed, fresh]), (count, years + 1)
        if self.record:
            returns = _block_bootstrap(self.tensors["source.years"][:, 1:], shape, rng)
        else:
            returns = _lognormal(rng.standard_normal((*shape, len(_VOLATILITY)), np.float32))
        return Scenarios(self.assets, returns[..., :-1], returns[..., -1])


def independent_growth() -> Floats:
    """(rows, N) years after inflation, from noise with exact moments, so that the optimum owes little to luck."""
    noise = np.random.default_rng(0).standard_normal((2**15, len(_VOLATILITY)))
    noise = noise @ np.linalg.inv(np.linalg.cholesky(noise.T @ noise / len(noise))).T
    growth = 1 + _lognormal(np.vstack([noise, -noise])).astype(float)
    return growth[:, :-1] / growth[:, -1:]


def _lognormal(noise: Floats) -> Floats:
    """Returns with the table's volatilities and its mean growth over 40 years."""
    mean = (1 + _RETURN_IN_40_YEARS) ** (1 / 40)
    spread = np.sqrt(np.log1p((_VOLATILITY / mean) ** 2))
    noise = noise @ np.linalg.cholesky(_CORRELATIONS).T
    return np.expm1(np.log(mean) - spread**2 / 2 + spread * noise).astype(np.float32)


def _block_bootstrap(table: Floats, shape: tuple[int, int], rng: np.random.Generator) -> Floats:
    """Runs of consecutive rows, wrapping round from the last to the first."""
    count, years = shape
    starts = rng.integers(len(table), size=(count, years // BLOCK + 2, 1))
    drawn = (starts + np.arange(BLOCK)).reshape(count, -1) % len(table)
    # Each scenario starts at a different point of a block, or an agent could learn which years follow which.
    drawn = np.take_along_axis(drawn, rng.integers(BLOCK, size=(count, 1)) + np.arange(years), axis=1)
    return table.astype(np.float32)[drawn]
