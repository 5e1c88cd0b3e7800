from dataclasses import replace

import pandas as pd

from glassdesk.desk.agents import list_agents
from glassdesk.desk.backtests import backtest
from glassdesk.desk.sessions import list_sessions
from tests.markets import random_prices


def test_the_first_run_can_be_skipped_and_opens_on_unseen_days(drive, workspace):
    async def script(user):
        await user.sees("Welcome to Glassdesk")
        await user.press("s")
        await user.sees("Wed 2020-07-01", seconds=180)
        for text in ("A2C", "PPO", "DDPG", "TD3", "REGIME", "sample data", "Tour 1/"):
            await user.sees(text)

    drive(script, workspace, None)
    assert [card.steps < 50_000 for card in list_agents(workspace).values()] == [True] * 5


def test_cancelling_the_first_run_leads_to_the_session_list(drive, workspace):
    async def script(user):
        await user.sees("demo-a2c")
        await user.press("escape")
        await user.sees("Cancelled")
        assert "New session" in user.text()

    drive(script, workspace, None)
    assert not list_agents(workspace)


def test_another_session_opens_from_the_list(drive, made, session):
    backtest(made, "made", ["td3"], name="later")

    async def script(user):
        await user.press("s")
        await user.sees("later")
        await user.press("enter")
        await user.sees("Orders · TD3")

    drive(script, made, session)


def test_from_a_file_to_a_running_desk(drive, made, session, tmp_path):
    prices = random_prices(300, 2, seed=9)
    prices.close[150:, 0] /= 10
    pd.DataFrame(prices.close, pd.Index(prices.dates, name="Date"), ["AAA", "BBB"]).to_csv(tmp_path / "mine.csv")
    made = replace(made, settings=made.settings.changed(training={"steps": 3000}))

    async def script(user):
        await user.press("s")
        await user.sees("New session")
        await user.press("n")
        await user.sees("Add data")
        await user.press("tab", "enter")
        await user.sees("File or folder")
        await user.types(str(tmp_path / "mine.csv"))
        await user.sees("split")
        await user.press("enter")
        await user.sees("Added mine")
        await user.press("enter")
        await user.sees("mine: 2 tickers")
        await user.press("tab", "tab", "space", "down", "space", "down", "space", "down", "down", "space", "tab")
        await user.types("soon")
        await user.sees("not a date")
        await user.types("")
        await user.sees("Orders · TD3", seconds=120)

    drive(script, made, session)
    assert [agent.name for agent in list_sessions(made)["mine-1"].agents] == ["mine-td3"]
