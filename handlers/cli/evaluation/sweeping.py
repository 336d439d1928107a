"""`eval sweep`."""

from __future__ import annotations

import shutil
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from handlers.cli.evaluation import options
from handlers.cli.evaluation.bench import on_bench
from handlers.cli.evaluation.output import say_heading, say_tables, write_report
from handlers.cli.output import AsJson, say, say_json

if TYPE_CHECKING:
    from bot.evaluation.bench import Bench
    from bot.evaluation.sweep import Sweep

_NEEDING_A_REINDEX = {"chunking", "chunk_tokens", "embedder", "multilingual"}


def sweep(
    dataset: options.DataSet = None,
    tries: Annotated[
        list[str] | None,
        typer.Option("--try", metavar="NAME=VALUE", help="A row, in place of the usual ones."),
    ] = None,
    overrides: options.Overrides = None,
    answers: Annotated[
        bool, typer.Option("--answers", help="Answer too, and choose by cases passed.")
    ] = False,
    limit: options.Limit = None,
    scratch: options.Scratch = None,
    report: options.Report = None,
    as_json: AsJson = False,
) -> None:
    """Change one setting at a time, and recommend what holds up on unseen cases."""
    from bot.settings.loading import load_settings

    current = load_settings()
    settings = options.settings_with(overrides, current)
    asked_for = [options.changes_in([each], current) for each in tries or ()]

    async def work(bench: Bench) -> tuple[str, ...]:
        from bot.evaluation.report.pages import sweep_page
        from bot.evaluation.sweep import sweep
        from bot.evaluation.variants import ablations
        from bot.store.codec import encode

        swept = await sweep(bench, settings, asked_for or ablations(settings), answers=answers)
        if as_json:
            say_json({"recommended": swept.recommended, "advice": swept.advice, **encode(swept)})
        else:
            _print(swept)
        if report:
            write_report(report, sweep_page(swept))
        return swept.problems

    on_bench(work, current, dataset, scratch, limit)


def _print(swept: Sweep) -> None:
    import yaml

    from bot.evaluation.report.tables import sweep_notes, sweep_table

    say_heading(f"Sweep of {swept.name}", swept.rows[0].figures[swept.goal].n, swept.corpus)
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    say_tables(sweep_table(swept).split(width))
    for line in (*sweep_notes(swept), swept.advice):
        say(line)
    if swept.recommended:
        say(f"\nPut this in footnote.yaml:\n{yaml.safe_dump(swept.recommended).strip()}")
    if swept.recommended.keys() & _NEEDING_A_REINDEX:
        say("\nThen run `footnote reindex`.")
