"""Commands about who may change things."""

import typer

commands = typer.Typer()
