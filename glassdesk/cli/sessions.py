"""`glassdesk backtest`, `export` and `sessions`."""

import textwrap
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
    open_workspace,
    print_json,
    print_table,
    progress,
    say,
)

if TYPE_CHECKING:
    from glassdesk.records.session import Session

app = typer.Typer(help="List sessions.", no_args_is_help=True)


def backtest(
    agents: Annotated[str, typer.Option(help="Agents, separated by commas. ppo means the data set's newest.")],
    data: Data = "demo",
    first: Annotated[date | None, date_option("--from", "The first day. By default, just after training.")] = None,
    last: Annotated[date | None, date_option("--to", "The last day.")] = None,
    name: Annotated[str | None, typer.Option(help="A name for the session.")] = None,
    cash: Annotated[float | None, typer.Option(help="The cash to start with.")] = None,
    holdings: Annotated[Path | None, typer.Option(metavar="FILE", help="Tickers and shares to start with.")] = None,
    fee_bp: FeeBp = None,
    fee_per_order: Annotated[float | None, typer.Option(help="A fixed fee for each order.")] = None,
    fractional: Annotated[bool | None, typer.Option("--fractional/--whole", help="Trade parts of shares.")] = None,
    stop: Annotated[Literal["on", "off"] | None, typer.Option(help="The turbulence stop.")] = None,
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


def export(
    session: SessionName,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write.")],
    file_format: Annotated[str | None, typer.Option("--format", help="jsonl or csv. By default, as FILE ends.")] = None,
    explanations: Annotated[bool, typer.Option(help="Include bars and words.")] = True,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace FILE if it exists.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write a session's decisions to a file, one record per agent and day.

    Example: glassdesk export demo-1 --format jsonl --out decisions.jsonl
    """
    from glassdesk.desk.exporting import export
    from glassdesk.desk.sessions import open_session

    workspace = open_workspace()
    opened, _ = open_session(workspace, session)
    with progress() as report:
        records = export(workspace, opened, out, file_format, explanations, overwrite, report)
    if as_json:
        print_json({"session": session, "out": out, "records": records})
    else:
        say(f"Wrote {records:,} decisions to {out}.")


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the sessions, the most recently used first."""
    from glassdesk.desk.sessions import list_sessions

    cards = list_sessions(open_workspace()).values()
    if as_json:
        print_json({"sessions": [asdict(card) | {"agents": [a.name for a in card.agents]} for card in cards]})
        return
    rows = [
        [c.name, c.dataset, str(c.first_date), str(c.last_date), ", ".join(a.name for a in c.agents)] for c in cards
    ]
    print_table(["session", "data", "from", "to", "agents"], rows, text_columns=5)


@app.command()
def show(session: SessionName, as_json: AsJson = False) -> None:
    """Show a session's scores."""
    from glassdesk.desk.sessions import open_session

    _print_scores(open_session(open_workspace(), session)[0], as_json)


def _print_scores(session: "Session", as_json: bool) -> None:
    from glassdesk.desk.scoring import scoreboard

    card, board = session.card, scoreboard(session)
    if as_json:
        print_json(
            {"session": card.name, "from": card.first_date, "to": card.last_date, "labels": card.caveats}
            | {"terms": asdict(card.terms), "days_per_year": card.days_per_year}
            | {"metrics": {name: board.scores[name] | asdict(judged) for name, judged in board.judgements.items()}}
            | {"baselines": {name: board.scores[name] for name in card.baselines}}
        )
        return
    header, *rows = board.table()
    say(board.heading + "\n")
    print_table(header, rows)
    for remark in board.remarks():
        say("\n" + textwrap.fill(remark, 78, break_on_hyphens=False))
    say(f"\nNext: glassdesk open {card.name}")
