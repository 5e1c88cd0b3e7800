"""The `glassdesk` command."""

import atexit
import gc
import os
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Annotated

import typer

from glassdesk.cli import advice, agents, audit, data, explain, goal, keeping, narrate, paper, review, sessions, sweep
from glassdesk.cli.shared import SessionName, locate, note, open_workspace, run_app, say
from glassdesk.errors import GlassdeskError


def desk(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Watch reinforcement-learning traders think.

    With no command, this opens the app where you left off. The first run trains five agents on sample prices.
    """
    if version:
        from importlib import metadata

        say(f"glassdesk {metadata.version('glassdesk')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        _run_app(None)


def open_(session: SessionName) -> None:
    """Open a session in the app."""
    _run_app(session)


def paths() -> None:
    """Print where the store and the settings file are."""
    from glassdesk.desk.workspace import Workspace
    from glassdesk.settings import Settings, config_path

    say(f"store     {Workspace.open(Settings.model_construct()).database.path}")
    say(f"settings  {config_path()}{'' if config_path().is_file() else ' (none yet, so the defaults apply)'}")


def _run_app(name: str | None) -> None:
    from concurrent.futures import ThreadPoolExecutor

    from glassdesk.desk.sessions import open_latest, open_session

    sys.setswitchinterval(0.001)  # Starting up should not wait long behind another thread.
    workspace, name = (open_workspace(), None) if name is None else locate(name)
    with ThreadPoolExecutor(1) as pool:  # DuckDB reads on one core while Textual loads on the other.
        opening = pool.submit(lambda: open_latest(workspace) if name is None else open_session(workspace, name))
        import_module("glassdesk.tui.app")
    run_app(workspace, opening.result())


_COMMANDS: tuple[Callable[..., None], ...] = (
    *(open_, agents.train, sessions.backtest, paper.play, explain.explain, explain.what_if, audit.audit),
    *(review.review, review.search, review.note, keeping.export, keeping.verify, keeping.backup, paths),
    *(review.rate, review.ratings, advice.advise, advice.patience, sweep.sweep, goal.goal),
)
_GROUPS = {"data": data.app, "agents": agents.app, "sessions": sessions.app, "paper": paper.app, "narrate": narrate.app}


def build_app(wanted: str | None) -> typer.Typer:
    """Every command is listed, but only the one wanted gets its options: all of them take a fifth of a second."""
    app = typer.Typer(pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(invoke_without_command=True)(desk)
    for command in _COMMANDS:
        name = command.__name__.strip("_").replace("_", "-")
        app.command(name, help=command.__doc__)(command if wanted in (name, None) else lambda: None)
    for name, group in _GROUPS.items():
        if wanted in (name, None):
            app.add_typer(group, name=name)
        else:
            app.command(name, help=group.info.help)(lambda: None)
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
