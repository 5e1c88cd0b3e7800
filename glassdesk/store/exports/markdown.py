"""A report as Markdown. Charts become tables."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from glassdesk.formats import digits_for, number, plain, signed
from glassdesk.records.views import Bars, Chart, Document, Heat, Pairs, Plot, Table

POINTS = 6
"""Shown of each line, and of each row of a heat map over time."""
_ESCAPES = str.maketrans({c: f"\\{c}" for c in "\\`*_[]|#!~$@"} | {"<": "&lt;", ">": "&gt;", "&": "&amp;", "\n": " "})


def write_markdown(path: Path, document: Document) -> None:
    path.write_text("\n\n".join(_blocks(document)) + "\n", "utf-8")


def _blocks(document: Document) -> Iterator[str]:
    yield f"# {_text(document.title)}"
    yield _text(document.subtitle)
    for heading, entries in document.chapters.items():
        yield f"## {_text(heading)}"
        for entry in entries:
            yield from [f"### {_text(entry.title)}"] * bool(entry.title)
            yield from (f"**{_text(label)}:** " * bool(label) + _text(text) for label, text in entry.paragraphs)
            for table in map(_as_table, entry.charts):
                yield from [_text(table.caption)] * bool(table.caption)
                rule = ["---" if column < table.text_columns else "--:" for column in range(len(table.rows[0]))]
                rows = [[_text(cell) for cell in row] for row in table.rows]
                for row in table.marked:
                    rows[row][0] += " ◄"
                yield "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], rule, *rows[1:]))


def _text(text: str) -> str:
    """Nothing in it can become markup or a link."""
    return re.sub(r"(://|www\.)", lambda found: f"{found[0][:-1]}\\{found[0][-1]}", plain(text).translate(_ESCAPES))


def _as_table(chart: Chart) -> Table:
    match chart:
        case Bars():
            remarks = chart.remarks or [""] * len(chart.labels)
            rows = [*zip(chart.labels, (signed(value, chart.digits) for value in chart.values), remarks, strict=True)]
            return Table(chart.caption, [("", "value", ""), *rows])
        case Heat():
            values, header = chart.values, chart.columns
            if chart.digits is None:
                values = values[:, _spread(values.shape[1])]
                header = _between(header[0], header[-1], values.shape[1])
            digits = chart.digits or digits_for(float(np.nanmax(values)))
            cells = [["–" if np.isnan(value) else number(value, digits) for value in row] for row in values]
            return Table(
                chart.caption, [["", *header], *([name, *row] for name, row in zip(chart.rows, cells, strict=True))]
            )
        case Pairs():
            return _as_table(Heat(chart.caption, chart.labels, chart.heads, chart.values.T, chart.digits))
        case Plot():
            return _points(chart)
    return chart


def _points(plot: Plot) -> Table:
    named = [series for series in plot.series if series.name]
    if plot.y_names:
        rows: list[Sequence[str]] = [[name, number(x, 2)] for name, x in zip(plot.y_names, named[-1].x, strict=True)]
        return Table(plot.caption, [[named[-1].name, plot.x_label], *rows])
    width = min(POINTS, *(len(series.x) for series in named))
    rows = [[plot.x_label, *(_between(*plot.x_ends, width) if plot.x_ends else [""] * width)]]
    for series in named:
        points = ((series.x[place], series.y[place]) for place in _spread(len(series.x), width))
        rows.append([series.name, *(number(y, 2) + f" at {number(x, 1)}" * (not plot.x_ends) for x, y in points)])
    return Table(plot.caption, rows)


def _between(first: str, last: str, width: int) -> list[str]:
    return [first, *["…"] * (width - 2), last][-width:]


def _spread(length: int, most: int = POINTS) -> list[int]:
    return np.linspace(0, length - 1, min(most, length)).round().astype(int).tolist()
