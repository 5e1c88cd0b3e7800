"""Which rows of a sheet are prices, and what each column holds."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate

from glassdesk.engine.prices.dates import looks_like_date
from glassdesk.engine.prices.history import EVENTS
from glassdesk.engine.prices.notes import some
from glassdesk.engine.prices.options import Answer, Options, QuestionError
from glassdesk.engine.prices.sheets import Sheet
from glassdesk.engine.prices.words import clean_ticker, fold, indicator, is_currency, meaning, role
from glassdesk.errors import GlassdeskError
from glassdesk.records.prices import PRICE_COLUMNS

CLOSES = {"close", "adj_close"}
_LETTERS = {"o": "open", "h": "high", "l": "low", "c": "close", "v": "volume"}
_ROW_NUMBERS = re.compile(r"|unnamed.*|index|__index.*|#|no\.?")
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"\W{0,3}\d[\d\WeE]*\w{0,3}")
_DECIMAL = re.compile(r"[\d.,]+[.,]\d+")
_COUNTED = re.compile(r"(?!(19|20)\d\d[01]\d[0-3]\d$)\d*\.?\d+")

Fields = dict[str, int]
"""The column of each role, and of each indicator."""


@dataclass(frozen=True)
class Layout:
    """`groups` has the fields of each ticker that the header names, or of "" where it names none."""

    first_row: int
    date: int
    names: list[str]
    """Empty without a header. Then the numbers are named 0, 1 and so on, and their values must tell."""
    groups: dict[str, Fields]
    closes_only: bool = False
    """No column is known by name, so each is taken for a ticker."""

    @property
    def width(self) -> int:
        """The columns up to the last that has a name or a use."""
        used = (n for fields in self.groups.values() for n in fields.values())
        return 1 + max(self.date, *used, *(n for n, name in enumerate(self.names) if name), 0)


def find_layout(sheet: Sheet, options: Options) -> Layout | None:
    """None for a sheet with no dated rows, such as a page of notes."""
    width = len(sheet.columns)
    top = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in sheet.top]
    if (date := _date_column(top, width)) is None:
        return None
    dated = [n for n, row in enumerate(top) if looks_like_date(row[date])]
    names_at = (n for n in range(dated[-1]) if n not in dated and _names_columns(top[n]))
    # A title block may have dates and known words of its own.
    below = max(names_at, key=lambda n: sum(map(bool, top[n])), default=-1)
    start = next(n for n in dated if n > below)
    while start - 1 > below >= 0 and any(map(_DECIMAL.fullmatch, top[start - 1])):
        start -= 1  # Prices with a broken date are no part of the header.
    header = [row for row in top[:start] if any(row[:date] + row[date + 1 :])]
    names = max(reversed(header), key=lambda row: _richness(row, date), default=[])
    body = [top[n] for n in dated if n >= start]
    if 2 * sum(map(bool, names)) < sum(map(bool, body[0])) and not CLOSES & set(map(role, names)):
        return Layout(start + 1, date, [], {"": _unnamed_fields(body, date)})
    others = [row for row in reversed(header) if row is not names]
    if date == 0 and role(names[0]) != "date" and names[0] and not names[-1] and body[0][-1] and not others:
        names = ["", *names[:-1]]  # R leaves out the name of the first column.
    if role(names[date]) == "date" and names.count(names[date]) > 1:
        raise GlassdeskError(f"{sheet.label} has tables side by side. Give each its own file or sheet.")
    columns = {n: name for n, name in enumerate(names[:width]) if n != date}
    layout = Layout(start + 1, date, names, {})
    if groups := _stacked_groups(columns, others) or _named_groups(sheet, columns, body, options):
        return replace(layout, groups=groups)
    return replace(layout, groups=_ticker_columns(sheet, columns, options), closes_only=True)


def which_close(sheet: Sheet, names: list[str], options: Options) -> GlassdeskError:
    question = f"{sheet.label} has no column that is known as the close, only {some(names, 12)}."
    answers = [
        Answer(f"{name} is the close", f"--close {shlex.quote(name)}", replace(options, close_column=name))
        for name in names[:12]
        if role(name) in ("", "other", "value")
    ]
    return QuestionError(question, *answers) if answers else GlassdeskError(f"{question} Export closes too.")


def _date_column(top: list[list[str]], width: int) -> int | None:
    """A column named as dates, else one with written dates, else a first column of serial or Unix times."""
    rows = [row for row in top if sum(map(bool, row)) > 1]
    first = next((n for n in range(width) if any(row[n] for row in rows)), 0)
    ranked = []
    for n in range(width):
        numbered = [row[n] for row in rows if _DIGIT.search(row[n])][-20:]
        meanings = {meaning(row[n]) for row in rows if not row[n][:1].isdigit()}
        named = [rank for field, rank in meanings if field == "date"]
        written = not all(_COUNTED.fullmatch(cell) for cell in numbered[-3:])
        candidate = numbered and (named or written or n <= first + 1)
        if candidate and 2 * sum(map(looks_like_date, numbered)) >= len(numbered):
            ranked.append((min(named, default=99), not written, n))
    return min(ranked)[-1] if ranked else None


def _names_columns(row: list[str]) -> bool:
    return sum(map(bool, row)) > 1 and any(role(cell) in ("date", *CLOSES) for cell in row)


def _richness(row: list[str], date: int) -> tuple[int, int]:
    """The row of names has the most known names beside a close, or else the most different ones."""
    cells = row[:date] + row[date + 1 :]
    roles = [role(cell) for cell in cells]
    return sum(map(bool, roles)) * bool(CLOSES.intersection(roles)), len(set(cells) - {""})


def _unnamed_fields(body: list[list[str]], date: int) -> Fields:
    fields: Fields = {}
    for n, cell in enumerate(max(body, key=lambda row: sum(bool(_NUMBER.fullmatch(cell)) for cell in row))):
        if n > date and _NUMBER.fullmatch(cell) and ":" not in cell:
            fields[str(len(fields.keys() - {"ticker"}))] = n
        elif n != date and re.search(r"[^\W\d]", cell) and not fields:
            fields["ticker"] = n
    return fields


def _size(groups: dict[str, Fields]) -> int:
    return sum(map(len, groups.values()))


def _spread(cells: Iterable[str]) -> list[str]:
    """A merged cell covers the blanks to its right."""
    return list(accumulate(cells, lambda left, cell: cell or left, initial=""))[1:]


def _stacked_groups(columns: dict[int, str], others: list[list[str]]) -> dict[str, Fields]:
    """Tickers in one header row and fields in another."""
    fields = _spread(map(role, columns.values()))
    for row in others if CLOSES.intersection(fields) else []:
        cells = [clean_ticker(row[n]) for n in columns]
        pairs = [
            (ticker, field, n)
            for (n, name), cell, ticker, field in zip(columns.items(), cells, _spread(cells), fields, strict=True)
            if field in PRICE_COLUMNS and (role(name) or (cell and not name))
        ]
        groups: dict[str, Fields] = defaultdict(dict)
        for ticker, field, n in pairs:
            groups[ticker][field] = n
        repeated = len(pairs) > 1 and all(row[n] for *_, n in pairs)
        if (
            _size(groups) == len(pairs)
            and all(CLOSES & group.keys() for group in groups.values())
            and all(re.search(r"\w", ticker) and not is_currency(ticker) for ticker in groups)
            and (len(groups) > 1 or repeated or role(row[0]) == "ticker")
        ):
            return groups
    return {}


def _named_groups(sheet: Sheet, columns: dict[int, str], body: list[list[str]], options: Options) -> dict[str, Fields]:
    fields = _fields(sheet, columns, options)
    if CLOSES & fields.keys():
        return {"": {field: n for field, n in fields.items() if field not in ("event", "value")}}
    readings = (_joined_groups(columns, ticker_first) for ticker_first in (True, False))
    groups, named = max(readings, key=_size), sum(map(bool, columns.values()))
    if 2 * _size(groups) > named:
        return groups
    if {"event", "value"} <= fields.keys() and re.search("div|split", fold(body[0][fields["event"]])):
        return {"": fields}
    if fields.keys() & EVENTS and not fields.keys() & {"open", "high", "low"}:
        return {"": fields}
    if "value" in fields and ("ticker" in fields or named <= 3 or "other" in map(role, columns.values())):
        return {"": {"close" if field == "value" else field: n for field, n in fields.items()}}
    return {}


def _fields(sheet: Sheet, columns: dict[int, str], options: Options) -> Fields:
    # Single letters are also tickers, so they only count in a narrow table that has all four.
    lettered = len(columns) < 12 and set("ohlc") <= set(map(fold, columns.values()))
    candidates = defaultdict(list)
    for n, name in columns.items():
        field, rank = meaning(_LETTERS.get(fold(name), name) if lettered else name)
        if options.close_column and fold(name) == fold(options.close_column):
            field, rank = "close", -1
        # Among many columns, a rare name such as MAX or LTP is more likely a ticker.
        if (field := field or indicator(name) or "") and (len(columns) <= 30 or rank <= 2):
            candidates[field].append((rank, n))
    for field in CLOSES & candidates.keys():
        (rank, n), *rest = sorted(candidates[field])
        if rest and rest[0][0] == rank:
            raise GlassdeskError(
                f"{sheet.label} has both {columns[n]!r} and {columns[rest[0][1]]!r} for the close. "
                "Remove one, or put each ticker above its columns."
            )
    return {field: min(ranked)[1] for field, ranked in candidates.items() if field not in ("date", "other")}


def _joined_groups(columns: dict[int, str], ticker_first: bool) -> dict[str, Fields]:
    """Names that hold both, like `AAPL.Close`, `Adj Close_BRK.B` or `('Close', 'AAPL')`."""
    groups: dict[str, Fields] = defaultdict(dict)
    for n, name in columns.items():
        name = re.sub(r"[()'\"]", "", name)
        cuts = [(name[: cut.start()], name[cut.end() :]) for cut in re.finditer(r"[ _.,:|]+", name)]
        for ticker, field in cuts if ticker_first else (cut[::-1] for cut in reversed(cuts)):
            if ticker and role(field) in PRICE_COLUMNS:
                groups[clean_ticker(ticker)].setdefault(role(field), n)
                break
    return {ticker: group for ticker, group in groups.items() if CLOSES & group.keys()}


def _ticker_columns(sheet: Sheet, columns: dict[int, str], options: Options) -> dict[str, Fields]:
    named = {n: name for n, name in columns.items() if not _ROW_NUMBERS.fullmatch(fold(name))}
    # LOW and OPEN are tickers too, so it takes more than them to make a table of bars.
    fields = {role(name) for name in named.values()}
    of_bars = fields & {"volume", "ticker", "other"} or {"high", "low"} <= fields
    if "" not in fields or (of_bars and len(named) < 12):
        raise which_close(sheet, list(named.values()), options)
    groups: dict[str, Fields] = {}
    for n, name in named.items():
        if groups.setdefault(clean_ticker(name), {"close": n}) != {"close": n}:
            raise GlassdeskError(f"{sheet.label} has two columns named {name!r}. Remove or rename one.")
    return groups
