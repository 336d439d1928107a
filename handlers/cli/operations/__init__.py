"""The commands of whoever runs Footnote for a company."""

import typer

from handlers.cli.operations.audit import audit
from handlers.cli.operations.backups import backup, restore
from handlers.cli.operations.forget import forget
from handlers.cli.operations.trace import trace


def register(app: typer.Typer) -> None:
    for command in (backup, restore, trace, audit, forget):
        app.command(rich_help_panel="Running it")(command)
