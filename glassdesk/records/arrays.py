"""Names for array types. Docstrings give the shapes: T days, N tickers, B accounts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Dates = NDArray[np.datetime64]
