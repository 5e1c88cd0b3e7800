import json

import numpy as np
import pytest

from glassdesk.desk.sessions import open_session

GOAL = "--wealth", 1000, "--goal", 1500, "--years", 6, "--contribution", 20, "--steps", 30_000


def test_a_goal_from_the_command_line_and_on_the_desk(cli, drive, workspace, tmp_path):
    rng, returns = np.random.default_rng(0), tmp_path / "returns.csv"
    rows = [f"{year},{rng.normal(0.08, 0.2):.3f},{rng.normal(0.03, 0.05):.3f},0.01,0.02" for year in range(1990, 2020)]
    returns.write_text("\n".join(["year,stocks,gold,cash,inflation", *rows]))
    options = *GOAL, "--returns", returns
    assert "has no 2020" in cli("goal", *options, "--history", returns, "--to", 2020).err

    compared = cli("goal", "compare", *options, "--count", 500, "--json").json
    assert compared["optimum"] is None and list(compared["agents"]) == ["static", "ppo", "td3", "lazy", "regime"]
    assert compared["agents"]["static"]["stay_share"] == 1
    ranked = cli("goal", "scenarios", *options, "--json").json["scenarios"]
    opened = cli("goal", *options, "--scenario", ranked[0]["scenario"], "--json").json
    years = opened["agents"]["goal-regime"]
    assert np.mean([year["switched"] for year in years[:-1]]) == ranked[0]["importance"] >= ranked[-1]["importance"]
    assert years[-1]["value"] == pytest.approx(ranked[0]["wealth"])
    assert len(cli("agents", "list", "--json").json["agents"]) == 5

    past = cli("goal", *options, "--history", returns, "--from", 2000, "--json").json["agents"]["goal-static"]
    growth = (1 + np.array(rows[10].split(",")[1:4], float)) / 1.02
    mix = [past[0]["proposal"].get(asset, 0) for asset in ("STOCKS", "GOLD", "CASH")]
    assert past[1]["value"] == pytest.approx(1000 * growth @ mix + 20) and past[0]["in_sample"]

    why = cli("explain", "goal-1", "--agent", "regime", "--date", years[2]["date"], "--preference", "--json").json
    assert why["output"] == pytest.approx(years[2]["preference"], abs=1e-3) and len(why["attributions"]) == 9
    assert why["base_value"] + sum(bar["value"] for bar in why["attributions"]) == pytest.approx(why["output"])
    assert cli("export", "goal-1", "--out", tmp_path / "out.jsonl", "--agents", "lazy").status == 0
    assert 0 <= json.loads((tmp_path / "out.jsonl").read_text().splitlines()[0])["chance"] <= 1
    for command in ("audit", "review", "verify"):
        assert "is a wealth goal" in cli(command, "goal-1").err

    async def script(user):
        await user.sees("year 1 of 6")
        await user.press("u", "w", "right", "d")
        await user.sees("keep your allocation?")
        await user.types("stocks 50, gold 20")
        await user.sees("Adviser")
        assert "not investment advice" in user.app.screen.view().reading
        await user.press("escape", "D")
        await user.sees("percent of years it stays")
        await user.press("escape", "v")
        await user.sees("years it switches")
        await user.press("down", "enter")
        await user.sees(f"scenario {ranked[1]['scenario']}")
        await user.press("end")
        await user.sees("its goal of 1,500")

    session, place = open_session(workspace, "goal-1")
    drive(script, workspace, session, size=(80, 24), place=place)


def test_a_plan_that_runs_out_of_money_says_so(cli):
    drawn = "--wealth", 1000, "--goal", 500, "--years", 6, "--withdrawal", 600, "--steps", 2000
    years = cli("goal", *drawn, "--json").json["agents"]["goal-regime"]
    last = [year["date"][:4] for year in years if year["value"] > 1][-1]
    assert f"The money runs out in {last}" in cli("goal", *drawn).out
    told = cli("explain", "goal-1", "--agent", "regime", "--date", int(last) + 1, "--preference", "--json").json
    assert not told["attributions"] and "has run out of money" in told["narratives"]["novice"]
