"""`glassdesk train` and `glassdesk agents`."""

from collections.abc import Iterable
from dataclasses import asdict
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from glassdesk.cli.shared import (
    AsJson,
    Data,
    FeeBp,
    comma_list,
    date_option,
    open_workspace,
    print_json,
    print_table,
    progress,
    say,
)
from glassdesk.formats import number, percent
from glassdesk.records.agent import ALGORITHMS

if TYPE_CHECKING:
    from glassdesk.records.agent import AgentCard

app = typer.Typer(help="List agents.", no_args_is_help=True)


def train(
    data: Data = "demo",
    agents: Annotated[str, typer.Option(help="The algorithms, separated by commas.")] = ",".join(ALGORITHMS),
    until: Annotated[
        date | None, date_option("--until", "The last day. By default the last fifth is left out.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="Agents are called NAME-ppo. By default, the data set's.")] = None,
    steps: Annotated[int | None, typer.Option(help="Steps for each agent.")] = None,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same agents.")] = None,
    eta: Annotated[float | None, typer.Option(metavar="BP", help="The penalty for a switch.")] = None,
    fee_bp: FeeBp = None,
    as_json: AsJson = False,
) -> None:
    """Train agents, each with its stay-or-switch controller.

    Example: glassdesk train --data demo --agents ppo,td3 --until 2020-06-30
    """
    from glassdesk.desk.agents import train

    workspace = open_workspace(training={"steps": steps, "seed": seed, "eta": eta}, account={"fee_bp": fee_bp})
    with progress() as report:
        cards = train(workspace, data, comma_list(agents), until, name, report)
    _print_agents(cards, as_json)
    if not as_json:
        say(f"\nTrained on {cards[0].split}. Later days are untouched.")
        say(f"Next: glassdesk backtest --data {data} --agents {','.join(card.name for card in cards)}")


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the agents."""
    from glassdesk.desk.agents import list_agents

    _print_agents(list_agents(open_workspace()).values(), as_json)


def _print_agents(cards: Iterable["AgentCard"], as_json: bool) -> None:
    if as_json:
        print_json({"agents": [asdict(card) for card in cards]})
        return
    rows = [
        [
            c.name,
            c.dataset,
            str(c.split.last),
            f"{c.steps:,}",
            number(c.seconds),
            number(c.eta, 2),
            percent(c.stay_share, 0),
        ]
        for c in cards
    ]
    print_table(["agent", "data", "trained until", "steps", "seconds", "η (bp)", "validation stays"], rows, 3)
