"""`glassdesk goal`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from glassdesk.cli.agents import Seed, Stays
from glassdesk.cli.shared import AsJson, has_terminal, open_workspace, print_json, print_view, progress, run_app
from glassdesk.errors import GlassdeskError, check_choice
from glassdesk.records.goal import GOAL_AGENTS, Goal

Money = Annotated[float, typer.Option(metavar="AMOUNT", min=0, help="Each year, after inflation.")]


def goal(
    task: Annotated[Literal["open", "compare", "scenarios"], typer.Argument(help="What to show.")] = "open",
    wealth: Annotated[float, typer.Option(metavar="AMOUNT", help="To start with.")] = Goal.wealth,
    target: Annotated[float, typer.Option("--goal", metavar="AMOUNT", help="After inflation.")] = Goal.target,
    years: Annotated[int, typer.Option(help="Until the goal is due.")] = Goal.years,
    contribution: Money = 0,
    withdrawal: Money = 0,
    returns: Annotated[Path | None, typer.Option(metavar="FILE", help="Yearly returns to draw scenarios from.")] = None,
    history: Annotated[Path | None, typer.Option(metavar="FILE", help="Yearly returns to replay.")] = None,
    first: Annotated[int | None, typer.Option("--from", metavar="YEAR", help="The history's first year.")] = None,
    last: Annotated[int | None, typer.Option("--to", metavar="YEAR", help="The history's last year.")] = None,
    scenario: Annotated[int, typer.Option(help="The test scenario to open.")] = 1,
    agent: Annotated[str, typer.Option(help="Whose years or scenarios to list.")] = "regime",
    count: Annotated[int | None, typer.Option(help="Scenarios to compare on (20,000), or to list (20).")] = None,
    thorough: Annotated[bool | None, typer.Option("--thorough/--quick", help="By default, only compare.")] = None,
    steps: Annotated[int | None, typer.Option(help="Simulated years for each agent.")] = None,
    seed: Seed = None,
    eta: Annotated[float | None, typer.Option(metavar="POINTS", help="The penalty for a switch.")] = None,
    stays: Stays = None,
    as_json: AsJson = False,
) -> None:
    """Plan for a wealth goal, a year at a time: open the desk, compare the agents, or rank scenarios.

    Example: glassdesk goal --wealth 50000 --goal 300000 --years 25 --contribution 4000
    """
    from glassdesk.desk import goals
    from glassdesk.desk.planners import Brief, planners

    if (history and task != "open") or (not history and (first or last)):
        raise GlassdeskError("--history opens one run of real years, and --from and --to choose those years.")
    workspace = open_workspace(training={"seed": seed, "stay_share": stays}, goal={"steps": steps, "eta": eta})
    position = GOAL_AGENTS.index(check_choice("agent", agent, GOAL_AGENTS))
    which = goals.Past.read(history, first, last) if history else scenario
    thorough = (task == "compare" or steps is not None) if thorough is None else thorough
    brief = Brief(Goal(wealth, target, years, contribution - withdrawal), returns, thorough)
    goals.check(brief, which, count if task == "compare" else None)
    with progress() as report:
        agents = planners(workspace, brief, report)
        found = goals.compare(agents, count or goals.FRESH_SCENARIOS, report) if task == "compare" else None
    chosen = agents[position].card
    if found:
        result, view = asdict(found), goals.comparison_view(found)
    elif task == "scenarios":
        ranked = goals.rank(agents[position])[: max(count or 20, 1)]
        result = {"agent": chosen.name, "scenarios": [*map(asdict, ranked)]}
        view = goals.importance_view(chosen.algorithm.upper(), brief.goal, ranked, chosen.name)
    else:
        session, place = goals.open_goal(workspace, agents, which)
        if has_terminal() and not as_json:
            run_app(workspace, (session, place))
        result, view = goals.years_record(session), goals.years_view(session, chosen.name)
    print_json(result) if as_json else print_view(view)
