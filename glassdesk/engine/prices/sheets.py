"""Files as grids of cells, before anything is known about what the cells mean."""

import csv
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet
import python_calamine
from bs4.dammit import UnicodeDammit

from glassdesk.engine.prices.dates import looks_like_date
from glassdesk.errors import GlassdeskError
from glassdesk.records.arrays import Ints

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
SUFFIXES = (".csv", ".tsv", ".txt", ".gz", *WORKBOOKS, *PARQUET)
MOST_BYTES = 2**31
TOP_ROWS = 100
"""The header and the first prices must lie within this many rows."""

RowTest = Callable[[list[str]], bool]


@dataclass(frozen=True)
class Sheet:
    """`top` has the first rows as text. `columns` has every row, in any order, and `rows` their numbers."""

    label: str
    top: list[list[str]]
    columns: list[pa.ChunkedArray]
    rows: Ints
    tab: str = ""
    """Its name within a workbook."""
    separator: str | None = None

    def at(self, row: int | np.integer) -> str:
        return f"{self.label}, row {row}"


def _is_dated(row: list[str]) -> bool:
    return len(row) > 1 and any(map(looks_like_date, row))


def read_sheets(path: Path, is_data: RowTest = _is_dated) -> list[Sheet]:
    """`is_data` tells the rows that matter from titles and footers, which settles the separator."""
    suffix = path.suffix.lower()
    try:
        _check_size(path, path.stat().st_size)
        if suffix in WORKBOOKS:
            return list(_workbook(path))
        return [_parquet(path) if suffix in PARQUET else _delimited(path, is_data)]
    except (
        OSError,
        EOFError,
        zlib.error,
        csv.Error,
        pa.ArrowException,
        python_calamine.CalamineError,
    ) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0][:200]
        raise GlassdeskError(f"Cannot read {path}: {cause}. Check the path, or export it again.") from error


def _check_size(path: Path, size: int) -> None:
    if size > MOST_BYTES:
        raise GlassdeskError(f"{path} holds more than 2 GB. Export fewer tickers or a shorter period.")


def _parquet(path: Path) -> Sheet:
    with pyarrow.parquet.ParquetFile(path) as file:
        _check_size(path, 8 * file.metadata.num_rows * file.metadata.num_columns)
        table = file.read()
    flat = [n for n, kind in enumerate(table.schema.types) if not (kind.num_fields or "binary" in str(kind))]
    table = table.select(flat)
    top = zip(*(column[:TOP_ROWS].to_pylist() for column in table.columns), strict=True)
    rows = np.arange(len(table)) + 2  # As if the names were the first row.
    return Sheet(path.name, [table.column_names, *map(_texts, top)], table.columns, rows)


def _workbook(path: Path) -> Iterator[Sheet]:
    with python_calamine.CalamineWorkbook.from_path(path) as book:
        for tab in book.sheet_names:
            grid = book.get_sheet_by_name(tab, load_merged_cells=False).to_python(skip_empty_area=False)
            cells = list(map(_texts, grid))
            rows = np.arange(len(cells)) + 1
            yield Sheet(f"{path.name} [{tab}]", cells[:TOP_ROWS], _table(cells).columns, rows, tab)


def _texts(row: Sequence[object]) -> list[str]:
    return ["" if cell is None else str(cell).removesuffix(".0") for cell in row]


def _table(rows: Sequence[Sequence[str]]) -> pa.Table:
    columns = enumerate(zip_longest(*rows))
    return pa.table({str(n): pa.array([cell or None for cell in cells], pa.string()) for n, cells in columns})


def _delimited(path: Path, is_data: RowTest) -> Sheet:
    text = _utf8(path)
    tops = {separator: _top(text, separator) for separator in "\t;|, "}
    dated = {mark: Counter(len(row) for row in top if is_data(row)) for mark, top in tops.items()}
    # Commas and spaces also occur inside cells and titles, so an earlier mark wins if it does half as well.
    most = max(widths.total() for widths in dated.values())
    separator = next(mark for mark, widths in dated.items() if 2 * widths.total() >= most)
    top, widths = tops[separator], dated[separator]
    if not widths:
        return Sheet(path.name, [], [], np.arange(0))
    if separator == " ":
        text = re.sub(rb"(?m)^ +| +(?= |\r?$)", b"", text)
    text = text.replace(f'{separator} "'.encode(), f'{separator}"'.encode())
    table, rows = _parse(text, separator, widths.most_common(1)[0][0], path.name)
    sheet = Sheet(path.name, top, table.columns, rows, separator=separator)
    if text.count(b"\n") > len(table):
        _refuse_open_quote(sheet)
    return sheet


def _utf8(path: Path) -> bytes:
    content = _unzipped(path) if path.suffix.lower() == ".gz" else path.read_bytes()
    return str(UnicodeDammit(content or b"\n", user_encodings=["utf-8", "cp1252"]).unicode_markup).encode()


def _unzipped(path: Path) -> bytes:
    content = io.BytesIO()
    with gzip.open(path) as file:
        while content.write(file.read(2**24)):
            _check_size(path, content.tell())
    return content.getvalue()


def _top(text: bytes, separator: str) -> list[list[str]]:
    lines = islice(io.TextIOWrapper(io.BytesIO(text), "utf-8"), TOP_ROWS)
    try:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:  # With the wrong separator, a long row is one oversized cell.
        return []


def _parse(text: bytes, separator: str, width: int, label: str) -> tuple[pa.Table, Ints]:
    """Arrow reads the rows of the usual width. The few others, such as titles and footers, come last."""
    uneven: dict[int, list[str]] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        uneven[row.number] = next(csv.reader([row.text], delimiter=separator))
        return "skip"

    names = list(map(str, range(width)))
    table = pyarrow.csv.read_csv(
        pa.BufferReader(text),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=2**23),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), null_values=[""], strings_can_be_null=True
        ),
    )
    total = len(table) + len(uneven)
    last = uneven.get(total, [])
    if _is_dated(last) and len(last) < width and not text.endswith((b"\n", b"\r")):
        raise GlassdeskError(f"{label}, row {total}: the file stops in the middle of a row. Export it again.")
    places = np.array(list(uneven), int)
    rows = np.append(np.delete(np.arange(total) + 1, places - 1), places)
    return pa.concat_tables([table, _table(list(uneven.values()))], promote_options="default"), rows


def _refuse_open_quote(sheet: Sheet) -> None:
    """A cell may span lines, but one that holds further rows would make them vanish."""
    for column in sheet.columns:
        swallowed = pc.match_substring_regex(column, rf"\n[^\n]*\d[{sheet.separator}] ?\d")
        if (first := pc.index(swallowed, True).as_py()) >= 0:
            raise GlassdeskError(f"{sheet.at(sheet.rows[first])}: a quotation mark is never closed. Remove it.")
