"""A file of yearly returns: a row for each year, and a column for each asset."""

import re
from pathlib import Path

import numpy as np

from glassdesk.engine.prices.numbers import read_percentages
from glassdesk.engine.prices.sheets import Sheet, read_sheets
from glassdesk.engine.prices.words import fold
from glassdesk.errors import GlassdeskError
from glassdesk.records.arrays import Floats
from glassdesk.records.goal import ASSETS, INFLATION, Yearly

MOST_ASSETS, MOST_YEARS = 20, 1000
_YEAR = re.compile(r"(?:^|\D)((?:1[6-9]|2[01])\d\d)(?:\D|$)")
_WORDS = (
    "world|global|developed",
    "emerging",
    r"^(?!.*(high|junk)).*bond",
    r"high.?yield|junk",
    r"cash|t.?bill",
    "reit|property|real.estate",
    "hedge",
)
_KNOWN = {INFLATION: "inflation|cpi"} | dict(zip(ASSETS, _WORDS, strict=True))
_LAYOUT = "It needs a header such as year,stocks,bonds,inflation and rows such as 2008,-0.37,0.05,0.001."


def read_yearly(path: Path) -> Yearly:
    """Columns that are among Lek's assets take their names, and the others keep their own."""
    for sheet in read_sheets(path, _has_year):
        first = next((number for number, row in enumerate(sheet.top) if _has_year(row)), 0)
        if headers := [row for row in sheet.top[:first] if sum(map(bool, row)) > 1]:
            named = [row for row in headers if _year_columns(row)]  # Units may have a row of their own beneath.
            return _table(sheet, (named or headers)[-1], first)
    raise GlassdeskError(f"No yearly returns found in {path}. {_LAYOUT}")


def _has_year(row: list[str]) -> bool:
    years = [cell for cell in row if _YEAR.search(cell)]
    return bool(years) and any(re.fullmatch(r"[^a-zA-Z]*\d.{0,5}", cell) for cell in row if cell != years[0])


def _year_columns(header: list[str]) -> list[int]:
    return [column for column, cell in enumerate(header) if re.fullmatch(r"(calendar.)?(year|date)s?", fold(cell))]


def _table(sheet: Sheet, header: list[str], above: int) -> Yearly:
    dated, *_ = _year_columns(header) or [column for column, cell in enumerate(sheet.top[above]) if cell]
    cells = [str(cell or "") for cell in sheet.columns[dated].to_pylist()]
    found = [_YEAR.search(cell) if len(cell) < 30 else None for cell in cells]
    kept = np.array([bool(year) for year in found]) & (sheet.rows > above)
    years, rows = np.array([int(year[1]) if year else 0 for year in found])[kept], sheet.rows[kept]
    columns = [column for column, name in enumerate(header[: len(sheet.columns)]) if name and column != dated]
    if not columns or len(columns) > MOST_ASSETS + 1 or len(years) > MOST_YEARS:
        raise GlassdeskError(f"{sheet.label} must have 1 to {MOST_ASSETS} assets and up to {MOST_YEARS:,} years.")
    order = np.argsort(years, kind="stable")
    for twice in order[1:][np.diff(years[order]) == 0]:
        raise GlassdeskError(f"{sheet.at(rows[twice])}: {years[twice]} appears twice. Give one row for each year.")
    values, marked = read_percentages(sheet, [sheet.columns[column].filter(kept) for column in columns])
    is_text = np.isinf(values).any(axis=0) & ~np.isfinite(values).any(axis=0)
    values, marked, columns = values[:, ~is_text], marked[:, ~is_text], np.array(columns)[~is_text].tolist()
    for row, column in np.argwhere(np.isinf(values)):
        raise GlassdeskError(f"{sheet.at(rows[row])}: {header[columns[column]]} is not a number. Leave a gap empty.")
    values = _fractions(sheet, values, marked)
    for row, column in np.argwhere((values <= -1) | (values > 100)):
        raise GlassdeskError(f"{sheet.at(rows[row])}: {header[columns[column]]} is not between −100% and 10,000%.")
    named = dict(zip(_names([header[column] for column in columns]), values[order].T, strict=True))
    inflation = named.pop(INFLATION, None)
    if not named:
        raise GlassdeskError(f"{sheet.label} has no assets with returns. {_LAYOUT}")
    return Yearly(tuple(years[order].tolist()), tuple(named), np.column_stack([*named.values()]), inflation)


def _fractions(sheet: Sheet, values: Floats, marked: np.ndarray) -> Floats:
    """Numbers without a percent sign are told apart by their size: a usual year is 0.07, or 7."""
    bare = np.abs(values[~marked & np.isfinite(values) & (values != 0)])
    usual = np.median(bare) if len(bare) else 0
    if 0.5 < usual < 1.5:
        raise GlassdeskError(
            f"The returns in {sheet.label} are around {usual:.2g}, which could be fractions, percentages or growth "
            "factors. Write them like 0.07 or 7%."
        )
    return np.where(marked | (usual > 1), values / 100, values)


def _names(header: list[str]) -> list[str]:
    names: list[str] = []
    for cell in header:
        known = (name for name, words in _KNOWN.items() if re.search(words, fold(cell)) and name not in names)
        name = next(known, re.sub(r"[\W_]+", "-", cell.upper()).strip("-")[:24] or "ASSET")
        names.append(f"{name}-{len(names) + 1}" if name in names else name)
    return names
