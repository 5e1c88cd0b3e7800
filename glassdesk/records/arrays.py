"""Names for array types. Docstrings give the shapes: T days, N tickers, B accounts."""

import base64
import io
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import PlainSerializer, PlainValidator

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Dates = NDArray[np.datetime64]


def _to_text(array: NDArray[Any]) -> str:
    np.save(file := io.BytesIO(), array, allow_pickle=False)
    return base64.b64encode(file.getvalue()).decode()


def _from_text(text: str) -> NDArray[Any]:
    return np.load(io.BytesIO(base64.b64decode(text)), allow_pickle=False)


Stored = Annotated[NDArray[Any], PlainValidator(_from_text), PlainSerializer(_to_text)]
"""An array in a record that is kept as JSON."""
