"""Charts and their readings, described once for the terminal and for reports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from glassdesk.records.arrays import Floats


@dataclass(frozen=True)
class Bars:
    caption: str
    labels: Sequence[str]
    values: Sequence[float]
    digits: int = 2
    remarks: Sequence[str] = ()


@dataclass(frozen=True)
class Pairs:
    """Two columns of bars on one scale."""

    caption: str
    labels: Sequence[str]
    heads: Sequence[str]
    values: Floats
    """(2, rows), and NaN where a column lacks that row."""
    digits: int


@dataclass(frozen=True)
class Heat:
    """Shaded cells. With `digits` each shows its number; without, `columns` names only the first and the last."""

    caption: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: Floats
    digits: int | None = None
    full: float | None = None
    """With this, cells are blocks that rise to fill the row at this value."""


@dataclass(frozen=True)
class Series:
    name: str
    """Empty for one that stays in the background."""
    x: Floats
    y: Floats
    joined: bool = True
    mark: str = ""
    """For its last point or, if it is not joined, for every point."""

    @classmethod
    def trend(cls, x: Floats, y: Floats, points: int) -> "Series":
        """Through the means of equal groups, from the lowest x to the highest."""
        groups = np.array_split(np.argsort(x), points)
        return cls("average", np.array([x[group].mean() for group in groups]), np.array([y[g].mean() for g in groups]))


@dataclass(frozen=True)
class Plot:
    caption: str
    series: Sequence[Series]
    """Later ones are drawn on top."""
    x_label: str = ""
    x_ends: tuple[str, str] | None = None
    """In place of the numbers, such as dates."""
    y_names: Sequence[str] = ()
    """In place of the numbers 0, 1, 2…"""


@dataclass(frozen=True)
class Table:
    caption: str
    rows: Sequence[Sequence[str]]
    """The header first."""
    text_columns: int = 1
    marked: frozenset[int] = frozenset()


Chart = Bars | Pairs | Heat | Plot | Table


@dataclass(frozen=True)
class Link:
    """To a decision."""

    agent: str
    day: int
    ticker: str | None


@dataclass(frozen=True)
class View:
    title: str
    charts: Sequence[Chart]
    reading: str
    links: Sequence[Link] = ()
    """One for each row of the last chart, which is then a table."""


@dataclass(frozen=True)
class Entry:
    """Part of a report."""

    title: str
    paragraphs: Sequence[tuple[str, str]]
    """Each has a label, which may be empty."""
    charts: Sequence[Chart]


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    chapters: Mapping[str, Sequence[Entry]]
