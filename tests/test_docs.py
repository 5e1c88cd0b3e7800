"""Every command in the manual's `sh` blocks is run, except in blocks that need the network. Training is cut short."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from stable_baselines3 import PPO

from glassdesk.cli import main
from glassdesk.desk import planners
from glassdesk.desk.planning import Plan, carry_out
from glassdesk.desk.workspace import Workspace
from glassdesk.records.progress import silent
from glassdesk.settings import load_settings
from tests.desk.test_adopting import trained
from tests.finrl_reference import processed
from tests.markets import random_prices

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands(page):
    for block in re.findall(r"```sh\n(.*?)```", page.read_text(), re.S):
        lines = [shlex.split(line, comments=True) for line in block.replace("\\\n", "").splitlines()]
        if not any("fetch" in words for words in lines):
            yield from (words[1:] for words in lines if words[:1] == ["glassdesk"])


def write_the_users_files(folder):
    prices = random_prices(300, 3, tickers=("AAA", "BBB", "CCC"))
    closes = pd.DataFrame(prices.close, pd.Index(prices.dates, name="Date"), prices.tickers)
    (folder / "more").mkdir()
    closes[["AAA", "BBB"]].to_csv(folder / "prices.csv")
    closes["CCC"].rename("Close").to_csv(folder / "more" / "CCC.csv")
    returns = np.random.default_rng(0).normal(0.04, 0.05, (30, 4))
    pd.DataFrame(returns, pd.RangeIndex(1990, 2020, name="year"), ["stocks", "bonds", "cash", "inflation"]).to_csv(
        folder / "returns.csv"
    )
    frame = processed(prices).assign(vix=20.0)
    frame["date"] = (pd.to_datetime(frame["date"]) + pd.Timedelta(weeks=500)).dt.strftime("%Y-%m-%d")
    frame.to_csv(folder / "processed.csv", index=False)
    trained(PPO, frame, folder, cash=1_000_000)
    (folder / "agent.zip").rename(folder / "agent_ppo.zip")


def test_the_commands_in_the_manual_work(cli, monkeypatch, home, tmp_path):
    monkeypatch.setenv("GLASSDESK_TRAINING__STEPS", "1000")
    monkeypatch.setenv("GLASSDESK_GOAL__STEPS", "4000")
    monkeypatch.setattr(planners, "QUICK_SHARE", 1)  # So that one set of agents serves both.
    monkeypatch.setattr(main, "run_app", lambda workspace, opened: opened[0])
    (files := tmp_path / "files").mkdir()
    write_the_users_files(files)
    days = pd.Timestamp("2020-06-30").date(), None, pd.Timestamp("2021-06-30").date()
    carry_out(Workspace.open(load_settings()), Plan("demo", ["ppo", "td3", "regime"], [], *days), silent, lambda: False)
    ran = 0
    for page in PAGES:
        monkeypatch.setenv("GLASSDESK_HOME", str(shutil.copytree(home, tmp_path / page.name)))
        monkeypatch.chdir(shutil.copytree(files, tmp_path / page.name / "files"))
        for words in commands(page):
            outcome, ran = cli(*words), ran + 1
            assert outcome.status == 0, f"{page.name}: glassdesk {shlex.join(words)}\n{outcome.err}"
    assert ran > 40


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
