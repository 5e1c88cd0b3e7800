"""From the cells of one sheet to each ticker's bars."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from glassdesk.engine.prices.dates import read_dates
from glassdesk.engine.prices.history import EVENTS, History
from glassdesk.engine.prices.layout import CLOSES, Fields, Layout, which_close
from glassdesk.engine.prices.notes import Notes
from glassdesk.engine.prices.numbers import decimal_mark, read_numbers, read_ratios
from glassdesk.engine.prices.options import Options
from glassdesk.engine.prices.sheets import Sheet
from glassdesk.engine.prices.unnamed import are_tickers, name_by_values
from glassdesk.engine.prices.words import clean_ticker, role
from glassdesk.errors import GlassdeskError
from glassdesk.formats import listed
from glassdesk.records.arrays import Floats, Ints, Mask
from glassdesk.records.prices import PRICE_COLUMNS

_TEXT_FIELDS = ("ticker", "currency", "event")


@dataclass(frozen=True)
class Source:
    """What outlives a sheet's cells. Files with the same `columns` are taken to follow one convention."""

    label: str
    columns: str
    timed: bool


@dataclass(frozen=True)
class Bars:
    """One ticker's rows in one sheet, in the sheet's order. A row without a close only lists an event."""

    history: History
    source: Source
    rows: Ints

    def at(self, position: int | np.integer) -> str:
        return f"{self.source.label}, row {self.rows[position]}"


class SheetReader:
    """Reads the dated rows of a sheet, and counts the others."""

    def __init__(self, sheet: Sheet, layout: Layout, options: Options, notes: Notes) -> None:
        self._sheet, self._layout, self._options, self._notes = sheet, layout, options, notes
        self._use(sheet.rows >= layout.first_row)
        dates, timed = read_dates(self._cells(layout.date), self._at, options)
        self._timed = timed or not layout.names or any("time" in name.lower() for name in layout.names)
        self._dates = dates[~np.isnat(dates)]
        if np.isnat(dates).any():
            self._skip_undated(np.isnat(dates))
        self._refuse_spill()
        fields = [field for group in layout.groups.values() for field in group.items()]
        numeric = [sheet.columns[n] for field, n in fields if field not in _TEXT_FIELDS]
        self._mark = decimal_mark(sheet, numeric, options)
        if not layout.names or any(field in CLOSES for field, _ in fields):  # Events may be years apart.
            self._refuse_lone_date()

    def read(self, own_ticker: str) -> Iterator[Bars]:
        """`own_ticker` serves where neither the header nor a column names one."""
        layout = self._layout
        groups = {ticker: self._numbers(fields) for ticker, fields in layout.groups.items()}
        if layout.closes_only:
            groups = self._ticker_columns(groups)
        for ticker, columns in groups.items():
            fields = layout.groups[ticker]
            if not layout.names:
                fields = self._name_by_values(fields, columns)
                columns = self._numbers(fields)
            source = Source(self._sheet.label, self._describe(fields), self._timed)
            if "event" in fields:
                columns = self._events(fields["event"], columns["value"])
            if "adj_close" in columns and np.isnan(columns.get("close", np.nan)).all():
                columns["close"] = columns.pop("adj_close")
                fields = fields | {"close": fields["adj_close"]}
            whole = History(ticker or own_ticker, self._dates, columns)
            usable = self._usable(whole, fields, alone=len(groups) == 1)
            for name, positions in self._by_ticker(fields, np.flatnonzero(usable), whole.ticker):
                history = whole.select(positions)
                history.ticker, history.currency = name, self._currency(fields, positions)
                yield Bars(history, source, self._rows[positions])

    def _use(self, rows: Mask) -> None:
        self._used, self._filter, self._rows = rows, pa.array(rows), self._sheet.rows[rows]

    def _cells(self, column: int) -> pa.ChunkedArray:
        return self._sheet.columns[column].filter(self._filter)

    def _texts(self, column: int) -> pa.ChunkedArray:
        return self._cells(column).cast(pa.string()).fill_null("")

    def _matching(self, column: int, pattern: str) -> Mask:
        return np.asarray(pc.match_substring_regex(self._texts(column), pattern))

    def _at(self, position: int | np.integer) -> str:
        return self._sheet.at(self._rows[position])

    def _refuse(self, rows: Mask, column: int, fault: str) -> None:
        if rows.any():
            cell = self._texts(column)[first := int(rows.argmax())].as_py()
            raise GlassdeskError(f"{self._at(first)}: {cell[:60]!r} {fault}")

    def _skip(self, rows: Mask, reason: str) -> None:
        if rows.any():
            self._notes.add_rows(f"Skipped {{}} {reason}", int(rows.sum()), self._at(rows.argmax()))

    def _skip_undated(self, undated: Mask) -> None:
        """Empty rows, footers and totals are left out, but a price with a broken date is not."""
        body, date = self._used, self._layout.date
        dated, others = body.copy(), body.copy()
        dated[body], others[body] = ~undated, undated
        self._use(others)
        columns = range(len(self._sheet.columns))
        filled = np.any([self._matching(n, r"\S") for n in columns], axis=0)
        priced = np.any([self._matching(n, r"^\W*\d[\d\W]*$") for n in columns if n != date], axis=0)
        inside = self._rows < self._sheet.rows[dated].max(initial=0)
        broken = self._matching(date, r"\d") | (inside & ~self._matching(date, r"\pL{3}"))
        self._refuse(priced & broken, date, "is not a date. Write it like 2021-03-31, or remove the row.")
        self._refuse_other_header()
        self._skip(filled, "without a date")
        self._use(dated)

    def _refuse_other_header(self) -> None:
        """Files pasted together repeat their header, which must then name the columns in the same order."""
        headers = np.array([role(text) == "date" for text in self._texts(self._layout.date).to_pylist()])
        for n, name in enumerate(self._layout.names[: len(self._sheet.columns)]) if headers.any() else []:
            other = [role(text) not in ("", role(name)) for text in self._texts(n).to_pylist()]
            self._refuse(headers & other, n, f"stands below {name!r}. Give each table its own file.")

    def _refuse_spill(self) -> None:
        fault = "lies beyond the last named column. Name it, or put numbers that have commas in quotes."
        for n in range(self._layout.width, len(self._sheet.columns)) if self._sheet.separator else []:
            self._refuse(self._matching(n, r"^\s*\d[\d.]*\s*$"), n, fault)

    def _refuse_lone_date(self) -> None:
        """A mistyped year, or a sum of dates in a row of totals, ends up far from every other day."""
        days = np.sort(pc.unique(pa.array(self._dates)).to_numpy(zero_copy_only=False))
        for day, neighbour in (days[:2], days[:-3:-1]) if len(days) >= 10 else []:
            if abs(day - neighbour).astype(int) > 300:
                fault = f"reads as {day}, far from every other date. Correct or remove the row."
                self._refuse(self._dates == day, self._layout.date, fault)

    def _numbers(self, fields: Fields) -> dict[str, Floats]:
        return {
            field: (read_ratios if field in ("split", "value") else read_numbers)(self._cells(n), self._mark)
            for field, n in fields.items()
            if field not in _TEXT_FIELDS
        }

    def _ticker_columns(self, groups: dict[str, dict[str, Floats]]) -> dict[str, dict[str, Floats]]:
        """Leave out columns of text, and stop if the rest are one ticker's bars under unknown names."""
        kept = {}
        for ticker, columns in groups.items():
            if np.isfinite(columns["close"]).sum() > np.isinf(columns["close"]).sum():
                kept[ticker] = columns
            else:
                self._notes.add("left out, as the column has no prices", ticker)
        names = [self._layout.names[self._layout.groups[ticker]["close"]] for ticker in kept]
        if not are_tickers(names, [columns["close"] for columns in kept.values()]):
            raise which_close(self._sheet, names, self._options)
        return kept

    def _name_by_values(self, fields: Fields, columns: dict[str, Floats]) -> Fields:
        places, keys = name_by_values(list(columns.values()), self._dates, self._sheet.label), list(columns)
        texts = {field: n for field, n in fields.items() if field in _TEXT_FIELDS}
        return texts | {field: fields[keys[place]] for field, place in places.items()}

    def _describe(self, fields: Fields) -> str:
        if self._layout.closes_only:
            return "a column of closes for each ticker"
        names = self._layout.names

        def used(field: str, n: int) -> str:
            name = names[n] if names else f"column {n + 1}"
            same = not name or "" not in self._layout.groups or re.sub(r"\W+", "_", name.lower()) == field
            return field if same else f"{field} ({name})"

        return listed([used(field, n) for field, n in ({"date": self._layout.date} | fields).items()])

    def _events(self, column: int, values: Floats) -> dict[str, Floats]:
        kinds = {event: self._matching(column, f"(?i){event[:3]}") for event in EVENTS}
        fault = "is neither a split nor a dividend. Correct or remove the row."
        self._refuse(kinds["split"] == kinds["dividend"], column, fault)
        return {event: np.where(listed_here, values, np.nan) for event, listed_here in kinds.items()}

    def _usable(self, whole: History, fields: Fields, alone: bool) -> Mask:
        """The rows with a close or an event, once their numbers are known to be sound."""
        priced = ~np.isnan(whole["close"])
        for field, values in whole.columns.items():
            if field not in PRICE_COLUMNS:
                whole.blank(np.isinf(values), field)
                continue
            column, rows = fields.get(field, fields.get("value", 0)), priced | (field in EVENTS)
            self._refuse(rows & np.isinf(values), column, "is not a number. Correct or remove the row.")
            impossible = values <= 0 if field.endswith("close") else values < 0
            fault = f"cannot be the {field.replace('_', ' ')}, which must be positive. Correct or remove the row."
            self._refuse(rows & impossible, column, fault)
        whole.blank(np.isin(whole["split"], (0, 1)), "split")
        whole.blank(whole["dividend"] == 0, "dividend")
        usable = priced | ~np.isnan(whole["split"]) | ~np.isnan(whole["dividend"])
        if "close" in whole.columns:
            # Beside other tickers, a blank before the first close or after the last is no gap.
            days = self._dates[priced]
            expected = alone or (len(days) > 0 and (self._dates > days.min()) & (self._dates < days.max()))
            self._skip(~usable & expected, "without a close" if alone else "for a ticker with no close that day")
        return usable

    def _by_ticker(self, fields: Fields, positions: Ints, fallback: str) -> Iterator[tuple[str, Ints]]:
        if not len(positions):
            return
        if "ticker" not in fields or self._sheet.columns[fields["ticker"]].null_count >= len(self._rows):
            yield fallback, positions
            return
        cells = self._texts(fields["ticker"])
        spellings = pc.unique(cells)
        tickers, of_spelling = np.unique(list(map(clean_ticker, spellings.to_pylist())), return_inverse=True)
        codes = of_spelling[pc.index_in(cells, spellings).to_numpy()[positions]]
        order = np.argsort(codes, kind="stable")
        for group in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
            if not (ticker := str(tickers[codes[group[0]]])):
                raise GlassdeskError(f"{self._at(positions[group[0]])} has no ticker. Fill it in or remove the row.")
            yield ticker, positions[group]

    def _currency(self, fields: Fields, positions: Ints) -> str | None:
        if "currency" not in fields:
            return None
        cell = self._sheet.columns[fields["currency"]][np.flatnonzero(self._used)[positions[0]]]
        return clean_ticker(str(cell.as_py() or "")) or None
