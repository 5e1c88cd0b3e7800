"""`glassdesk sweep`."""

import statistics
from collections.abc import Iterable
from dataclasses import asdict
from typing import Annotated, Literal

import typer

from glassdesk.cli.agents import Algorithms, GroupName, Seed, Steps, Until
from glassdesk.cli.shared import AsJson, Data, FeeBp, comma_list, open_workspace, print_json, print_table, progress, say
from glassdesk.formats import number


def sweep(
    data: Data = "demo",
    agents: Algorithms = "ppo",
    seeds: Annotated[int, typer.Option(help="How many seeds each setting is trained with.")] = 3,
    trials: Annotated[int, typer.Option(help="How many settings to try, the default first.")] = 1,
    search: Annotated[Literal["random", "guided"], typer.Option(help="How settings are suggested.")] = "random",
    windows: Annotated[int, typer.Option(help="Walk-forward windows over the days after training.")] = 1,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Train on this Ray cluster.")] = None,
    until: Until = None,
    name: GroupName = None,
    steps: Steps = None,
    seed: Seed = None,
    fee_bp: FeeBp = None,
    as_json: AsJson = False,
) -> None:
    """Train over seeds, settings and windows, choose on validation days, and report the spread.

    Example: glassdesk sweep --data demo --agents ppo --seeds 3 --trials 8 --search guided --windows 2
    """
    from glassdesk.desk.sweeps import Sweep, sweep
    from glassdesk.desk.training import Course

    workspace = open_workspace(training={"seed": seed}, account={"fee_bp": fee_bp})
    course = Course(data, comma_list(agents), until, name=name, steps=steps)
    with progress() as report:
        outcomes, cards = sweep(workspace, Sweep(course, seeds, trials, search == "guided", windows, ray), report)
    if as_json:
        print_json({"outcomes": [*map(asdict, outcomes)], "agents": [*map(asdict, cards)]})
        return
    rows = [
        [
            o.algorithm,
            f"{o.test_from} to {o.test_to}",
            _spread(o.trials[o.chosen].validation),
            _spread(o.test_sharpe),
            _spread([o.equal_weight_sharpe]),
        ]
        for o in outcomes
    ]
    print_table(["", "test days", "validation, bp a day", "test Sharpe", "equal weight"], rows, text_columns=2)
    say("\nEach figure is the median over seeds, with the lowest and highest.")
    for outcome in outcomes if trials > 1 else ():
        settings = ", ".join(f"{key} {value:.3g}" for key, value in outcome.trials[outcome.chosen].settings.items())
        say(f"Chosen for {outcome.algorithm} before {outcome.test_from}: {settings}.")
    say(f"Stored, as best on the last window's validation days: {', '.join(card.name for card in cards)}.")


def _spread(figures: Iterable[float | None]) -> str:
    known = sorted(figure for figure in figures if figure is not None)
    if not known:
        return "–"
    return number(statistics.median(known), 2) + f" ({number(known[0], 2)} to {number(known[-1], 2)})" * (
        len(known) > 1
    )
