"""Commands about agent sessions."""

import typer

commands = typer.Typer()
