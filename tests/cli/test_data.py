import subprocess
import sys

import pytest

from glassdesk.desk.importing import Options, import_files
from glassdesk.errors import CancelledError, TryLaterError
from tests.engine.prices.made_up import bars, with_events

ACME = with_events(bars(), dividends={10: 6.0})


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, frame in {"ACME": ACME[:30], "ACME_2021": ACME[30:], "^IDX": bars(seed=1)}.items():
        frame.to_csv(f"{name}.csv", index=False)
    ACME.assign(close=0).to_csv("BAD.csv", index=False)


@pytest.fixture
def mine(cli, files):
    return cli("data", "import", "ACME.csv", "^IDX.csv", "--name", "mine", "--json").json


def test_import_show_and_list_agree(cli, mine):
    span = {
        "rows": 30,
        "first_date": "2021-03-01",
        "last_date": "2021-04-09",
        "last_close": ACME["adj_close"][29],
    }
    assert mine["tickers"]["ACME"] == span
    assert (mine["index"], mine["events_known"]) == ("^IDX", True)
    assert cli("data", "show", "mine", "--json").json["tickers"] == mine["tickers"]
    assert [dataset["name"] for dataset in cli("data", "list", "--json").json["data"]] == ["demo", "mine"]
    assert cli("data", "list").out.splitlines()[-1].split() == [
        "mine",
        "files",
        "2",
        "2021-03-01",
        "2021-04-23",
    ]


def test_an_import_says_what_it_read(cli, files):
    outcome = cli("data", "import", "ACME.csv", "^IDX.csv", "--name", "mine", "--index", "acme")
    assert "mine: 2 tickers, 2021-03-01 to 2021-04-23, adjusted prices." in outcome.out
    assert "^IDX.csv: read date, open, high, low, close and volume." in outcome.out
    assert "ACME (index)" in outcome.out
    assert "Reading" in outcome.err


def test_append_and_replace(cli, mine):
    longer = cli("data", "import", "ACME_2021.csv", "--name", "mine", "--append", "--json").json
    assert (longer["tickers"]["ACME"]["rows"], longer["index"]) == (40, "^IDX")
    other = cli("data", "import", "ACME.csv", "--name", "mine", "--replace", "--ticker", "x", "--json").json
    assert (list(other["tickers"]), other["index"]) == (["X"], None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("ACME.csv --name mine", "--append"),
        ("ACME.csv --name mine --append --replace", "exclude each other"),
        ("ACME.csv --name mien --append", "Did you mean mine?"),
        ("ACME.csv --name demo --replace", "built in"),
        ("ACME.csv --name ../up", "cannot name a data set"),
        ("ACME.csv BAD.csv --name mine --replace", "BAD.csv, row 2"),
        ("absent.csv --name new", "Cannot read absent.csv"),
        ("ACME.csv --name new --index SPY", "no ticker named 'SPY'"),
        ("ACME.csv --name new --index ACME", "nothing is left to trade"),
        ("ACME.csv --name new --time-zone Mars", "no time zone named 'Mars'"),
    ],
)
def test_bad_input_changes_nothing(cli, mine, home, arguments, message):
    before = (home / "glassdesk.duckdb").read_bytes()
    outcome = cli("data", "import", *arguments.split())
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
    assert (home / "glassdesk.duckdb").read_bytes() == before


@pytest.mark.parametrize("moment", [("Reading", 0), ("Storing", 0), ("Storing", 1)])
def test_cancelling_changes_nothing(cli, mine, workspace, tmp_path, moment):
    def cancel(step):
        if (step.task, step.done) == moment:
            raise CancelledError

    with pytest.raises(CancelledError):
        import_files(workspace, [tmp_path / "ACME_2021.csv"], "mine", Options("replace"), cancel)
    assert cli("data", "show", "mine", "--json").json["tickers"] == mine["tickers"]


def test_two_imports_at_once_lose_no_prices(mine, workspace, tmp_path):
    def interfere(step):
        if (step.task, step.done) == ("Storing", 0):
            import_files(workspace, [tmp_path / "ACME.csv"], "mine", Options("replace"))

    with pytest.raises(TryLaterError, match="in the meantime"):
        import_files(workspace, [tmp_path / "ACME_2021.csv"], "mine", Options("append"), interfere)


def test_heavy_libraries_wait_until_prices_are_read():
    code = "import sys, glassdesk.desk.importing; print({'pandas', 'pyarrow', 'yfinance'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
