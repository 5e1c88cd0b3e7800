"""What the commands have in common: options, the workspace, progress and output."""

import gc
import json
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NoReturn

import typer

from glassdesk.errors import GlassdeskError
from glassdesk.formats import aligned, plain
from glassdesk.records.progress import Progress, Report

if TYPE_CHECKING:
    from glassdesk.desk.workspace import Workspace
    from glassdesk.records.session import Place, Session
    from glassdesk.records.views import View

AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Data = Annotated[str, typer.Option(help="The data set.")]
FeeBp = Annotated[float | None, typer.Option(metavar="BP", help="The fee on each trade, in basis points.")]
SessionName = Annotated[str, typer.Argument(metavar="SESSION", help="As `sessions list` names it, or a .duckdb file.")]


def date_option(flag: str, description: str) -> Any:
    def parse(text: str) -> date:
        try:
            is_year = flag == "--date" and len(text) == 4  # A wealth goal decides on each 1 January.
            return date.fromisoformat(text + "-01-01" * is_year)
        except ValueError:
            raise GlassdeskError(f"{flag} {text!r} is not a date. Write it like 2021-03-31.") from None

    return typer.Option(flag, parser=parse, metavar="DATE", help=description)


AgentName = Annotated[str, typer.Option(help="One of the session's agents.")]
SomeAgents = Annotated[str, typer.Option("--agents", "--agent", help="Separated by commas. By default, all.")]
DecisionDay = Annotated[date, date_option("--date", "The day of the decision.")]
FirstDay = Annotated[date | None, date_option("--from", "The first day. By default, the session's.")]
LastDay = Annotated[date | None, date_option("--to", "The last day. By default, the session's.")]
Audience = Annotated[Literal["novice", "expert"] | None, typer.Option(help="Who the words are for.")]


def comma_list(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))


def open_workspace(**flags: dict[str, Any]) -> "Workspace":
    """The workspace, with flags laid over the settings by section."""
    from glassdesk.desk.workspace import Workspace
    from glassdesk.settings import load_settings

    return Workspace.open(load_settings().changed(**flags))


def locate(name: str, **flags: dict[str, Any]) -> tuple["Workspace", str]:
    """A session's workspace and name. An exported file stands for the session in it."""
    workspace, path = open_workspace(**flags), Path(name).expanduser()
    if path.suffix != ".duckdb":
        return workspace, name
    from glassdesk.desk.sessions import list_sessions

    if not path.is_file() or not (names := list(list_sessions(workspace := workspace.on_file(path)))):
        raise GlassdeskError(f"{path} is not a file with a session in it.")
    return workspace, names[0]


def open_named(name: str, **flags: dict[str, Any]) -> tuple["Workspace", "Session", "Place"]:
    from glassdesk.desk.sessions import open_session

    workspace, name = locate(name, **flags)
    return workspace, *open_session(workspace, name)


def reveal(workspace: "Workspace", session: "Session", day: int) -> None:
    """Showing a day locks the choices before it, for a user who plays along."""
    from glassdesk.desk.sessions import mark_seen

    if session.picks and mark_seen(workspace, session, day):
        note(f"This shows {session.date_of(day)}, so your choices before that day are now locked.")


def look_back(
    workspace: "Workspace", session: "Session", place: "Place", first: date | None, last: date | None
) -> range:
    """Unless it is asked to go further, it stops at the last day that a user who plays along has seen."""
    known = session.without_spoilers(place.seen).card.last_date
    days = session.days_between(first, last or (known if (first or known) <= known else None))
    reveal(workspace, session, days[-1])
    return days


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def run_app(workspace: "Workspace", opened: tuple["Session", "Place"] | None) -> NoReturn:
    from glassdesk.tui.app import Glassdesk

    if not has_terminal():
        raise GlassdeskError("The app needs a terminal. For scripts, see `glassdesk --help`.")
    sys.setswitchinterval(0.001)  # A key should not wait long behind another thread.
    gc.freeze()  # Or a key would now and then wait for the collector to walk every imported module.
    glassdesk = Glassdesk(workspace, opened)
    glassdesk.run()
    raise typer.Exit(glassdesk.return_code or 0)


@contextmanager
def progress() -> Iterator[Report]:
    """Progress on stderr: live bars in a terminal, otherwise a line for each finished task."""
    from rich import progress as bars
    from rich.console import Console

    if not sys.stderr.isatty():
        yield lambda step: note(f"{step.task}: {step.note or 'done'}") if step.done >= step.total else None
        return
    task, remark = (bars.TextColumn(f"{{task.{field}}}", markup=False) for field in ("description", "fields[note]"))
    columns = task, bars.BarColumn(), bars.TaskProgressColumn(), remark
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as display:
        rows: dict[str, bars.TaskID] = {}

        def report(step: Progress) -> None:
            if step.task not in rows:
                rows[step.task] = display.add_task(plain(step.task), note="")
            display.update(rows[step.task], completed=step.done, total=step.total, note=plain(step.note))

        yield report


def say(text: str, wrapped: bool = False) -> None:
    """Wrapped text is a paragraph, with a blank line after it."""
    print(plain(textwrap.fill(text, _width(), break_on_hyphens=False) + "\n" if wrapped else text))


def _width() -> int:
    return min(shutil.get_terminal_size().columns, 120) - 1


def note(text: str) -> None:
    print(plain(text), file=sys.stderr)


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(result, indent=2, default=str, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> None:
    say("\n".join(aligned([header, *rows], text_columns)))


def print_view(view: "View", with_reading: bool = True) -> None:
    from glassdesk.tui.charts import as_text

    say(as_text(view if with_reading else replace(view, reading=""), _width()).rstrip() + "\n")
