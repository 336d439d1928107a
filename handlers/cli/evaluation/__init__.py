"""`footnote eval` and its subcommands."""

import typer


def register(app: typer.Typer) -> None:
    pass
