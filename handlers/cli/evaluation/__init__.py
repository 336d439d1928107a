"""`footnote eval` and its subcommands."""

from typing import Any

import typer
from typer.core import TyperGroup

from handlers.cli.evaluation import comparing, labelling, running, sweeping


class _RunByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        is_named = bool(args) and (args[0] in self.commands or args[0] == "--help")
        return super().parse_args(ctx, args if is_named else ["run", *args])


def register(app: typer.Typer) -> None:
    group = typer.Typer(
        cls=_RunByDefault,
        help="Measure search and answers on labelled cases.\n\n"
        "`footnote eval` alone is `footnote eval run`, and takes the same options.",
    )
    for command in (
        running.run,
        running.runs,
        comparing.compare,
        sweeping.sweep,
        labelling.calibrate,
        labelling.generate,
    ):
        group.command()(command)
    app.add_typer(group, name="eval", rich_help_panel="Quality")
