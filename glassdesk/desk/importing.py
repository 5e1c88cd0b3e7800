"""Adding prices from files."""

from collections.abc import Sequence
from pathlib import Path

from glassdesk.desk.workspace import Workspace, check_name
from glassdesk.records.prices import DataSet
from glassdesk.store import datasets


def import_files(workspace: Workspace, paths: Sequence[Path], name: str) -> DataSet:
    from glassdesk.engine.prices.files import read_files

    check_name("data set", name)
    prices = read_files(paths)
    with workspace.database.writing() as connection:
        return datasets.save_prices(connection, name, prices, "files")
