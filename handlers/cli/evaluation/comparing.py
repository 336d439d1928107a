"""`eval compare` and `eval sweep`."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.errors import BotError
from bot.words import count
from handlers.cli.arguments import wrong_usage
from handlers.cli.evaluation.options import (
    DATASET_HELP,
    DataSet,
    Limit,
    Overrides,
    Report,
    Scratch,
    all_is_well,
    changes_in,
    on_bench,
    say_tables,
    settings_with,
    write_report,
)
from handlers.cli.output import AsJson, note, say, say_json

if TYPE_CHECKING:
    from bot.evaluation.bench import Bench
    from bot.evaluation.run import Run

_CURRENT = "current"


def compare(
    sides: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FIRST] [SECOND]",
            help="Each is a run's id or JSON file, settings such as rerank=false,passages=3, or "
            "`current`. With one, the other is `current`; with none, they are the last two runs.",
        ),
    ] = None,
    dataset: Annotated[
        Path | None, typer.Option("--on", metavar="FOLDER", help=DATASET_HELP)
    ] = None,
    retrieval_only: Annotated[
        bool, typer.Option("--retrieval-only", help="Compare searches, and write no answers.")
    ] = False,
    limit: Limit = None,
    scratch: Scratch = None,
    report: Report = None,
    as_json: AsJson = False,
) -> None:
    """Compare two runs or two settings, case by case."""
    from bot.evaluation.saved_runs import SavedRuns

    saved = SavedRuns(settings_with(None).data)
    names = _two(sides or [], saved.ids())
    loaded = {name: saved.load(name) for name in names if not _is_settings(name)}
    fresh = {n: settings_with([] if n == _CURRENT else [n]) for n in names if n not in loaded}
    elsewhere = next((run.dataset for run in loaded.values() if run.dataset), None)
    if fresh and elsewhere and not dataset:
        raise wrong_usage(f"That run is of the data set {elsewhere}. Name its folder with --on.")

    async def work(bench: Bench) -> bool:
        from bot.evaluation.report.pages import run_page
        from bot.evaluation.running import Depth, Plan, run_cases

        # Beside a saved run, verified answers reply as they did in it.
        plan = Plan(Depth.SEARCH if retrieval_only else Depth.ANSWERS, verified=bool(loaded))
        runs = dict(loaded)
        for name, settings in fresh.items():
            runs[name] = await run_cases(bench, settings, plan, name)
            if not runs[name].cases:
                all_is_well(runs[name].problems)
                raise BotError("There is no labelled case. `footnote eval generate` drafts some.")
            saved.save(runs[name], run_page(runs[name]))
        first, second = (runs[name] for name in names)
        _show_comparison(first, second, report, as_json)
        errors = dict.fromkeys(error for name in fresh for error in runs[name].errors)
        return all_is_well([*errors, *second.broken_promises])

    on_bench(work, dataset, scratch, limit, report)


def sweep(
    dataset: DataSet = None,
    tries: Annotated[
        list[str] | None,
        typer.Option("--try", metavar="NAME=VALUE", help="A row, in place of the usual ones."),
    ] = None,
    overrides: Overrides = None,
    answers: Annotated[
        bool, typer.Option("--answers", help="Answer too, and choose by cases passed.")
    ] = False,
    limit: Limit = None,
    scratch: Scratch = None,
    report: Report = None,
    as_json: AsJson = False,
) -> None:
    """Change one setting at a time, and recommend what holds up on unseen cases."""
    settings, asked_for = settings_with(overrides), [changes_in([each]) for each in tries or ()]

    async def work(bench: Bench) -> bool:
        import yaml

        from bot.evaluation.report.pages import sweep_page
        from bot.evaluation.report.tables import described, sweep_notes, sweep_table
        from bot.evaluation.sweep import sweep
        from bot.evaluation.variants import ablations
        from bot.store.codec import encode

        swept = await sweep(bench, settings, asked_for or ablations(settings), answers=answers)
        advised = dict(swept.choice.changes) if swept.choice and swept.choice.is_confirmed else {}
        if as_json:
            say_json({"recommended": advised, "advice": swept.advice, **encode(swept)})
        else:
            say(
                f"Sweep of {swept.name}: {count(swept.rows[0].figures[swept.goal].n, 'case')}",
                "bold",
            )
            say(f"{described(swept.corpus)}. Brackets are 95% intervals.\n")
            width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
            say_tables(sweep_table(swept).split(width))
            for line in (*sweep_notes(swept), swept.advice):
                say(line)
            if advised:
                say(f"\nPut this in footnote.yaml:\n{yaml.safe_dump(advised).strip()}")
            if advised.keys() & {"chunking", "chunk_tokens", "embedder", "multilingual"}:
                say("\nThen run `footnote reindex`.")
        if report:
            write_report(report, sweep_page(swept))
        return all_is_well(swept.problems)

    on_bench(work, dataset, scratch, limit, report)


def _is_settings(side: str) -> bool:
    return side == _CURRENT or ("=" in side and not side.endswith((".json", ".jsonl")))


def _two(sides: list[str], run_ids: Sequence[str]) -> Sequence[str]:
    if len(sides) > 2:
        raise wrong_usage("Compare two at a time. Join one side's settings with commas.")
    if len(sides) == 1:
        return [_CURRENT, *sides] if _is_settings(sides[0]) else [*sides, _CURRENT]
    if not sides and len(run_ids) < 2:
        raise BotError(
            f"Comparing takes two runs, and there {'is one' if run_ids else 'are none'}. "
            "Name a setting instead: `footnote eval compare rerank=false`."
        )
    return sides or run_ids[-2:]


def _show_comparison(first: Run, second: Run, report: Path | None, as_json: bool) -> None:
    from bot.evaluation.comparison import compare
    from bot.evaluation.report.pages import comparison_page
    from bot.evaluation.report.tables import comparison_tables
    from bot.store.codec import encode

    comparison = compare(first, second)
    if as_json:
        say_json(encode(comparison))
    else:
        say(f"First {first.id}, second {second.id}. Brackets are 95% intervals.\n", "bold")
        say_tables(comparison_tables(comparison))
        for line in comparison.conclusions:
            say(line)
    if comparison.unpaired:
        note(f"Left out, for being in only one run: {count(comparison.unpaired, 'case')}.")
    if report:
        write_report(report, comparison_page(comparison))
