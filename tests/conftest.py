import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from glassdesk.cli.main import main
from glassdesk.desk.workspace import Workspace
from glassdesk.settings import load_settings


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has an empty home folder and none of the developer's settings."""
    for name in [name for name in os.environ if name.startswith("GLASSDESK_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GLASSDESK_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def workspace(home):
    return Workspace.open(load_settings())


@pytest.fixture(scope="session")
def real_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs vendor prices in ../shared/data, which cannot be distributed")
    return folder


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run `glassdesk ARGUMENTS` in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["glassdesk", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Outcome(stopped.value.code or 0, *capsys.readouterr())

    return run
