"""Text drawings: cells, bars and line charts. A span is some text and the role that colours it."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from rich.cells import cell_len, set_cell_size

from glassdesk.records.arrays import Floats, Ints

Span = tuple[str, str]
Line = list[Span]

_BRAILLE_DOTS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])


def left(text: str, width: int) -> str:
    """Exactly `width` cells, with an ellipsis if the text is cut."""
    if width <= 0:
        return ""
    return set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"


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


def merged(cells: Sequence[Span]) -> Line:
    return [("".join(text for text, _ in run), role) for role, run in groupby(cells, lambda cell: cell[1])]


def line_chart(series: Sequence[tuple[Ints, str]], width: int, height: int) -> list[Line]:
    """Braille lines, later ones on top. Each series holds the dot row, from the top, of each dot column.

    A plotting widget takes a third or more of the time allowed for a key; this takes about a millisecond.
    """
    codes, owners = np.zeros((height, width), int), np.zeros((height, width), int)
    rows = np.arange(4 * height)[:, None]
    for position, (heights, _) in enumerate(series):
        before = np.concatenate([heights[:1], heights[:-1]])
        dots = np.zeros((4 * height, 2 * width), bool)
        dots[:, : len(heights)] = (rows >= np.minimum(heights, before + 1)) & (rows <= np.maximum(heights, before - 1))
        drawn = (dots.reshape(height, 4, width, 2) * _BRAILLE_DOTS[:, None]).sum(axis=(1, 3))
        codes, owners = np.where(drawn, drawn, codes), np.where(drawn, position, owners)
    roles = [role for _, role in series]
    # Blank cells take their left neighbour's colour, which makes for far fewer spans.
    owners = np.take_along_axis(owners, np.maximum.accumulate((codes > 0) * np.arange(width), axis=1), axis=1)
    lines = []
    for characters, owner in zip(np.where(codes, 0x2800 + codes, 32).astype("<u4"), owners, strict=True):
        text = characters.tobytes().decode("utf-32-le")
        starts = [0, *(np.flatnonzero(np.diff(owner)) + 1).tolist()]
        lines.append([(text[a:b], roles[owner[a]]) for a, b in zip(starts, [*starts[1:], width], strict=True)])
    return lines


def dot_rows(values: Floats, low: float, high: float, height: int) -> Ints:
    return np.rint((high - values) / (high - low) * (4 * height - 1)).astype(int)
