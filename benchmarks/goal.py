"""The five agents on Lek's task, beside the optimum."""

import os
import time

import numpy as np

from benchmarks.common import GLASSDESK, VENDOR_DATA, empty_home, show
from benchmarks.terminal import launched
from glassdesk.desk.goals import Past, compare, open_goal, years_view
from glassdesk.desk.planners import Brief, planners
from glassdesk.engine.goal import optimum
from glassdesk.engine.goal.scenarios import independent_growth
from glassdesk.engine.mixes import frontier
from glassdesk.records.goal import GOAL_AGENTS, Goal
from glassdesk.tui.charts import as_text

SEEDS = 101, 102, 103
"""None was used while the agents were developed."""


def run() -> None:
    started, draws = time.perf_counter(), independent_growth()
    best = optimum.solve(Goal(), *optimum.log_moments(draws, frontier(draws)))
    show("The dynamic programme, with its frontier", f"{best.chance:.3f} in {time.perf_counter() - started:.2f} s")
    with empty_home(), launched([*GLASSDESK, "goal"]) as terminal:
        show("`goal`, launch to the desk", f"{terminal.until('year 1 of'):.0f} s")
    results = []
    for seed in SEEDS:
        os.environ["GLASSDESK_TRAINING__SEED"] = str(seed)
        with empty_home() as workspace:
            started = time.perf_counter()
            agents = planners(workspace, Brief(Goal(), thorough=True))
            show(f"Training all five, seed {seed}", f"{time.perf_counter() - started:.0f} s")
            if seed == SEEDS[0] and VENDOR_DATA.is_dir():
                session, _ = open_goal(workspace, agents, Past.read(VENDOR_DATA / "annual_returns.csv", 1991, 2021))
                print(as_text(years_view(session, agents[-1].card.name), 110))
        found = compare(agents)
        results.append({**found.agents, "optimal policy": found.optimal_policy})
    for name in (*GOAL_AGENTS, "optimal policy"):
        shares, stays = np.transpose([(each[name].goal_share, each[name].stay_share or 0) for each in results])
        show(f"{name}: goal share, median and by seed", f"{np.median(shares):.3f} {shares.round(3)}")
        show("  stays", f"{np.median(stays):.3f} {stays.round(3)}")


if __name__ == "__main__":
    run()
