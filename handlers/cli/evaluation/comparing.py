"""`eval compare`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.errors import BotError
from bot.words import count
from handlers.cli.arguments import wrong_usage
from handlers.cli.evaluation.bench import on_bench
from handlers.cli.evaluation.options import DATASET_HELP, Limit, Report, Scratch, settings_with
from handlers.cli.evaluation.output import say_tables, write_report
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
    from bot.settings.loading import load_settings

    current = load_settings()
    saved = SavedRuns(current.data)
    names = _two(sides or [], saved.ids())
    loaded = {name: saved.load(name) for name in names if not _is_settings(name)}
    fresh = {
        name: current if name == _CURRENT else settings_with([name], current)
        for name in names
        if name not in loaded
    }
    elsewhere = next((run.dataset for run in loaded.values() if run.dataset), None)
    if fresh and elsewhere and not dataset:
        raise wrong_usage(f"That run is of the data set {elsewhere}. Name its folder with --on.")

    async def work(bench: Bench) -> list[str]:
        from bot.evaluation.report.pages import run_page
        from bot.evaluation.running import Depth, Plan, run_cases

        # Beside a saved run, verified answers reply as they did in it.
        plan = Plan(Depth.SEARCH if retrieval_only else Depth.ANSWERS, verified=bool(loaded))
        runs = dict(loaded)
        for name, settings in fresh.items():
            runs[name] = await run_cases(bench, settings, plan, name)
            if not runs[name].cases:
                empty = "There is no labelled case. `footnote eval generate` drafts some."
                return [*runs[name].problems, empty]
            saved.save(runs[name], run_page(runs[name]))
        first, second = (runs[name] for name in names)
        _show_comparison(first, second, report, as_json)
        errors = dict.fromkeys(error for name in fresh for error in runs[name].errors)
        return [*errors, *second.broken_promises]

    on_bench(work, current, dataset, scratch, limit)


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
