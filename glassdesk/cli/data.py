"""`glassdesk data`: bring prices in and look at them."""

import typer

app = typer.Typer(help="Import, download and list prices.", no_args_is_help=True)
