"""The `glassdesk` command."""

import os
import sys

import typer

from glassdesk.cli import data
from glassdesk.cli.shared import note
from glassdesk.errors import GlassdeskError

app = typer.Typer(pretty_exceptions_enable=False)
app.add_typer(data.app, name="data")


def main() -> None:
    # The matrices are small: a second BLAS thread only spins, and competes with the keys.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app()
    except GlassdeskError as error:
        note(f"Error: {error}")
        sys.exit(error.exit_status)
