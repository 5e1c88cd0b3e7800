"""Adding prices, from files or from Yahoo. Nothing is stored until all of them have passed every check."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from glassdesk.desk.data import DEMO, load_prices
from glassdesk.desk.workspace import Workspace, check_name
from glassdesk.engine.prices.notes import Notes
from glassdesk.engine.prices.options import Answer, DateOrder, DecimalMark, Options, QuestionError
from glassdesk.engine.prices.words import clean_ticker
from glassdesk.errors import GlassdeskError, TryLaterError, UnknownNameError
from glassdesk.records.prices import DataSet
from glassdesk.records.progress import Progress, Report, silent
from glassdesk.store import datasets

if TYPE_CHECKING:
    from glassdesk.engine.prices.history import History

__all__ = ["Added", "Answer", "DateOrder", "DecimalMark", "Options", "QuestionError", "fetch", "import_files"]

MOST_DOWNLOADS = 5_000
_DEFAULTS = Options()


@dataclass(frozen=True)
class Added:
    """The data set as it now stands, and the lines that say what was read, skipped or changed."""

    dataset: DataSet
    lines: tuple[str, ...]


def import_files(
    workspace: Workspace,
    paths: Sequence[Path],
    name: str,
    options: Options = _DEFAULTS,
    report: Report = silent,
) -> Added:
    """Read files and folders into a data set. A `QuestionError` offers the options to call again with."""
    target = _Target(workspace, name, options)
    from glassdesk.engine.prices.files import read_files
    from glassdesk.engine.prices.joining import join

    added = read_files([path.expanduser() for path in paths], options, target.notes, report)
    return target.save(join(target.stored(), added, options, target.notes), "files", target.index, report)


def fetch(
    workspace: Workspace,
    tickers: Sequence[str],
    name: str,
    options: Options = _DEFAULTS,
    report: Report = silent,
) -> Added:
    """Download tickers, or `dow30`, into a data set. One that came from Yahoo is brought up to date."""
    target = _Target(workspace, name, options, updates="yahoo")
    from glassdesk.engine.prices import yahoo
    from glassdesk.engine.prices.joining import join

    stored, options = target.stored(), replace(options, index=target.index)
    wanted, optional = _symbols(tickers), set()
    if "DOW30" in wanted:
        wanted = [*yahoo.DOW30, yahoo.DOW_INDEX, *(ticker for ticker in wanted if ticker != "DOW30")]
        options, optional = replace(options, index=options.index or yahoo.DOW_INDEX), set(yahoo.DELISTED)
    if (old := target.existing) and (not tickers or (old.source == "yahoo" and stored)):
        wanted += old.tickers
        optional |= {ticker for ticker, history in stored.items() if history.dates[-1].item() < old.last_date}
    if options.index and options.index not in stored:
        wanted += _symbols([options.index])
    if not 0 < len(wanted) <= MOST_DOWNLOADS:
        raise GlassdeskError(f"Name from 1 to {MOST_DOWNLOADS:,} tickers, such as AAPL MSFT, or dow30.")

    from_files = old is not None and old.source != "yahoo" and bool(stored)
    cache = workspace.database.path.parent / "yahoo"
    fresh = yahoo.download(
        list(dict.fromkeys(wanted)),
        {} if from_files else stored,
        optional,
        options,
        cache,
        target.notes,
        report,
    )
    if from_files:
        return target.save(join(stored, fresh, options, target.notes), "files", options.index, report)
    return target.save(stored | fresh, "yahoo", options.index, report)


def _symbols(texts: Sequence[str]) -> list[str]:
    symbols = [clean_ticker(word) for text in texts for word in text.replace(",", " ").split()]
    for symbol in symbols:
        if not re.fullmatch(r"\^?\w[\w.=&-]{0,30}", symbol, re.ASCII):
            raise GlassdeskError(f"{symbol!r} is not a Yahoo symbol. They look like BRK-B, SAP.DE and ^DJI.")
    return symbols


class _Target:
    """The data set that is being written, checked before any slow work starts."""

    def __init__(self, workspace: Workspace, name: str, options: Options, updates: str | None = None) -> None:
        self._workspace, self._name, self.notes = workspace, check_name("data set", name), Notes()
        if name == DEMO:
            raise GlassdeskError(f"{DEMO} is built in and cannot be changed. Choose another name.")
        with workspace.database.reading() as connection:
            known = datasets.list_datasets(connection)
        self.existing = known.get(name)
        self._kept = None if options.existing == "replace" else self.existing
        self.index = clean_ticker(options.index or "") or (self._kept.index if self._kept else None)
        if self.existing is None and options.existing == "append":
            raise UnknownNameError("data set", name, known, "Leave out --append to start one.")
        if self.existing and not options.existing and self.existing.source != updates:
            raise QuestionError(
                f"There is already a data set named {name}.",
                Answer("add to its prices", "--append", replace(options, existing="append")),
                Answer("replace its prices", "--replace", replace(options, existing="replace")),
            )

    def stored(self) -> dict[str, "History"]:
        """The prices that are to be kept."""
        from glassdesk.engine.prices.history import to_histories

        return to_histories(load_prices(self._workspace, self._kept)) if self._kept else {}

    def save(self, histories: dict[str, "History"], source: str, index: str | None, report: Report) -> Added:
        from glassdesk.engine.prices.history import to_prices

        prices = to_prices(histories, index, self.notes)
        if self._kept and self._kept.events_known and not prices.events_known:
            self.notes.add(
                "not all splits and dividends are known now, so sessions will use adjusted prices", self._name
            )
        report(Progress("Storing", 0, 1))
        with self._workspace.database.writing() as connection:
            if datasets.list_datasets(connection).get(self._name) != self.existing:
                raise TryLaterError(f"Another command changed {self._name} in the meantime. Try again.")
            dataset = datasets.save_prices(connection, self._name, prices, source)
            report(Progress("Storing", 1, 1))  # The last chance to cancel: it rolls the transaction back.
        return Added(dataset, self.notes.lines())
