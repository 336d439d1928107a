"""The commands of whoever runs Footnote for a company."""

import typer


def register(app: typer.Typer) -> None:
    pass
