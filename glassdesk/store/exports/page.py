"""A report as one HTML page that runs no script and loads nothing."""

from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment

from glassdesk.formats import digits_for, number, plain, signed
from glassdesk.records.views import Document, Plot

WIDTH, HEIGHT, STRIP_CELLS = 640, 220, 60


def write_page(path: Path, document: Document) -> None:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.globals |= {"layout": _layout, "cells": _cells, "number": number, "signed": signed}
    template = environment.from_string(resources.files(__package__).joinpath("page.html").read_text("utf-8"))
    path.write_text(plain(template.render(document=document)), "utf-8")


def _cells(values: np.ndarray, is_strip: bool) -> list[list[tuple[float | None, int]]]:
    """A heat map's values, each with its shade from 0 to 100."""
    if is_strip:
        values = values[:, np.linspace(0, values.shape[1] - 1, STRIP_CELLS).round().astype(int)]
    shades = np.nan_to_num(100 * np.abs(values) / (np.nanmax(np.abs(values)) or 1)).astype(int)
    return [
        [(None if np.isnan(value) else value, shade) for value, shade in zip(*rows, strict=True)]
        for rows in zip(values.tolist(), shades.tolist(), strict=True)
    ]


def _layout(plot: Plot) -> dict[str, Any]:
    """Where a plot's lines and labels go in its SVG."""
    spans = (np.concatenate([getattr(series, axis) for series in plot.series]) for axis in "xy")
    (left, right), (low, high) = ((float(np.nanmin(values)), float(np.nanmax(values))) for values in spans)

    def across(x: Any) -> Any:
        return WIDTH * (x - left) / (right - left or 1)

    def down(y: Any) -> Any:
        return HEIGHT * (high - y) / (high - low or 1)

    def tick(value: float, span: float) -> str:
        return number(value, max(digits_for(span) - 1, 0))

    named = [series.name for series in reversed(plot.series) if series.name]
    lines = [
        {
            "name": series.name,
            "style": f"line{named.index(series.name) % 7}" if series.name else "faint" if series.joined else "dots",
            "path": "".join(
                f"{'L' if series.joined and place else 'M'}{x:.1f} {y:.1f}{'' if series.joined else 'h.1'}"
                for place, (x, y) in enumerate(np.ma.compress_rows(np.ma.masked_invalid(points)))
            ),
        }
        for series in plot.series
        for points in [np.column_stack([across(series.x), down(series.y)])]
    ]
    levels = dict(enumerate(plot.y_names)) or {y: tick(y, high - low) for y in np.linspace(low, high, 5).tolist()}
    return {
        "lines": lines,
        "levels": [(round(down(y), 1), label) for y, label in levels.items()],
        "ends": plot.x_ends or (tick(left, right - left), tick(right, right - left)),
        "width": WIDTH,
        "height": HEIGHT,
    }
