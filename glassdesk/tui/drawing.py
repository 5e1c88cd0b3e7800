"""Text drawings: cells, bars and line charts. A span is some text and the role that colours it."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np
from rich.cells import cell_len, set_cell_size

from glassdesk.records.arrays import Floats, Ints, Mask

Span = tuple[str, str]
Line = list[Span]

AGENT_COLOURS = 6
_BRAILLE_DOTS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])


def agent_role(position: int) -> str:
    return f"agent{position % AGENT_COLOURS}"


def left(text: str, width: int) -> str:
    """Exactly `width` cells, with an ellipsis if the text is cut."""
    if width <= 0:
        return ""
    return set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"


def fitted(parts: list[tuple[int, Line]], width: int, gap: int) -> Line:
    """Leave out the parts with the highest numbers until the rest fit."""
    while len(parts) > 1 and sum(gap + sum(cell_len(text) for text, _ in part) for _, part in parts) - gap >= width:
        parts.remove(max(parts, key=lambda part: part[0]))
    return [(" ", ""), *(span for _, part in parts for span in (*part, (" " * gap, "")))]


def tab_line(name: str, tabs: Sequence[str], chosen: str, remark: str, width: int) -> Line:
    parts: list[tuple[int, Line]] = [
        (0, [(f"[{number} {tab}]", "accent") if tab == chosen else (f"{number} {tab}", "faint")])
        for number, tab in enumerate(tabs, 1)
    ]
    is_roomy = len(name + remark) + sum(len(tab) + 4 for tab in tabs) + 5 < width
    return fitted([(2, [(name, "strong")]), *parts, (1, [(remark, "")])], width, 1 + is_roomy)


def signed_bar(share: float, half: int, roles: tuple[str, str] = ("down", "up")) -> Line:
    """A bar from an axis, `half` cells each way. A share of ±1 fills its side."""
    whole, part = divmod(round(2 * half * min(abs(share), 1)), 2)
    negative = ("▐" * part + "█" * whole) * (share < 0)
    positive = ("█" * whole + "▌" * part) * (share > 0)
    return [(negative.rjust(half), roles[0]), ("│", "faint"), (positive.ljust(half), roles[1])]


def window(length: int, selected: int, room: int) -> range:
    """The rows to show so that the selected one is near the middle."""
    start = min(max(selected - (room - 1) // 2, 0), max(length - room, 0))
    return range(start, min(start + room, length))


def spread(heights: Mapping[str, int], rows: int) -> dict[str, int]:
    """A row for each name, which come from the top down, as near its dot row as can be."""
    names = list(heights)[:rows]
    placed = np.maximum.accumulate([heights[name] // 4 - rank for rank, name in enumerate(names)])
    return dict(zip(names, (placed.clip(max=rows - len(names)) + np.arange(len(names))).tolist(), strict=True))


def merged(cells: Sequence[Span]) -> Line:
    return [("".join(text for text, _ in run), role) for role, run in groupby(cells, lambda cell: cell[1])]


def line_chart(series: Sequence[tuple[Ints, str]], width: int, height: int) -> list[Line]:
    """Each series holds the dot row, from the top, of each dot column.

    A plotting widget takes a third or more of the time allowed for a key; this takes about a millisecond.
    """
    rows, layers = np.arange(4 * height)[:, None], []
    for heights, role in series:
        before = np.concatenate([heights[:1], heights[:-1]])
        dots = np.zeros((4 * height, 2 * width), bool)
        dots[:, : len(heights)] = (rows >= np.minimum(heights, before + 1)) & (rows <= np.maximum(heights, before - 1))
        layers.append((dots, role))
    return braille(layers, {})


def braille(layers: Sequence[tuple[Mask, str]], marks: Mapping[tuple[int, int], Span]) -> list[Line]:
    """Dots, four to a cell's height and two to its width. A later role covers an earlier, and `marks` cover both."""
    roles = list(dict.fromkeys([*(role for _, role in layers), *(role for _, role in marks.values())]))
    height, width = len(layers[0][0]) // 4, layers[0][0].shape[1] // 2
    codes, owners = np.zeros((height, width), int), np.zeros((height, width), int)
    for dots, role in layers:
        drawn, owner = (dots.reshape(height, 4, width, 2) * _BRAILLE_DOTS[:, None]).sum(axis=(1, 3)), roles.index(role)
        codes = np.where(drawn, 0x2800 | drawn | codes * (owners == owner), codes)
        owners = np.where(drawn, owner, owners)
    for cell, (mark, role) in marks.items():
        codes[cell], owners[cell] = ord(mark), roles.index(role)
    # Blank cells take their left neighbour's colour, which makes for far fewer spans.
    owners = np.take_along_axis(owners, np.maximum.accumulate((codes > 0) * np.arange(width), axis=1), axis=1)
    lines = []
    for characters, row in zip(np.where(codes, codes, 32).astype("<u4"), owners, strict=True):
        text = characters.tobytes().decode("utf-32-le")
        starts = [0, *(np.flatnonzero(np.diff(row)) + 1).tolist()]
        lines.append([(text[a:b], roles[row[a]]) for a, b in zip(starts, [*starts[1:], width], strict=True)])
    return lines


def dot_rows(values: Floats, low: float, high: float, height: int) -> Ints:
    return np.rint((high - values) / (high - low) * (4 * height - 1)).astype(int)
