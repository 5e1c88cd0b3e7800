"""Repeatable runs of libraries that draw from NumPy's global generator."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

_TURN = threading.Lock()


@contextmanager
def global_seed(rng: np.random.Generator) -> Iterator[None]:
    with _TURN:
        np.random.seed(rng.integers(2**32))  # noqa: NPY002
        yield
