"""Long-only mixes that trade return against variance."""

import numpy as np

from glassdesk.records.arrays import Floats


def best_mix(mean: Floats, covariance: Floats, aversion: float) -> Floats:
    """Maximises mean − aversion / 2 × variance, as a least-squares problem with a heavy row for summing to one."""
    from scipy.optimize import nnls  # Slow to import, and a paper step needs it once a month.

    scale = np.trace(covariance) / len(mean) + 1e-12
    root = np.linalg.cholesky(covariance / scale + 1e-9 * np.eye(len(mean)))
    target = np.linalg.solve(root, (mean - mean.max()) / (aversion * scale))
    heavy = 1e3 * max(np.abs(target).max(), 1) ** 0.5
    weights, _ = nnls(np.vstack([root.T, np.full(len(mean), heavy)]), np.append(target, heavy), maxiter=30 * len(mean))
    return weights / weights.sum()


def frontier(growth: Floats, count: int = 40) -> Floats:
    """(count, N) efficient mixes for some (rows, N) yearly growth, from the steadiest to the highest mean."""
    mean, covariance = growth.mean(axis=0), np.atleast_2d(np.cov(growth.T))
    return np.array([best_mix(mean, covariance, aversion) for aversion in np.geomspace(150, 0.15, count)])
