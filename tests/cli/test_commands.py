import csv
import json
import subprocess
import sys
from datetime import date
from itertools import pairwise

import pytest

from glassdesk.desk.backtests import backtest
from tests.markets import random_prices, store_prices

EXPLAIN = "explain", "made-1", "--agent", "made-ppo", "--date"


def test_train_names_a_new_version_and_backtest_accepts_it(made, cli):
    trained = cli("train", "--data", "made", "--agents", "PPO", "--steps", 3000, "--eta", 7, "--json")
    [agent] = trained.json["agents"]
    assert (agent["name"], agent["eta"]) == ("made-ppo-v2", 7) and agent["steps"] >= 3000 and agent["seconds"] > 0
    assert "2010-03-29 to 2011-07-15" in trained.err
    terms = "--cash", 25000, "--fee-bp", 0, "--fee-per-order", 1, "--fractional", "--stop", "off"
    result = cli("backtest", "--data", "made", "--agents", "made-ppo,ppo", *terms, "--json").json
    assert (result["session"], result["from"], list(result["metrics"])) == (
        "made-2",
        "2011-07-18",
        ["made-ppo", "made-ppo-v2"],
    )
    assert {"final_value", "sharpe", "max_drawdown", "turnover", "stay_share"} <= set(result["metrics"]["made-ppo"])
    assert result["baselines"]["equal weight"]["fees"] == 5
    assert [each["name"] for each in cli("sessions", "list", "--json").json["sessions"]] == [
        "made-2",
        "made-1",
    ]


def test_overlap_with_training_is_marked(made, cli):
    assert "in-sample on 5 of" in cli("backtest", "--data", "made", "--agents", "ppo", "--from", "2011-07-11").out
    text = cli("explain", "made-2", "--agent", "ppo", "--date", "2011-07-15", "--preference", "--json").json
    assert text["in_sample"] and "no fair test" in text["narratives"]["novice"]


def test_explain_adds_up(made, cli):
    for subject in (["--ticker", "t001"], ["--preference", "--reference", "last-switch"]):
        found = cli(*EXPLAIN, "2011-08-01", *subject, "--json").json
        assert found["base_value"] + sum(bar["value"] for bar in found["attributions"]) == pytest.approx(
            found["output"]
        )
        assert found["narratives"]["novice"].split()[0] in cli(*EXPLAIN, "2011-08-01", *subject).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            (*EXPLAIN, "2011-07-23", "--preference"),
            "a Saturday. The nearest trading days are 2011-07-22 and 2011-07-25",
        ),
        ((*EXPLAIN, "2030-01-01", "--preference"), "runs from 2011-07-18"),
        ((*EXPLAIN, "yesterday", "--preference"), "like 2021-03-31"),
        ((*EXPLAIN, "2011-07-18"), "--ticker TICKER or --preference"),
        ((*EXPLAIN, "2011-07-18", "--ticker", "T01"), "Did you mean T001"),
        ((*EXPLAIN, "2011-07-18", "--preference", "--method", "magic"), "shapley"),
        ((*EXPLAIN, "2011-07-18", "--preference", "--reference", "last-switch"), "no switch before"),
        (("train", "--data", "made", "--agents", "pop"), "ppo"),
        (("train", "--data", "made", "--steps", 0), "training.steps"),
        (("train", "--data", "mad"), "Did you mean made"),
        (("backtest", "--data", "made", "--agents", "a2c"), "glassdesk train"),
        (("backtest", "--data", "made", "--agents", "ppo", "--cash", 0), "empty"),
        (("backtest", "--data", "made", "--agents", "ppo", "--cash", "nan"), "account.cash"),
        (("backtest", "--data", "made", "--agents", "ppo", "--to", "2011-01-03"), "trained until 2011-07-15"),
        (
            ("backtest", "--data", "made", "--agents", "ppo", "--from", "2011-09-01", "--to", "2011-08-01"),
            "two days",
        ),
        (("backtest", "--data", "made", "--agents", "ppo", "--name", "made-1"), "already a session"),
        (("export", "made-1", "--out", "decisions.pdf"), "jsonl, csv"),
        (("export", "made-1", "--out", "no/such/folder.csv"), "Cannot write"),
        (("open", "made-9"), "Did you mean made-1"),
        (("open", "made-1"), "needs a terminal"),
    ],
)
def test_bad_input_is_one_message_and_status_2(made, cli, arguments, message):
    outcome = cli(*arguments)
    assert (outcome.status, outcome.out) == (2, "") and message in outcome.err
    assert len(cli("sessions", "list", "--json").json["sessions"]) == 1


def test_jsonl_export_is_a_ledger_that_balances(made, cli, tmp_path):
    out = tmp_path / "out.jsonl"
    assert (
        cli("export", "made-1", "--format", "jsonl", "--out", out, "--no-explanations", "--json").json["records"] == 200
    )
    lines = [line for line in map(json.loads, out.read_text().splitlines()) if line["agent"] == "made-td3"]
    assert "narratives" not in lines[0]
    for today, tomorrow in pairwise(lines):
        holdings, cash = dict(today["holdings"]), today["cash"]
        for order in (order for order in today["orders"] if order["filled"]):
            assert order["fill_date"] == tomorrow["date"]
            holdings[order["ticker"]] = holdings.get(order["ticker"], 0) + order["filled"]
            cash -= order["filled"] * order["price"] + order["fee"]
        assert {ticker: shares for ticker, shares in holdings.items() if shares} == tomorrow["holdings"]
        assert cash == pytest.approx(tomorrow["cash"], abs=1e-6)
    assert {order["reason"] for line in lines if line["action"] == "stop" for order in line["orders"]} == {
        "turbulence stop"
    }


def test_csv_export_has_the_words_and_never_overwrites_unasked(made, cli, tmp_path):
    store_prices(made, "odd", random_prices(410, 2, tickers=("=SUM(A1)", "[RED]")))
    backtest(made, "odd", ["made-ppo"], first=date(2011, 7, 18))
    out = tmp_path / "out.csv"
    out.write_text("mine")
    assert cli("export", "odd-1", "--out", out).status == 2 and out.read_text() == "mine"
    assert cli("export", "odd-1", "--out", out, "--overwrite").status == 0
    rows = list(csv.DictReader(out.open(encoding="utf-8")))
    assert len(rows) == 10 and rows[0]["novice"].startswith("PPO")
    assert set(json.loads(rows[1]["holdings"])) == {"=SUM(A1)", "[RED]"}
    assert not any(cell.startswith(("=", "+", "@")) for row in rows for cell in row.values())


def test_reading_a_session_needs_no_heavy_library(made):
    script = """
import sys
from glassdesk.cli.main import build_app
from glassdesk.tui.app import Glassdesk
build_app("explain")("explain made-1 --agent ppo --date 2011-08-01 --preference".split(), standalone_mode=False)
assert not {"torch", "pandas", "numba"} & set(sys.modules)
"""
    assert (
        "Novice: PPO"
        in subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, text=True).stdout
    )


def test_the_real_dow_runs_with_all_30_tickers(real_data, cli):
    assert len(cli("data", "import", real_data / "dow30.csv.gz", "--name", "dow", "--json").json["tickers"]) == 30
    assert cli("train", "--data", "dow", "--agents", "a2c", "--steps", 5000, "--until", "2018-12-31").status == 0
    assert cli("backtest", "--data", "dow", "--agents", "a2c", "--to", "2019-12-31", "--json").json["labels"] == [
        "adjusted prices"
    ]
    wanted = [
        cli("explain", "dow-1", "--agent", "a2c", "--date", day, "--ticker", "DOW", "--json").json["output"]
        for day in ("2019-02-01", "2019-04-01", "2019-10-01")
    ]
    assert wanted[:2] == [0, 0] and wanted[2] > 0
