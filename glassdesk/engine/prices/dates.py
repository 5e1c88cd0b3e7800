"""Dates in any common spelling, read as the exchange's trading days."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import lru_cache
from typing import NamedTuple, get_args
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from glassdesk.engine.prices.options import Answer, DateOrder, Options, QuestionError
from glassdesk.engine.prices.words import fold, month_number
from glassdesk.errors import GlassdeskError
from glassdesk.records.arrays import Dates, Floats

_DAY, _HOUR = 86_400, 3_600
_EPOCH = date(1970, 1, 1)
_YEARS = range(1800, 2100)
_SERIAL_OF_EPOCH = 25_569
_CLOCK = re.compile(
    r"(?:t|\b)(\d\d?):(\d\d)(?::\d\d(?:[.,]\d+)?)? ?([ap]m)?"
    r" ?(z|utc|gmt)?(?:([+-])(\d\d?):?(\d\d)?)?[ a-z/_()]*"
)
_DIGITS_ONLY = re.compile(r"(\d{4})[-/. 年]+(\d\d?)[-/. 月]+(\d\d?)[.日]?|(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d)")
_FILLER = re.compile(r"(?<=\d)(st|nd|rd|th)\b|\bde\b")


class Stamp(NamedTuple):
    """The day, counted from 1970, under each order of its parts. NaN where it is impossible or unknown."""

    day_first: float
    month_first: float
    year_first: float
    clock: float = 0
    offset: float = np.nan


_NO_STAMP = Stamp(np.nan, np.nan, np.nan)


def looks_like_date(text: str) -> bool:
    return _stamp(text) is not _NO_STAMP


def read_dates(cells: pa.ChunkedArray, place: Callable[[int], str], options: Options) -> tuple[Dates, bool]:
    """Each cell's trading day, NaT where it is no date, and whether the cells differ in their time of day."""
    zone = _zone(options.time_zone) if options.time_zone else None
    if (iso := _iso_dates(cells)) is not None:
        return iso, False
    distinct = pc.unique(cells)
    codes = pc.index_in(cells, distinct).to_numpy()
    texts = distinct.cast(pa.string()).fill_null("")

    def quote(code: int) -> str:
        return f"{texts[code].as_py()!r} ({place(int(np.argmax(codes == code)))})"

    *orders, clock, offset = np.array([_stamp(text) for text in texts.to_pylist()]).reshape(-1, 5).T
    days = _settle_order(orders, quote, options)
    days = _in_zone(days, clock, offset, zone) if zone else days + _day_shift(days, clock)
    dates = np.where(np.isnan(days), np.datetime64("NaT"), np.nan_to_num(days).astype("datetime64[D]"))
    return dates[codes], len(np.unique(clock)) > 1


def _iso_dates(cells: pa.ChunkedArray) -> Dates | None:
    """The commonest spelling needs no look at single cells."""
    if cells.type != pa.string() or not len(cells) or not re.fullmatch(r"\d{4}-\d\d-\d\d", str(cells[0])):
        return None
    try:
        dates = np.asarray(cells.cast(pa.date32()), "datetime64[D]")
    except pa.ArrowInvalid:
        return None
    strays = (dates < np.datetime64(str(_YEARS.start))) | (dates >= np.datetime64(str(_YEARS.stop)))
    return None if strays.any() else dates


@lru_cache(maxsize=2**15)  # The files of a folder share their dates.
def _stamp(text: str) -> Stamp:
    text = fold(text).strip()
    if len(text) > 64:
        return _NO_STAMP
    if re.fullmatch(r"\d+(\.\d+)?(e\+?\d\d?)?", text):
        return _counted(float(text))
    clock, offset = 0, np.nan
    if time := _CLOCK.search(text):
        hour, minute, half, utc, sign, hours, minutes = time.groups()
        clock = (int(hour) % 12 + 12 * (half == "pm") if half else int(hour)) * _HOUR + int(minute) * 60
        if sign or utc:
            offset = (-1 if sign == "-" else 1) * (int(hours or 0) * _HOUR + int(minutes or 0) * 60)
        text = text[: time.start()] + " " + text[time.end() :]
    days = _written(text.strip(" ,"))
    return _NO_STAMP if np.isnan(days).all() else Stamp(*days, clock, offset)


def _counted(number: float) -> Stamp:
    """20240131, a spreadsheet's serial number, or Unix time in seconds or any finer unit."""
    clock, offset = 0.0, np.nan
    if 1.8e7 < number < 2.1e7 and number.is_integer():
        day = _day(int(number) // 10_000, int(number) // 100 % 100, int(number) % 100)
    elif 10_000 <= number < 73_000:
        day = number // 1 - _SERIAL_OF_EPOCH
    else:
        seconds = next((number / unit for unit in (1, 1e3, 1e6, 1e9) if 3e7 < number / unit < 4e9), np.nan)
        (day, clock), offset = divmod(seconds, _DAY), 0
    return _NO_STAMP if np.isnan(day) else Stamp(day, day, day, clock, offset)


def _written(text: str) -> tuple[float, float, float]:
    months = list(filter(None, map(month_number, re.findall(r"[^\W\d]+", text))))
    numbers = re.findall(r"\d+", text)
    if re.fullmatch(r"\d{8}", text):
        day = _counted(float(text)).year_first
    elif months and len(numbers) == 2 and len(_FILLER.sub("", text).split()) <= 4:
        first, second = numbers if len(numbers[0]) == 4 else numbers[::-1]
        day = _day(int(first), months[-1], int(second))  # A weekday comes earlier, and may be `mar`.
    elif parts := _DIGITS_ONLY.fullmatch(re.sub(r"^[a-z]{2,9}\.?,? (?=\d)|,? [a-z]{2,9}$", "", text)):
        a, b, c = map(int, filter(None, parts.groups()))
        if not parts[1]:
            return _day(c, b, a), _day(c, a, b), _day(a, b, c)
        day = _day(a, b, c)
    else:
        day = np.nan
    return day, day, day


def _day(year: int, month: int, day: int) -> float:
    if year < 100:
        year += 2000 if 2000 + year <= date.today().year + 1 else 1900
    try:
        return (date(year, month, day) - _EPOCH).days if year in _YEARS else np.nan
    except (ValueError, OverflowError):
        return np.nan


def _settle_order(orders: list[Floats], quote: Callable[[int], str], options: Options) -> Floats:
    """The one order in which the whole column makes sense."""
    day_first, month_first, year_first = orders
    dated = ~np.isnan(orders).all(axis=0)
    readings: dict[DateOrder, Floats] = dict(zip(get_args(DateOrder), (day_first, month_first), strict=True))
    possible = [days for days in readings.values() if not np.isnan(days[dated]).any()]
    # 24-01-15 could be in 2015, but then the next row would be a year away.
    if not np.isnan(year_first[dated]).any() and all(_step(year_first) < _step(days) for days in possible):
        return year_first
    if not possible:
        first, second = (quote(int(np.argmax(dated & np.isnan(days)))) for days in readings.values())
        raise GlassdeskError(
            f"{first} cannot be day first and {second} cannot be month first. Write all dates the same way."
        )
    differing = np.flatnonzero(dated & (possible[0] != possible[-1]))
    if not len(differing):
        return possible[0]
    if options.dates:
        return readings[options.dates]
    example = differing[0]
    raise QuestionError(
        f"Does the day or the month come first in {quote(example)}? No date in the file shows which.",
        *(
            Answer(_spelled(days[example]), f"--dates {order}", replace(options, dates=order))
            for order, days in readings.items()
        ),
    )


def _spelled(day: float) -> str:
    when = date.fromordinal(_EPOCH.toordinal() + int(day))
    return f"{when.day} {when:%B %Y}"


def _step(days: Floats) -> float:
    steps = np.abs(np.diff(days[~np.isnan(days)]))
    return float(np.median(steps)) if len(steps) else 0


def _day_shift(days: Floats, clock: Floats) -> Floats:
    """In another zone, an exchange's Monday to Friday can be Sunday to Thursday or Tuesday to Saturday."""
    monday, friday, saturday, sunday = 0, 4, 5, 6
    weekday = (days + 3) % 7
    late, early = clock >= 11 * _HOUR, (clock > 0) & (clock < 11 * _HOUR)
    if sunday in weekday[late] and friday not in weekday[late]:
        return late * 1.0
    return early * -float(saturday in weekday[early] and monday not in weekday[early])


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise GlassdeskError(f"There is no time zone named {name!r}. Write it like Asia/Tokyo.") from None


def _in_zone(days: Floats, clock: Floats, offset: Floats, zone: ZoneInfo) -> Floats:
    instants = pd.to_datetime(days * _DAY + clock - offset, unit="s", utc=True)
    local = instants.tz_convert(zone).tz_localize(None) - pd.Timestamp(0)
    return np.where(np.isnan(offset), days, local.days)
