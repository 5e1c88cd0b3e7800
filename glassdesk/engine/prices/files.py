"""From price files to one checked history for each ticker."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from glassdesk.engine.prices.bars import Bars, SheetReader
from glassdesk.engine.prices.combine import combine, drop_foreign_ranges
from glassdesk.engine.prices.events import adjust_for_splits, settle_dividends
from glassdesk.engine.prices.history import EVENTS, MOST_CELLS, History
from glassdesk.engine.prices.jumps import find_jumps, settle_jumps
from glassdesk.engine.prices.layout import find_layout
from glassdesk.engine.prices.notes import Notes, some
from glassdesk.engine.prices.options import Options
from glassdesk.engine.prices.sheets import SUFFIXES, TOP_ROWS, read_sheets
from glassdesk.engine.prices.words import clean_ticker, ticker_from_name
from glassdesk.errors import GlassdeskError
from glassdesk.records.progress import Progress, Report


def read_files(paths: Sequence[Path], options: Options, notes: Notes, report: Report) -> dict[str, History]:
    parts = _read_bars(paths, options, notes, report)
    histories = combine(parts, notes)
    if not histories:
        raise GlassdeskError(
            f"There are no closes in {some(list(map(str, paths)))}. Export prices, and give any file of "
            "splits and dividends together with them."
        )
    if any(bars.history.columns.keys() == set(EVENTS) for bars in parts):
        for history in histories.values():  # A ticker that a list of events never mentions had none.
            history.columns |= {event: history[event] for event in EVENTS}
    convention = {bars.history.ticker: bars.source.columns for bars in parts if "close" in bars.history.columns}
    jumped = {(convention[ticker], adjust_for_splits(history, notes)) for ticker, history in histories.items()}
    for ticker, history in histories.items():
        unadjusted = (convention[ticker], True) in jumped and (convention[ticker], False) not in jumped
        settle_dividends(history, unadjusted, notes)
    settle_jumps((jump for history in histories.values() for jump in find_jumps(history)), options, notes)
    return histories


def _read_bars(paths: Sequence[Path], options: Options, notes: Notes, report: Report) -> list[Bars]:
    files = list(dict.fromkeys(file for path in paths for file in _files(path, notes)))
    parts: list[Bars] = []
    rows = 0
    for done, path in enumerate(files):
        report(Progress("Reading", done, len(files), path.name))
        for sheet in _read_file(path, path in paths, options, notes):
            drop_foreign_ranges(sheet, notes)
            parts += sheet
            rows += sum(len(bars.rows) for bars in sheet)
        if rows > MOST_CELLS:
            raise GlassdeskError(f"The files have over {MOST_CELLS:,} rows. Use fewer tickers or a shorter period.")
    report(Progress("Reading", len(files), len(files)))
    return parts


def _files(path: Path, notes: Notes) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = []
    for file in sorted(path.rglob("*")):
        if file.is_file() and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts):
            if file.suffix.lower() in SUFFIXES:
                found.append(file)
            else:
                notes.add("left out, as not a kind of price file", file.name)
    if not found:
        raise GlassdeskError(f"The folder {path} has no price files. They end in {', '.join(SUFFIXES)}.")
    return found


def _read_file(path: Path, asked_for: bool, options: Options, notes: Notes) -> Iterator[list[Bars]]:
    tables = [(sheet, layout) for sheet in read_sheets(path) if (layout := find_layout(sheet, options))]
    if not tables:
        if asked_for or path.suffix.lower() != ".txt":
            raise GlassdeskError(
                f"{path} has no prices in its first {TOP_ROWS} rows. Each row needs a date and a close, "
                "like 2021-03-31,122.15."
            )
        notes.add("left out, as not a kind of price file", path.name)
    stem = Path(path.stem).stem if Path(path.stem).suffix.lower() in SUFFIXES else path.stem
    for sheet, layout in tables:
        ticker = clean_ticker(options.ticker or "") or ticker_from_name(sheet.tab if len(tables) > 1 else stem)
        parts = list(SheetReader(sheet, layout, options, notes).read(ticker or "UNNAMED"))
        notes.add(f"read {parts[0].source.columns}" if parts else "no row has a close", sheet.label)
        yield parts
