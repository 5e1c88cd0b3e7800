"""`glassdesk advise` and `patience`."""

from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from glassdesk.cli.shared import (
    AsJson,
    Audience,
    SessionName,
    date_option,
    note,
    open_named,
    open_workspace,
    print_json,
    print_view,
    progress,
    reveal,
    say,
)
from glassdesk.errors import GlassdeskError


def advise(
    session: SessionName,
    weights: Annotated[
        str | None, typer.Option(help="Percentages, such as 'AAPL 30, KO 20'. The rest is cash.")
    ] = None,
    file: Annotated[Path | None, typer.Option("--file", "--holdings", help="With weights, values or shares.")] = None,
    agent: Annotated[str | None, typer.Option(help="One of the session's agents. By default, the last.")] = None,
    day: Annotated[date | None, date_option("--date", "By default the last day, or a goal's first year.")] = None,
    audience: Audience = None,
    as_json: AsJson = False,
) -> None:
    """Ask an agent whether it would keep your own allocation, and why. Nothing is stored.

    Example: glassdesk advise demo-1 --agent regime --weights "AAPL 30, KO 20"
    """
    from glassdesk.desk.advising import advise

    if (allocation := file or weights) is None or (file and weights):
        raise GlassdeskError("Give your allocation: either --weights 'AAPL 30, KO 20' or --file FILE.")
    workspace, opened, place = open_named(session, app={"audience": audience})
    card, latest = opened.card, len(opened.without_spoilers(place.seen).dates) - 1
    name = card.agent(agent).name if agent else card.agents[-1].name
    today = opened.day_of(day) if day else 0 if card.goal else latest
    advice = advise(workspace, opened, name, today, allocation)
    reveal(workspace, opened, today)
    if as_json:
        print_json({"session": card.name, "agent": name, "unit": card.agent(name).unit} | advice.record())
    else:
        print_view(advice.view(workspace.settings.app.audience == "expert"))


def patience(
    agent: Annotated[str, typer.Argument(help="As `agents list` names it.")],
    stays: Annotated[float | None, typer.Option(metavar="SHARE", help="Store a version that stays this often.")] = None,
    as_json: AsJson = False,
) -> None:
    """Sweep the penalty for switching, and plot the result against the share of stays.

    Example: glassdesk patience demo-regime --stays 0.95
    """
    from glassdesk.desk.patience import keep, patience_dial

    workspace = open_workspace()
    with progress() as report:
        dial = patience_dial(workspace, agent, report)
    chosen = dial.current if stays is None else dial.nearest(stays)
    if as_json:
        print_json({"agent": dial.agent.card.name, "chosen": asdict(chosen), "sweep": [*map(asdict, dial.notches)]})
    else:
        print_view(dial.view(chosen))
    if stays is not None:
        (note if as_json else say)(keep(workspace, dial, chosen))
