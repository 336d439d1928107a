"""`flags`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import typer

from bot.words import clip
from handlers.cli.output import AsJson, complain, note, say_json, say_table
from handlers.cli.running import with_engine

if TYPE_CHECKING:
    from bot.engine import Engine


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Quality")(flags)


def flags(as_json: AsJson = False) -> None:
    """List the flagged answers in the eval set."""

    async def work(engine: Engine) -> bool:
        from bot.json_rows import case_row

        loaded = await engine.eval_set.load()
        cases = [case for case in loaded.cases if case.flags]
        if as_json:
            for case in cases:
                say_json(case_row(case))
        elif cases:
            rows = ((c.id, c.status, clip(c.question, 80), ", ".join(c.flagged_by)) for c in cases)
            say_table(("id", "status", "question", "flagged by"), rows)
            note(f"The cases are in {engine.eval_set.folder}.")
        else:
            note("No answer has been flagged.")
        for problem in loaded.problems:
            complain(problem)
        return not loaded.problems

    with_engine(work)
