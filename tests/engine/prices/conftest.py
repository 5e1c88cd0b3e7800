import pytest

from glassdesk.engine.prices.files import read_files
from glassdesk.engine.prices.history import to_prices
from glassdesk.engine.prices.notes import Notes
from glassdesk.engine.prices.options import Options
from glassdesk.records.progress import silent


@pytest.fixture
def notes():
    return Notes()


@pytest.fixture
def histories(tmp_path, notes):
    """Read a path, or else a text, bytes or a frame as the file `name`."""

    def read(content, name="ACME.csv", **options):
        path = content if hasattr(content, "exists") else tmp_path / name
        if hasattr(content, "to_csv"):
            content.to_csv(path, index=False)
        elif path is not content:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_files([path], Options(**options), notes, silent)

    return read


@pytest.fixture
def read(histories, notes):
    return lambda *file, **options: to_prices(histories(*file, **options), options.get("index"), notes)
