"""`glassdesk data`: bring prices in and look at them."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from glassdesk.cli.shared import AsJson, open_workspace, print_json, print_table

app = typer.Typer(help="Import, download and list prices.", no_args_is_help=True)


@app.command("import")
def import_(paths: list[Path], name: Annotated[str, typer.Option()], as_json: AsJson = False) -> None:
    """Read price files into a data set."""
    from glassdesk.desk.importing import import_files

    import_files(open_workspace(), paths, name)
    show(name, as_json)


@app.command()
def show(name: str, as_json: AsJson = False) -> None:
    """Show how much history each ticker of a data set has."""
    from glassdesk.desk.data import find_dataset, ticker_spans

    workspace = open_workspace()
    dataset = find_dataset(workspace, name)
    spans = {ticker: asdict(span) for ticker, span in ticker_spans(workspace, dataset).items()}
    if as_json:
        print_json(asdict(dataset) | {"tickers": spans})
    else:
        rows = [[ticker, *map(str, span.values())] for ticker, span in spans.items()]
        print_table(["ticker", "rows", "first", "last", "last close"], rows)


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the data sets."""
    from glassdesk.desk.data import list_datasets

    known = list_datasets(open_workspace()).values()
    if as_json:
        print_json({"data": [asdict(dataset) for dataset in known]})
    else:
        print_table(["name", "tickers"], [[dataset.name, str(len(dataset.tickers))] for dataset in known])
