import json
import multiprocessing
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest

from glassdesk.cli.main import main
from glassdesk.desk.backtests import backtest
from glassdesk.desk.data import find_dataset, load_prices
from glassdesk.desk.sessions import open_session
from glassdesk.desk.training import Course, prepare, save_all, train
from glassdesk.desk.workspace import Workspace
from glassdesk.engine.training import crew, trainer
from glassdesk.settings import Settings, load_settings
from glassdesk.store.database import Database
from tests.markets import awkward_prices, store_prices
from tests.providers import Provider

BRIEF_TRAINING = {"steps": 6000, "controller_updates": 200}


def pytest_collection_modifyitems(items):
    """The longest tests start first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.name not in ("test_docs.py", "test_durability.py"))


@pytest.fixture(scope="session", autouse=True)
def warm_workers():
    """Training workers are forked from one process that has loaded torch, which saves seconds in each test."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([trainer.__name__, "glassdesk.engine.goal.trainer", "torch._dynamo"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(crew, "multiprocessing", SimpleNamespace(get_context=lambda _: context))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has an empty home folder and none of the developer's settings."""
    for name in [name for name in os.environ if name.startswith(("GLASSDESK_", "OPENAI_", "ANTHROPIC_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GLASSDESK_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GLASSDESK_TRAINING__CONTROLLER_UPDATES", "40")  # Most tests need a controller, not a good one.
    return tmp_path / "home"


@pytest.fixture
def provider(monkeypatch):
    """A stand-in for every provider, with a key for each hosted one."""
    with Provider() as server:
        for name, url in (("OPENAI", f"{server.url}/v1"), ("ANTHROPIC", server.url)):
            monkeypatch.setenv(f"{name}_BASE_URL", url)
            monkeypatch.setenv(f"{name}_API_KEY", f"{name.lower()}-secret")
        monkeypatch.setenv("OPENAI_ORG_ID", "openai-secret-organisation")
        monkeypatch.setenv("GLASSDESK_NARRATOR__URL", f"{server.url}/v1")
        yield server
        server.shutdown()


@pytest.fixture
def workspace(home):
    return Workspace.open(load_settings())


@pytest.fixture(scope="session")
def real_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs vendor prices in ../shared/data, which cannot be distributed")
    return folder


@pytest.fixture(scope="session")
def made_home(tmp_path_factory):
    """A home with data set `made`, two briefly trained agents and session `made-1`."""
    folder = tmp_path_factory.mktemp("made") / "home"
    workspace = Workspace(
        Settings.model_construct().changed(training=BRIEF_TRAINING), Database(folder / "glassdesk.duckdb")
    )
    store_prices(workspace, "made", awkward_prices())
    cards = train(workspace, Course("made", ["ppo", "td3"]))
    backtest(workspace, "made", [card.name for card in cards])
    return folder


@pytest.fixture(scope="session")
def flat_home(made_home, tmp_path_factory):
    """The same, with thesis agent `flat-ppo` and its session `flat`."""
    folder = shutil.copytree(made_home, tmp_path_factory.mktemp("flat") / "home")
    workspace = Workspace(
        Settings.model_construct().changed(training={"controller_updates": 40}), Database(folder / "glassdesk.duckdb")
    )
    job, market = prepare(workspace, Course("made", preset="thesis", steps=2000), *_stored(workspace, "made"))
    save_all(workspace, "flat", [trainer.train(job.of("ppo", "flat-ppo"), market)])
    backtest(workspace, "made", ["flat-ppo"], name="flat")
    return folder


def _stored(workspace, name):
    dataset = find_dataset(workspace, name)
    return dataset, load_prices(workspace, dataset)


@pytest.fixture
def flat(flat_home, home):
    """A workspace on a copy of `flat_home`."""
    shutil.copytree(flat_home, home)
    return Workspace.open(load_settings())


@pytest.fixture
def made(made_home, home):
    """A workspace on a copy of `made_home`."""
    shutil.copytree(made_home, home)
    return Workspace.open(load_settings())


@pytest.fixture
def session(made):
    return open_session(made, "made-1")[0]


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
