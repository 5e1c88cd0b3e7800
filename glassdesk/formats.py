"""How numbers and names are spelled, the same on screen and in sentences."""

import math
import re
from collections.abc import Callable, Sequence

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """Text without the control characters that a terminal would act on. Line breaks stay."""
    return _CONTROL.sub("", text)


def number(value: float, digits: int = 1) -> str:
    """A number with thousands marks and a real minus sign."""
    return f"{value:z,.{digits}f}".replace("-", "−")


def signed(value: float, digits: int = 1) -> str:
    """A number with its sign, unless it rounds to zero."""
    return ("+" if round(value, digits) > 0 else "") + number(value, digits)


def digits_for(largest: float) -> int:
    """Decimals that give the largest of some numbers about three significant digits."""
    return min(max(2 - math.floor(math.log10(abs(largest))), 0), 4) if abs(largest) > 0 else 2


def figure(value: float) -> str:
    return number(value, min(digits_for(value), 3))


def known(value: float | None, spell: Callable[[float], str]) -> str:
    return "–" if value is None else spell(value)


def percent(share: float, digits: int = 1) -> str:
    return f"{number(share * 100, digits)}%"


def chance_in_figures(points: float) -> str:
    """An estimate is never shown as a certainty."""
    return ">99%" if 99 < points < 100 else "<1%" if 0 < points < 1 else f"{points:.0f}%"


def shares(count: float) -> str:
    """A share count without its sign: whole where it can be, else to four significant digits."""
    size = abs(count)
    if size >= 1000 or size == round(size):
        return number(size, 0)
    return f"{size:.4g}" if size >= 1e-4 else f"{size:.8f}"


def short_amount(value: float) -> str:
    """Such as 412k or 1.2M."""
    power = min(max(int(math.log10(max(abs(value), 1) * 1.0005) // 3), 0), 4)
    return f"{value / 1000**power:.3g}{' kMBT'[power]}".rstrip()


def price(value: float) -> str:
    return number(value, 2) if value >= 10 else f"{value:.5g}"


def count(total: int, noun: str) -> str:
    return f"{total:,} {noun}{'' if total == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    """`A`, `A and B`, or `A, B and C`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def aligned(rows: Sequence[Sequence[str]], text_columns: int = 1) -> list[str]:
    """Lines of a table, never clipped: the first `text_columns` to the left and the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = [str.ljust if position < text_columns else str.rjust for position in range(len(widths))]
    return [
        "  ".join(side(cell, width) for side, cell, width in zip(sides, row, widths, strict=True)).rstrip()
        for row in rows
    ]


def sparkline(values: Sequence[float]) -> str:
    """A block per value, from the lowest to the highest."""
    low, high = min(values, default=0), max(values, default=0)
    return "".join("▁▂▃▄▅▆▇"[round(6 * (value - low) / (high - low)) if high > low else 3] for value in values)
