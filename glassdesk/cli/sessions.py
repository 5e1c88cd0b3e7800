"""`glassdesk backtest` and `sessions`."""

import sys
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from glassdesk.cli.shared import (
    AsJson,
    Data,
    FeeBp,
    SessionName,
    comma_list,
    date_option,
    open_named,
    open_workspace,
    print_json,
    print_table,
    print_view,
    progress,
    say,
)
from glassdesk.errors import CancelledError, GlassdeskError
from glassdesk.formats import plain

if TYPE_CHECKING:
    from glassdesk.records.session import Session

app = typer.Typer(help="List, score and delete sessions.", no_args_is_help=True)

AgentNames = Annotated[str, typer.Option(help="Agents, separated by commas. ppo means the data set's newest.")]
Cash = Annotated[float | None, typer.Option(help="The cash to start with.")]
Holdings = Annotated[Path | None, typer.Option(metavar="FILE", help="Tickers and shares to start with.")]
FeePerOrder = Annotated[float | None, typer.Option(help="A fixed fee for each order.")]
Fractional = Annotated[bool | None, typer.Option("--fractional/--whole", help="Trade parts of shares.")]
Stop = Annotated[Literal["on", "off"] | None, typer.Option(help="The turbulence stop.")]


def backtest(
    agents: AgentNames,
    data: Data = "demo",
    first: Annotated[date | None, date_option("--from", "The first day. By default, just after training.")] = None,
    last: Annotated[date | None, date_option("--to", "The last day.")] = None,
    name: Annotated[str | None, typer.Option(help="A name for the session.")] = None,
    cash: Cash = None,
    holdings: Holdings = None,
    fee_bp: FeeBp = None,
    fee_per_order: FeePerOrder = None,
    fractional: Fractional = None,
    stop: Stop = None,
    as_json: AsJson = False,
) -> None:
    """Run agents over past days and store the session.

    Example: glassdesk backtest --data demo --agents ppo,td3 --cash 25000
    """
    from glassdesk.desk.backtests import backtest

    account = {"fee_bp": fee_bp, "fee_per_order": fee_per_order, "fractional": fractional, "stop": stop}
    workspace = open_workspace(account=account)
    with progress() as report:
        session = backtest(workspace, data, comma_list(agents), first, last, name, holdings, cash, report)
    _print_scores(session, as_json)


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the sessions, the most recently used first."""
    from glassdesk.desk.sessions import list_sessions

    cards = list_sessions(open_workspace()).values()
    if as_json:
        print_json({"sessions": [asdict(card) | {"agents": [a.name for a in card.agents]} for card in cards]})
        return
    rows = [
        [
            c.name,
            c.kind + " (stale)" * c.is_stale,
            c.dataset,
            str(c.first_date),
            str(c.last_date),
            ", ".join(a.name for a in c.agents),
        ]
        for c in cards
    ]
    print_table(["session", "kind", "data", "from", "to", "agents"], rows, text_columns=6)


@app.command()
def show(session: SessionName, as_json: AsJson = False) -> None:
    """Show a session's scores.

    Example: glassdesk sessions show demo-1
    """
    _, opened, place = open_named(session)
    _print_scores(opened.without_spoilers(place.seen), as_json)


@app.command()
def delete(session: SessionName, yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False) -> None:
    """Delete a session with its notes, explanations and audits. Its agents and prices stay.

    Example: glassdesk sessions delete demo-2
    """
    from glassdesk.desk.sessions import delete_session, deletion_question

    workspace, opened, _ = open_named(session)
    if not yes and not sys.stdin.isatty():
        raise GlassdeskError(f"{deletion_question(opened)} To confirm, add --yes.")
    if not yes and not typer.confirm(plain(deletion_question(opened))):
        raise CancelledError("Nothing was deleted.")
    say(delete_session(workspace, opened.card))


def _print_scores(session: "Session", as_json: bool) -> None:
    from glassdesk.desk.scoring import scoreboard

    if session.card.goal:
        from glassdesk.desk.goals import years_record, years_view

        agent = session.card.agents[-1].name
        print_json(years_record(session)) if as_json else print_view(years_view(session, agent))
        return
    card, board = session.card, scoreboard(session)
    if as_json:
        print_json(
            {"session": card.name, "from": card.first_date, "to": card.last_date, "labels": card.caveats}
            | {"terms": asdict(card.terms), "days_per_year": card.days_per_year}
            | {"metrics": {name: board.scores[name] | asdict(judged) for name, judged in board.judgements.items()}}
            | {"baselines": {name: board.scores[name] for name in card.baselines}}
            | {"overrides": [asdict(override) for override in board.overrides]}
        )
        return
    header, *rows = board.table()
    say(board.heading + "\n")
    print_table(header, rows)
    say("")
    for remark in board.remarks():
        say(remark, wrapped=True)
    if view := board.override_view():
        print_view(view)
    say(f"Next: glassdesk open {card.name}")
