"""`glassdesk export`, `verify` and `backup`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from glassdesk.cli.shared import (
    AsJson,
    FirstDay,
    LastDay,
    SessionName,
    SomeAgents,
    comma_list,
    locate,
    open_named,
    open_workspace,
    print_json,
    progress,
    reveal,
    say,
)
from glassdesk.errors import VerificationError
from glassdesk.formats import count

Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace FILE if it exists.")]
_FORMATS = "jsonl, csv, parquet, duckdb, md or html. By default, as FILE ends."


def export(
    session: SessionName,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write.")],
    file_format: Annotated[str | None, typer.Option("--format", help=_FORMATS)] = None,
    agents: SomeAgents = "",
    first: FirstDay = None,
    last: LastDay = None,
    flagged: Annotated[bool, typer.Option("--flagged", help="Only the flagged decisions.")] = False,
    explanations: Annotated[bool, typer.Option(help="Include bars and words.")] = True,
    audit: Annotated[bool, typer.Option(help="Include the audit in a report.")] = True,
    notes: Annotated[bool, typer.Option(help="Include your notes.")] = False,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Write a session's decisions to a table, a report, or a DuckDB file of their own.

    Example: glassdesk export demo-1 --out report.html --from 2020-10-26 --to 2020-10-30 --notes
    """
    from glassdesk.desk.exporting import Selection, export

    workspace, opened, _ = open_named(session)
    selection = Selection(comma_list(agents), first, last, flagged, explanations, audit, notes)
    with progress() as report:
        records = export(workspace, opened, out, file_format, selection, overwrite, report)
    reveal(workspace, opened, opened.days_between(first, last)[-1])
    if as_json:
        print_json({"session": opened.card.name, "out": out, "records": records})
    else:
        left_out = not notes and any(mark.notes for mark in opened.marks.values())
        say(f"Wrote {count(records, 'decision')} to {out}." + " Your notes are left out; --notes adds them." * left_out)


def verify(
    session: SessionName,
    every_day: Annotated[bool, typer.Option("--every-day", help="Cut the future off on each day. Slow.")] = False,
    as_json: AsJson = False,
) -> None:
    """Replay a session from its stored prices and weights, and confirm it or name the first difference.

    Example: glassdesk verify demo-1
    """
    from glassdesk.desk.verifying import verify, verify_all

    workspace, name = locate(session)
    with progress() as report:
        verdict = (
            verify(workspace, name, every_day, report) if name == session else verify_all(workspace, every_day, report)
        )
    if as_json:
        print_json(asdict(verdict))
    if not verdict.ok:
        raise VerificationError(verdict.message)
    if not as_json:
        say(verdict.message)


def backup(
    file: Annotated[Path | None, typer.Argument(help="By default, a dated file in the home folder.")] = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Take a consistent copy of the whole store, even while the app is open.

    Example: glassdesk backup
    """
    path = open_workspace().back_up(file, overwrite)
    if as_json:
        print_json({"backup": path})
    else:
        say(f"Copied the store to {path}.")
