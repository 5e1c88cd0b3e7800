"""Data sets: finding, describing and adding them."""

from glassdesk.desk.workspace import Workspace
from glassdesk.errors import UnknownNameError
from glassdesk.records.prices import DataSet, Prices, TickerSpan
from glassdesk.store import datasets

DEMO = "demo"


def list_datasets(workspace: Workspace) -> dict[str, DataSet]:
    """Every data set by name. The built-in one is stored the first time anyone looks."""
    with workspace.database.reading() as connection:
        known = datasets.list_datasets(connection)
    if DEMO in known:
        return known
    from glassdesk.engine.prices.sample import sample_prices

    sample = sample_prices()
    with workspace.database.writing() as connection:
        if DEMO not in datasets.list_datasets(connection):
            datasets.save_prices(connection, DEMO, sample, "sample")
        return datasets.list_datasets(connection)


def find_dataset(workspace: Workspace, name: str) -> DataSet:
    known = list_datasets(workspace)
    if name not in known:
        raise UnknownNameError("data set", name, known, "Add one with `data import` or `data fetch`.")
    return known[name]


def load_prices(workspace: Workspace, dataset: DataSet) -> Prices:
    with workspace.database.reading() as connection:
        return datasets.load_prices(connection, dataset)


def ticker_spans(workspace: Workspace, dataset: DataSet) -> dict[str, TickerSpan]:
    with workspace.database.reading() as connection:
        return datasets.ticker_spans(connection, dataset)
