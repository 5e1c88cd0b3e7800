"""Numbers as people and spreadsheets write them."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from glassdesk.engine.prices.options import Answer, DecimalMark, Options, QuestionError
from glassdesk.engine.prices.sheets import Sheet
from glassdesk.engine.prices.words import CURRENCIES
from glassdesk.errors import GlassdeskError
from glassdesk.records.arrays import Floats

UNREADABLE = np.inf
"""Stands for a cell that is neither blank nor a number. It only matters in rows that are used."""

_MARKS: dict[DecimalMark, tuple[str, str]] = {"point": (".", ","), "comma": (",", ".")}
_BLANKS = ("", "-", "--", "–", "—", ".", "null", "none", "nan", "na", "n/a", "n.a.", "n/d", "#n/a", "<na>")
_BLANK_CELLS = pa.array({spelling for word in _BLANKS for spelling in (word, word.upper(), word.title())})
_UNITS = {"k": 1e3, "m": 1e6, "mio": 1e6, "b": 1e9, "bn": 1e9, "mrd": 1e9, "t": 1e12, "万": 1e4, "亿": 1e8}
_CURRENCY = rf"(?:[a-z]{{0,2}}\p{{Sc}}|{CURRENCIES}|kr\.?|zł|rs\.?|p)?"


def read_numbers(cells: pa.ChunkedArray, mark: DecimalMark) -> Floats:
    """NaN for a blank cell and `UNREADABLE` for text."""
    if (mark == "point" or _is_numeric(cells)) and (plain := _plain(cells)) is not None:
        return plain
    text = pc.utf8_trim(cells.cast(pa.string()), " \t\xa0$€£")
    text = pc.if_else(pc.is_in(text, _BLANK_CELLS), None, text)
    # After the swap, a number with a thousands mark is never plain.
    swapped = text if mark == "point" else pc.replace_substring(pc.replace_substring(text, ".", "_"), ",", ".")
    return _decorated(text, *_MARKS[mark]) if (plain := _plain(swapped)) is None else plain


def read_ratios(cells: pa.ChunkedArray, mark: DecimalMark) -> Floats:
    """Numbers that may also be written like a split: 4:1, 4/1 or 4 for 1."""
    plain = read_numbers(cells, mark)
    if not np.isinf(plain).any():
        return plain
    sides = pc.extract_regex(cells, r"(?i)^(?P<new>[^:/]+?)(?::|/|-?for-?)(?P<old>[^:/]*[1-9][^:/]*)$")
    new, old = (read_numbers(pc.struct_field(sides, side), mark) for side in ("new", "old"))
    return np.divide(new, old, out=plain.copy(), where=np.isfinite(new) & np.isfinite(old))


def read_percentages(sheet: Sheet, columns: Sequence[pa.ChunkedArray]) -> tuple[Floats, np.ndarray]:
    """(rows, columns) numbers as they are written, and which of them have a percent sign."""
    texts = [column.cast(pa.string()) for column in columns]
    bare = [pc.utf8_trim(text, " %\xa0") for text in texts]
    try:
        mark = decimal_mark(sheet, bare, Options())
    except QuestionError as doubt:
        raise GlassdeskError(f"{doubt.question} Write the numbers without thousands marks.") from None
    marked = [pc.match_substring(text, "%").fill_null(False) for text in texts]
    return np.column_stack([read_numbers(cells, mark) for cells in bare]), np.column_stack(marked)


def decimal_mark(sheet: Sheet, columns: Sequence[pa.ChunkedArray], options: Options) -> DecimalMark:
    """The mark that the cells prove. Only numbers like 1,234 and 1.234 prove nothing."""
    texts = [column.cast(pa.string()) for column in columns if not _is_numeric(column)]
    for length in (20, 500, None):
        cells = pa.chunked_array([chunk for text in texts for chunk in text[:length].chunks], pa.string())
        proofs = {mark: pc.sum(_proves(cells, mark), min_count=0).as_py() for mark in _MARKS}
        if any(proofs.values()):
            return max(proofs, key=lambda mark: proofs[mark])
    # Where commas separate the cells, or the cells have types, a point is no thousands mark.
    doubtful = r"\d,\d" if sheet.separator in (",", None) else r"\d[.,]\d"
    examples = cells.filter(pc.match_substring_regex(cells, doubtful))[:1]
    if options.decimal or not len(examples):
        return options.decimal or "point"
    raise QuestionError(
        f"Which number is {examples[0].as_py()!r} in {sheet.label}? No other shows the decimal mark.",
        *(
            Answer(
                f"{read_numbers(examples, mark)[0]:g}: decimals follow a {mark}",
                f"--decimal {mark}",
                replace(options, decimal=mark),
            )
            for mark in _MARKS
        ),
    )


def _proves(cells: pa.ChunkedArray, mark: DecimalMark) -> pa.ChunkedArray:
    point, group = map(re.escape, _MARKS[mark])
    signs = (
        rf"\d{point}(\d\d?|\d{{4,}})([^\d.,]|$)",
        rf"(^\D*0|\d{{4}}|\d[ '\x{{a0}}\x{{202f}}{group}]\d{{3}}){point}\d+[^\d.,]*$",
        rf"\d{group}\d{{2,3}}{group}\d{{3}}",
    )
    return pc.match_substring_regex(cells, "|".join(signs))


def _is_numeric(cells: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_floating(cells.type) or pa.types.is_integer(cells.type))


def _floats(cells: pa.ChunkedArray) -> Floats:
    return np.asarray(cells.cast(pa.float64(), safe=False))


def _plain(cells: pa.ChunkedArray) -> Floats | None:
    """Plain numbers are the rule, and many times faster to read."""
    try:
        _floats(cells[:20])  # Arrow goes on past a bad cell, and is slow about each one.
        return _floats(cells)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None


def _decorated(text: pa.ChunkedArray, point: str, group: str) -> Floats:
    """Numbers with thousands marks, a currency, a unit such as M, or an accountant's minus."""
    bare = pc.replace_substring_regex(pc.utf8_lower(pc.utf8_normalize(text, "NFKC")), r"[\s'’]", "")
    whole = rf"\d{{1,3}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}|\d+"
    digits = rf"(?:(?:{whole})(?:[{point}]\d*)?|[{point}]\d+)(?:e[-+]?\d+)?"
    parts = pc.extract_regex(
        bare, rf"^[-−+(]?{_CURRENCY}[-−]?(?P<digits>{digits})(?P<unit>{'|'.join(_UNITS)})?{_CURRENCY}[-)]?$"
    )
    ungrouped = pc.replace_substring(pc.struct_field(parts, "digits"), group, "")
    size = _floats(pc.replace_substring(ungrouped, point, "."))
    unit = pc.take(list(_UNITS.values()), pc.index_in(pc.struct_field(parts, "unit"), pa.array(_UNITS)))
    negative = np.asarray(pc.match_substring_regex(bare, r"^\D*[-−(]|-$").fill_null(False))
    blank = np.asarray(pc.starts_with(bare, "#").fill_null(True))  # A spreadsheet's error, such as #DIV/0!.
    values = np.where(negative, -size, size) * _floats(unit.fill_null(1))
    return np.where(np.isnan(size) & ~blank, UNREADABLE, values)
