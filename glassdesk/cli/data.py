"""`glassdesk data`: bring prices in and look at them."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from glassdesk.cli.shared import AsJson, date_option, open_workspace, print_json, print_table, progress, say
from glassdesk.errors import GlassdeskError
from glassdesk.formats import count, price

if TYPE_CHECKING:
    from glassdesk.desk.workspace import Workspace
    from glassdesk.records.prices import DataSet

app = typer.Typer(help="Import, download and list prices.", no_args_is_help=True)

Name = Annotated[str, typer.Option(help="The name of the data set.")]
Append = Annotated[bool, typer.Option("--append", help="Add to the data set of that name.")]
Replace = Annotated[bool, typer.Option("--replace", help="Replace the data set of that name.")]
Index = Annotated[str | None, typer.Option(metavar="TICKER", help="Show it as a baseline and never trade it.")]
Splits = Annotated[
    list[str] | None, typer.Option("--split", metavar="TICKER:DATE", help="This jump is a split. Or: all.")
]
RealMoves = Annotated[
    list[str] | None, typer.Option("--real-move", metavar="TICKER:DATE", help="This jump is real. Or: all.")
]


@app.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(help="CSV, TSV, gzip, Parquet or xlsx files, or folders.")],
    name: Name,
    append: Append = False,
    replace: Replace = False,
    index: Index = None,
    ticker: Annotated[str | None, typer.Option(help="The ticker of a file that names none.")] = None,
    close: Annotated[str | None, typer.Option(metavar="COLUMN", help="The column of the close.")] = None,
    dates: Annotated[
        Literal["day-first", "month-first"] | None, typer.Option(help="How to read 01/02/2024 when in doubt.")
    ] = None,
    decimal: Annotated[Literal["point", "comma"] | None, typer.Option(help="The decimal mark, when in doubt.")] = None,
    time_zone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="The exchange's, such as Asia/Tokyo, for UTC times.")
    ] = None,
    splits: Splits = None,
    real_moves: RealMoves = None,
    as_json: AsJson = False,
) -> None:
    """Read daily prices from files into a data set.

    Example: glassdesk data import prices.csv --name mine
    """
    from glassdesk.desk.importing import Options, import_files

    shared = _existing(append, replace), index, tuple(splits or ()), tuple(real_moves or ())
    options = Options(*shared, dates=dates, decimal=decimal, time_zone=time_zone, close_column=close, ticker=ticker)
    workspace = open_workspace()
    with progress() as report:
        added = import_files(workspace, paths, name, options, report)
    _print_dataset(workspace, added.dataset, as_json, added.lines)


@app.command()
def fetch(
    name: Name,
    tickers: Annotated[
        list[str] | None, typer.Argument(help="Yahoo symbols, or dow30. Give none to update the data set.")
    ] = None,
    since: Annotated[date | None, date_option("--from", "The first day. By default, 15 years ago.")] = None,
    append: Append = False,
    replace: Replace = False,
    index: Index = None,
    skip_missing: Annotated[
        bool, typer.Option("--skip-missing", help="Go on without the symbols that Yahoo does not know.")
    ] = False,
    splits: Splits = None,
    real_moves: RealMoves = None,
    as_json: AsJson = False,
) -> None:
    """Download daily prices from Yahoo Finance, or bring a downloaded data set up to date.

    Example: glassdesk data fetch AAPL MSFT KO --name mine
    """
    from glassdesk.desk import importing

    shared = _existing(append, replace), index, tuple(splits or ()), tuple(real_moves or ())
    options = importing.Options(*shared, since=since, skip_missing=skip_missing)
    workspace = open_workspace()
    with progress() as report:
        added = importing.fetch(workspace, tickers or [], name, options, report)
    _print_dataset(workspace, added.dataset, as_json, added.lines)


@app.command()
def show(name: Annotated[str, typer.Argument(help="A data set.")], as_json: AsJson = False) -> None:
    """Show how much history each ticker of a data set has.

    Example: glassdesk data show demo
    """
    from glassdesk.desk.data import find_dataset

    workspace = open_workspace()
    _print_dataset(workspace, find_dataset(workspace, name), as_json)


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the data sets."""
    from glassdesk.desk.data import list_datasets

    known = list_datasets(open_workspace()).values()
    if as_json:
        print_json({"data": [asdict(dataset) for dataset in known]})
        return
    rows = [[d.name, d.source, f"{len(d.tickers):,}", str(d.first_date), str(d.last_date)] for d in known]
    print_table(["name", "source", "tickers", "first day", "last day"], rows, text_columns=2)


def _existing(append: bool, replace: bool) -> Literal["append", "replace"] | None:
    if append and replace:
        raise GlassdeskError("--append and --replace exclude each other. Give one of them.")
    return "append" if append else "replace" if replace else None


def _print_dataset(workspace: "Workspace", dataset: "DataSet", as_json: bool, lines: Sequence[str] = ()) -> None:
    from glassdesk.desk.data import ticker_spans

    spans = ticker_spans(workspace, dataset)
    if as_json:
        print_json(asdict(dataset) | {"tickers": {t: asdict(span) for t, span in spans.items()}, "notes": lines})
        return
    rows = [
        [
            ticker + " (index)" * (ticker == dataset.index),
            f"{s.rows:,}",
            str(s.first_date),
            str(s.last_date),
            price(s.last_close),
        ]
        for ticker, s in spans.items()
    ]
    print_table(["ticker", "rows", "first day", "last day", "last adjusted close"], rows)
    kind = "prices with splits and dividends" if dataset.events_known else "adjusted prices"
    currency = f" in {dataset.currency}" if dataset.currency else ""
    period = f"{dataset.first_date} to {dataset.last_date}"
    say(f"\n{dataset.name}: {count(len(spans), 'ticker')}, {period}, {kind}{currency}.")
    for line in lines:
        say(line)
