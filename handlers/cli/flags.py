"""`flags` and `flags review`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from bot.words import clip
from handlers.cli.output import AsJson, complain, note, say_json, say_table
from handlers.cli.running import with_engine

if TYPE_CHECKING:
    from bot.engine import Engine
    from bot.evaluation.case import Case


def register(app: typer.Typer) -> None:
    group = typer.Typer()
    group.callback(invoke_without_command=True)(flags)
    group.command()(review)
    app.add_typer(group, name="flags", rich_help_panel="Quality")


def flags(context: typer.Context, as_json: AsJson = False) -> None:
    """List the flagged answers in the eval set, and apply the reviews made in their files."""
    if context.invoked_subcommand:
        return

    async def work(engine: Engine) -> bool:
        from bot.json_rows import case_row

        cases, is_sound = await _flagged(engine)
        if as_json:
            for case in cases:
                say_json(case_row(case))
        elif cases:
            rows = (
                (c.id, c.status, clip(c.question, 80), ", ".join(c.flagged_by), c.diagnosis or "")
                for c in cases
            )
            say_table(("id", "status", "question", "flagged by", "diagnosis"), rows)
            note(f"Run `footnote flags review`, or edit the files in {engine.eval_set.folder}.")
        else:
            note("No answer has been flagged.")
        return is_sound

    with_engine(work)


def review(
    case: Annotated[
        str | None, typer.Argument(help="One case's id. Without it, every open flag.")
    ] = None,
) -> None:
    """Go through the open flags, and the verified answers that wait to be confirmed."""

    async def work(engine: Engine) -> bool:
        from handlers.cli.reviewing import review_all, review_one

        cases, is_sound = await _flagged(engine)
        if case:
            await review_one(engine, case)
        else:
            await review_all(engine, [each.id for each in cases if each.status == "open"])
        return is_sound

    with_engine(work)


async def _flagged(engine: Engine) -> tuple[list[Case], bool]:
    """Oldest first, and whether every file could be read and applied."""
    from bot.review.edits import apply_edits
    from bot.review.news import leave_news

    edits = await apply_edits(engine)
    for case_id in edits.applied:
        await leave_news(engine.records.jobs, case_id)
    loaded = await engine.eval_set.load()
    problems = (*loaded.problems, *edits.problems)
    for problem in problems:
        complain(problem)
    cases = [case for case in loaded.cases if case.flags]
    return sorted(cases, key=lambda case: case.flags[0].at.timestamp()), not problems
