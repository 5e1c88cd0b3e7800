"""`glassdesk train` and `glassdesk agents`."""

from collections.abc import Iterable
from dataclasses import asdict
from datetime import date
from pathlib import Path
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
from glassdesk.records.agent import ALGORITHMS, DEFAULT

if TYPE_CHECKING:
    from glassdesk.records.agent import AgentCard

app = typer.Typer(help="List and import agents.", no_args_is_help=True)

Algorithms = Annotated[str, typer.Option(help=f"Any of {', '.join(ALGORITHMS)}, separated by commas.")]
Until = Annotated[date | None, date_option("--until", "The last day. By default the last fifth is left out.")]
GroupName = Annotated[str | None, typer.Option(help="Agents are called NAME-ppo. By default, the data set's.")]
Steps = Annotated[int | None, typer.Option(help="Steps for each agent.")]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same agents.")]
Eta = Annotated[float | None, typer.Option(metavar="BP", help="The penalty for a switch.")]
Stays = Annotated[float | None, typer.Option(metavar="SHARE", help="The share of stays to aim for, such as 0.9.")]


def train(
    data: Data = "demo",
    agents: Algorithms = "",
    since: Annotated[date | None, date_option("--from", "The first day. By default, the data set's.")] = None,
    until: Until = None,
    name: GroupName = None,
    preset: Annotated[str, typer.Option(help="default, or thesis for Portelli's set-up.")] = DEFAULT,
    steps: Steps = None,
    seed: Seed = None,
    eta: Eta = None,
    stays: Stays = None,
    fee_bp: FeeBp = None,
    as_json: AsJson = False,
) -> None:
    """Train agents, each with its stay-or-switch controller. If interrupted, run it again to carry on.

    By default it trains a2c, ppo, ddpg, td3 and regime.

    Example: glassdesk train --data demo --agents ppo,td3 --until 2020-06-30
    """
    from glassdesk.desk.training import Course, train

    workspace = open_workspace(training={"seed": seed, "eta": eta, "stay_share": stays}, account={"fee_bp": fee_bp})
    with progress() as report:
        cards = train(workspace, Course(data, comma_list(agents), until, since, name, preset, steps), report)
    _print_agents(cards, as_json)
    if not as_json:
        say(f"\nTrained on {cards[0].split}. Later days are untouched.")
        say(f"Next: glassdesk backtest --data {data} --agents {','.join(card.name for card in cards)}")


@app.command("import")
def import_(
    path: Annotated[Path, typer.Argument(metavar="ZIP", help="From model.save: A2C, PPO, DDPG, TD3 or SAC.")],
    data: Data,
    name: Annotated[str, typer.Option(help="A name for the agent.")],
    tickers: Annotated[str, typer.Option(help="In the agent's order. By default all, alphabetically.")] = "",
    indicators: Annotated[str, typer.Option(help="In the agent's order. By default FinRL's eight.")] = "",
    hmax: Annotated[int, typer.Option(help="The most shares in one order.")] = 100,
    stop: Annotated[float | None, typer.Option(metavar="LEVEL", help="FinRL's turbulence_threshold.")] = None,
    stop_on: Annotated[str, typer.Option(help="FinRL's risk_indicator_col: turbulence or vix.")] = "turbulence",
    normalize: Annotated[Path | None, typer.Option(metavar="FILE", help="VecNormalize's, as JSON or NPZ.")] = None,
    no_normalize: Annotated[bool, typer.Option("--no-normalize", help="Observations were not normalised.")] = False,
    trained_until: Annotated[date | None, date_option("--trained-until", "The last day it was trained on.")] = None,
    check_actions: Annotated[Path | None, typer.Option(metavar="FILE", help="Your own run, to compare with.")] = None,
    cash: Annotated[float | None, typer.Option(help="The cash that your run started with.")] = None,
    fee_bp: FeeBp = None,
    eta: Eta = None,
    as_json: AsJson = False,
) -> None:
    """Import an agent that was trained with FinRL or Stable-Baselines3. Nothing is unpickled.

    Example: glassdesk agents import agent_ppo.zip --data dow --name mine --trained-until 2020-06-30
    """
    from glassdesk.desk.adopting import Origin, adopt

    workspace = open_workspace(training={"eta": eta}, account={"fee_bp": fee_bp, "cash": cash})
    design = comma_list(tickers), comma_list(indicators), hmax, stop, stop_on
    with progress() as report:
        origin = Origin(*design, normalize, no_normalize, trained_until, check_actions)
        card, lines = adopt(workspace, path, data, name, origin, report)
    if as_json:
        print_json({"agents": [asdict(card)], "notes": lines})
    else:
        say("\n".join([*lines, f"\nNext: glassdesk backtest --data {data} --agents {name}"]))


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
            "–" if c.goal else str(c.split.last) if c.training_known else "unknown",
            f"{c.steps:,}",
            number(c.seconds),
            f"{number(c.eta, 2)} {c.unit}",
            percent(c.stay_share, 0),
        ]
        for c in cards
    ]
    print_table(["agent", "data", "trained until", "steps", "seconds", "η", "validation stays"], rows, 3)
