"""The `glassdesk` command."""

import atexit
import gc
import os
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from glassdesk.cli import (
    advice,
    agents,
    audit,
    chart,
    data,
    explain,
    goal,
    keeping,
    narrate,
    paper,
    review,
    sessions,
    setup,
    sweep,
)
from glassdesk.cli.shared import SessionName, locate, note, open_workspace, run_app, say
from glassdesk.errors import GlassdeskError


def desk(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Watch reinforcement-learning traders think.

    With no command, this opens the app where you left off. The first run trains five agents on sample prices.

    \b
    Example, with your own prices:
      glassdesk data import prices.csv --name mine
      glassdesk train --data mine --agents ppo,td3
      glassdesk backtest --data mine --agents ppo,td3
      glassdesk open mine-1
    """
    if version:
        from importlib import metadata

        say(f"glassdesk {metadata.version('glassdesk')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        _run_app(None)


def open_(session: SessionName) -> None:
    """Open a session in the app.

    Example: glassdesk open demo-1
    """
    _run_app(session)


def _run_app(name: str | None) -> None:
    from concurrent.futures import ThreadPoolExecutor

    from glassdesk.desk.sessions import open_latest, open_session

    sys.setswitchinterval(0.001)  # Starting up should not wait long behind another thread.
    workspace, name = (open_workspace(), None) if name is None else locate(name)
    with ThreadPoolExecutor(1) as pool:  # DuckDB reads on one core while Textual loads on the other.
        opening = pool.submit(lambda: open_latest(workspace) if name is None else open_session(workspace, name))
        import_module("glassdesk.tui.app")
    run_app(workspace, opening.result())


_SECTIONS: dict[str, dict[str, Callable[..., None] | typer.Typer]] = {
    "Getting started": {
        "data": data.app,
        "train": agents.train,
        "backtest": sessions.backtest,
        "open": open_,
        "paper": paper.app,
        "play": paper.play,
    },
    "Understanding decisions": {
        "explain": explain.explain,
        "chart": chart.chart,
        "what-if": explain.what_if,
        "advise": advice.advise,
        "audit": audit.audit,
    },
    "Keeping a record": {
        "review": review.review,
        "search": review.search,
        "note": review.note,
        "export": keeping.export,
        "verify": keeping.verify,
    },
    "Housekeeping": {
        "sessions": sessions.app,
        "agents": agents.app,
        "backup": keeping.backup,
        "settings": setup.settings,
        "paths": setup.paths,
        "keys": setup.keys,
    },
    "Research": {
        "narrate": narrate.app,
        "patience": advice.patience,
        "sweep": sweep.sweep,
        "goal": goal.goal,
        "rate": review.rate,
        "ratings": review.ratings,
    },
}


class _Sectioned(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:8}", self.commands[name].get_short_help_str(120)) for name in names])


def build_app(wanted: str | None) -> typer.Typer:
    """Every command is listed, but only the one wanted gets its options: all of them take a fifth of a second."""
    app = typer.Typer(cls=_Sectioned, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(invoke_without_command=True)(desk)
    for name, command in (entry for section in _SECTIONS.values() for entry in section.items()):
        if wanted not in (name, None):
            summary = command.info.help if isinstance(command, typer.Typer) else command.__doc__
            app.command(name, help=summary)(lambda: None)
        elif isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    # The matrices are small: a second BLAS thread only spins, and competes with the keys.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # Imports make many objects and no garbage.
    try:
        completing = "_GLASSDESK_COMPLETE" in os.environ
        build_app(None if completing else next((w for w in sys.argv[1:] if w[:1] != "-"), ""))(prog_name="glassdesk")
    except GlassdeskError as error:
        note(f"Error: {error}")
        sys.exit(error.exit_status)
    finally:
        atexit.register(gc.freeze)  # Or exiting would take a fifth of a second to walk every imported module.
