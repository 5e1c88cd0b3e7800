"""Views as lines of text, for the app and the command line."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np
from rich.cells import cell_len

from glassdesk.formats import aligned, digits_for, number, signed
from glassdesk.records.arrays import Floats, Mask
from glassdesk.records.views import Bars, Chart, Heat, Pairs, Plot, Series, Table, View
from glassdesk.tui.drawing import Line, agent_role, braille, left, signed_bar

_SHADES, _BLOCKS = "·░▒▓█", "·▁▂▃▄▅▆▇"
_MARKS = "●▲■◆○△□◇"
"""Each named line has its own mark, so that colour alone never tells them apart."""


def draw_charts(view: View, width: int, height: int) -> list[Line]:
    """Plots take the height that is given. Other charts take what they need, and may have to scroll."""
    lines: list[Line] = []
    for chart in view.charts:
        caption = paragraph(chart.caption, width, "faint")
        lines += [*[[]] * bool(lines), *caption, *_draw(chart, width, height - len(caption))]
    return lines


def paragraph(text: str, width: int, role: str = "") -> list[Line]:
    return [[(row, role)] for row in textwrap.wrap(text, max(width, 10), break_on_hyphens=False)]


def as_text(view: View, width: int, height: int = 18) -> str:
    lines = [[(view.title, "")], *draw_charts(view, width, height), [], *paragraph(view.reading, width)]
    return "\n".join("".join(text for text, _ in line).rstrip() for line in lines)


def _draw(chart: Chart, width: int, height: int) -> list[Line]:
    match chart:
        case Bars():
            return _bars(chart, width)
        case Pairs():
            return _pairs(chart, width)
        case Heat(digits=None):
            return _strips(chart, width)
        case Heat():
            return _grid(chart, width)
        case Plot():
            return _plot(chart, width, max(height, 7))
    return _table(chart, width)


def _label_width(labels: Sequence[str], width: int) -> int:
    return min(max(map(cell_len, labels), default=0), width // 3) + 1


def _bars(chart: Bars, width: int) -> list[Line]:
    two_sided, names = min(chart.values, default=0) < 0, _label_width(chart.labels, width)
    amounts = [(signed if two_sided else number)(value, chart.digits) for value in chart.values]
    remarks = [f"  {remark}" for remark in chart.remarks] or [""] * len(amounts)
    digits, notes = (max(map(len, texts), default=0) for texts in (amounts, remarks))
    half = min(max((width - names - digits - notes - 2) // (1 + two_sided), 2), 60 // (1 + two_sided))
    longest = max(map(abs, chart.values), default=0) or 1
    return [
        [
            (left(label, names - 1) + " ", ""),
            *signed_bar(value / longest, half)[not two_sided :],
            (amount.rjust(digits + 1), ""),
            (remark, "faint"),
        ]
        for label, value, amount, remark in zip(chart.labels, chart.values, amounts, remarks, strict=True)
    ]


def _pairs(chart: Pairs, width: int) -> list[Line]:
    names, longest = _label_width(chart.labels, width), np.nanmax(np.abs(chart.values)) or 1
    amounts = [["–" if np.isnan(value) else signed(value, chart.digits) for value in row] for row in chart.values.T]
    digits = max(len(amount) for row in amounts for amount in row) + 1
    half = min(max(((width - names) // 2 - digits - 2) // 2, 2), 24)
    heads = "".join(left(head, 2 * half).rstrip().center(2 * half + 1) + " " * (digits + 1) for head in chart.heads)
    lines: list[Line] = [[(" " * names + heads, "strong")]]
    for label, values, texts in zip(chart.labels, np.nan_to_num(chart.values.T), amounts, strict=True):
        lines.append([(left(label, names - 1) + " ", "")])
        for value, text in zip(values, texts, strict=True):
            lines[-1] += [*signed_bar(float(value / longest), half), (f"{text:>{digits}} ", "")]
    return lines


def _shade(values: Floats, highest: float, shades: str = _SHADES) -> list[str]:
    levels = np.ceil((len(shades) - 1) * values / (highest or 1) - 0.4).clip(0, len(shades) - 1)
    return [" " if math.isnan(level) else shades[int(level)] for level in levels.tolist()]


def _strips(chart: Heat, width: int) -> list[Line]:
    names, highest = _label_width(chart.rows, width), chart.full or float(np.nanmax(chart.values))
    columns = np.linspace(0, chart.values.shape[1] - 1, max(width - names, 2)).round().astype(int)
    shades = _BLOCKS if chart.full else _SHADES
    lines: list[Line] = [
        [(left(name, names - 1) + " ", ""), ("".join(_shade(values[columns], highest, shades)), "up")]
        for name, values in zip(chart.rows, chart.values, strict=True)
    ]
    scale = f"{shades} 0 to {number(highest, digits_for(highest))}"
    return [*lines, [(" " * names + _axis(chart.columns[0], scale, chart.columns[-1], len(columns)), "faint")]]


def _grid(chart: Heat, width: int) -> list[Line]:
    cells = [["–" if np.isnan(value) else number(value, chart.digits or 0) for value in row] for row in chart.values]
    names, highest = _label_width(chart.rows, width), np.nanmax(np.abs(chart.values), initial=0)
    widest = max(max(map(cell_len, chart.columns)) + 1, max(len(cell) for row in cells for cell in row) + 3)
    each = min(widest + 2, (width - names) // len(chart.columns))
    heads = "".join(left(name, each - 1).rstrip().rjust(each) for name in chart.columns)
    lines: list[Line] = [[(" " * names + heads, "faint")]]
    for name, texts, values in zip(chart.rows, cells, chart.values, strict=True):
        pairs = zip(texts, _shade(np.abs(values), highest), strict=True)
        spans = (span for text, shade in pairs for span in ((text.rjust(each - 2), ""), (f" {shade}", "up")))
        lines.append([(left(name, names - 1) + " ", ""), *spans])
    return lines


def _table(chart: Table, width: int) -> list[Line]:
    """The widest text column gives way where there is no room."""
    rows, margin = [list(row) for row in chart.rows], 2 * bool(chart.marked)
    if (excess := max(map(cell_len, aligned(rows, chart.text_columns))) + margin - width) > 0:
        widths = [max(cell_len(row[column]) for row in rows) for column in range(max(chart.text_columns, 1))]
        for row in rows:
            row[np.argmax(widths)] = left(row[np.argmax(widths)], max(max(widths) - excess, 6))
    return [
        [
            (
                ("▸ " if row in chart.marked else "  ")[:margin] + text,
                "accent" if row in chart.marked else "faint" * (not row),
            )
        ]
        for row, text in enumerate(aligned(rows, chart.text_columns))
    ]


def _plot(chart: Plot, width: int, height: int) -> list[Line]:
    named = [series for series in chart.series if series.name]
    spans = [np.concatenate([getattr(series, axis) for series in chart.series]) for axis in "xy"]
    (x_low, x_high), (low, high) = ((np.nanmin(values), np.nanmax(values)) for values in spans)
    if chart.y_names:
        step = max((height - 2) // len(chart.y_names), 1)
        ticks = [name * (not gap) for name in reversed(chart.y_names) for gap in range(step)][: 1 - step or None]
    else:
        levels = np.linspace(high, low, height - 2)
        labelled = np.linspace(0, height - 3, 2 + height // 10).round()
        ticks = [_tick(level, high - low) * (row in labelled) for row, level in enumerate(levels)]
        if low < 0 < high and not ticks[row := round(high / (high - low) * (len(ticks) - 1))]:
            ticks[row] = "0"
    margin = _label_width(ticks, width)
    columns, rows = max(width - margin - 1, 2), len(ticks)

    def place(series: Series) -> tuple[Floats, Floats]:
        """In dots from the top left. The ends of the range lie in the middle of their rows."""
        x = (series.x - x_low) / ((x_high - x_low) or 1) * (2 * columns - 1)
        return x, 1.5 + (high - series.y) / ((high - low) or 1) * (4 * rows - 4)

    roles = {series.name: agent_role(position) for position, series in enumerate(reversed(named))} | {"": "faint"}
    marks = dict(zip(roles, _MARKS * len(roles), strict=False)) | {s.name: s.mark for s in named if s.mark}
    layers = [(_dots(*place(series), series.joined, rows, columns), roles[series.name]) for series in chart.series]
    marked = {}
    for position, series in reversed([*enumerate(reversed(named))]):
        # Staggered, since lines often end at the same point.
        end = len(series.x) - 1 - position * -(-len(series.x) // 8) * (not series.mark)
        points = np.column_stack(place(series))[slice(None) if series.mark and not series.joined else [max(end, 0)]]
        for x, y in (points[np.isfinite(points).all(axis=1)] + 0.5).astype(int).tolist():
            marked[y // 4, x // 2] = marks[series.name], roles[series.name]
    canvas = braille(layers, marked)
    lines: list[Line] = [
        [
            (left(tick, margin - 1).rstrip().rjust(margin - 1) + " ", "" if chart.y_names else "faint"),
            ("│", "faint"),
            *line,
        ]
        for tick, line in zip(ticks, canvas, strict=True)
    ]
    first, last = chart.x_ends or (_tick(x_low, x_high - x_low), _tick(x_high, x_high - x_low))
    legend = [span for s in reversed(named) for span in ((marks[s.name], roles[s.name]), (f" {s.name}  ", ""))]
    axis = " " * (margin + 1) + _axis(first, chart.x_label, last, columns)
    return [*lines, [(axis, "faint")], [(" " * min(margin + 1, 8), ""), *legend]]


def _dots(x: Floats, y: Floats, joined: bool, rows: int, columns: int) -> Mask:
    x, y = x[np.isfinite(x + y)], y[np.isfinite(x + y)]
    if joined and len(x) > 1:
        travelled = np.concatenate([[0], np.maximum(abs(np.diff(x)), abs(np.diff(y))).cumsum()])
        x, y = (np.interp(np.arange(travelled[-1] + 1), travelled, values) for values in (x, y))
    dots = np.zeros((4 * rows, 2 * columns), bool)
    dots[(y + 0.5).astype(int), (x + 0.5).astype(int)] = True
    return dots


def _tick(value: float, span: float) -> str:
    return number(value, max(digits_for(span) - 1, 0) if span < 100 else 0)


def _axis(first: str, middle: str, last: str, width: int) -> str:
    room = max(width - len(first) - len(last), 1)
    return first + left(middle, room - 2).rstrip().center(room) + last
