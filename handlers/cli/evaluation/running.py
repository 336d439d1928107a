"""`eval run` and `eval runs`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.errors import BotError
from bot.words import clip, count
from handlers.cli.arguments import wrong_usage
from handlers.cli.evaluation.bench import fail_if_any, on_bench
from handlers.cli.evaluation.options import (
    DataSet,
    Limit,
    Overrides,
    Report,
    Scratch,
    settings_with,
)
from handlers.cli.evaluation.output import say_heading, say_tables, write_report
from handlers.cli.output import AsJson, note, say_json, say_table

if TYPE_CHECKING:
    from bot.evaluation.bench import Bench
    from bot.evaluation.run import Run

_FAILURES_SHOWN = 10


def run(
    dataset: DataSet = None,
    overrides: Overrides = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Skip the baseline and the sensitivity checks.")
    ] = False,
    retrieval_only: Annotated[
        bool, typer.Option("--retrieval-only", help="Answer only the cases that must pass.")
    ] = False,
    judge: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Let this chat model grade answers too.")
    ] = None,
    limit: Limit = None,
    scratch: Scratch = None,
    report: Report = None,
    as_json: AsJson = False,
) -> None:
    """Run the eval set or a data set. A failed must-pass case makes the exit status 1."""
    from bot.settings.loading import load_settings

    if judge and retrieval_only:
        raise wrong_usage("A judge grades answers. Leave out --judge or --retrieval-only.")
    current = load_settings()
    settings = settings_with(overrides, current)

    async def work(bench: Bench) -> list[str]:
        from bot.evaluation.report.pages import run_page
        from bot.evaluation.report.tables import notes_of
        from bot.evaluation.running import Depth, Plan, run_cases
        from bot.evaluation.saved_runs import SavedRuns

        depth = Depth.SEARCH if retrieval_only else Depth.ANSWERS if quick else Depth.PROBES
        done = await run_cases(bench, settings, Plan(depth, judge=judge))
        if as_json:
            say_json(_row(done))
        elif done.cases:
            _print(done)
        for line in notes_of(done):
            note(line)
        page = run_page(done)
        if done.cases:
            saved = SavedRuns(settings.data).save(done, page)
            note(f"Report: {report or saved}")
        elif not dataset:
            note("The eval set has no labelled case yet. `footnote eval generate` drafts some.")
        if report:
            write_report(report, page)
        empty = [f"{dataset} has no question to run."] if dataset and not done.cases else []
        return [*done.errors, *empty, *done.broken_promises]

    on_bench(work, current, dataset, scratch, limit)


def runs(as_json: AsJson = False) -> None:
    """List the saved runs, oldest first."""
    from bot.evaluation.figures import PASSED, RECALL, figures_of, shown
    from bot.evaluation.saved_runs import SavedRuns
    from bot.settings.loading import load_settings

    saved = SavedRuns(load_settings().data)
    rows, problems = [], []
    for run_id in saved.ids():
        try:
            each = saved.load(run_id)
        except BotError as error:
            problems.append(str(error))
            continue
        if as_json:
            say_json(_row(each) | {"cases": len(each.cases)})
        figures = figures_of(each)
        scores = (shown(figures.get(name)) for name in (RECALL, PASSED))
        rows.append((each.id, each.name, len(each.cases), *scores))
    if not rows:
        note("There are no runs yet. `footnote eval` makes one.")
    elif not as_json:
        say_table(("id", "set", "cases", "recall@5", "passed"), rows)
    fail_if_any(problems)


def _row(done: Run) -> dict[str, Any]:
    from bot.evaluation.figures import figures_of
    from bot.store.codec import encode

    figures = {name: encode(figure) for name, figure in figures_of(done).items()}
    return {"id": done.id, "figures": figures, **encode(done)}


def _print(done: Run) -> None:
    from bot.evaluation.report.tables import Table, tables_of

    say_heading(f"Run {done.id} of {done.name}", len(done.cases), done.corpus)
    say_tables(tables_of(done))
    failed = sorted((c for c in done.cases if c.passed is False), key=lambda c: not c.must_pass)
    rows = tuple(
        (case.id, clip(case.text.question, 60) if case.text else "", case.why)
        for case in failed[:_FAILURES_SHOWN]
    )
    if rows:
        of = f"{len(rows)} of " if len(rows) < len(failed) else ""
        say_tables([Table((f"Failed, {of}{count(len(failed), 'case')}", "", ""), rows)])
