"""What the eval commands share: their options, their bench, and how they print."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.errors import BotError
from handlers.cli.arguments import wrong_usage
from handlers.cli.output import complain, say, say_table
from handlers.cli.running import document_progress

if TYPE_CHECKING:
    from bot.evaluation.bench import Bench
    from bot.evaluation.report.tables import Table
    from bot.settings import Settings

DATASET_HELP = "A folder with corpus.jsonl and questions.jsonl, in place of the eval set."

DataSet = Annotated[Path | None, typer.Argument(metavar="[FOLDER]", help=DATASET_HELP)]
Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Change a setting for this command."),
]
Limit = Annotated[
    int | None, typer.Option(min=1, help="Run only this many cases, and those that must pass.")
]
Scratch = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Keep a data set's index here, to reuse it next time."),
]
Report = Annotated[
    Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write the HTML report here.")
]


def changes_in(texts: Sequence[str] | None) -> dict[str, Any]:
    """Checked values, from texts such as `rerank=false,passages=3`."""
    from bot.settings import Settings
    from bot.settings.loading import load_settings

    pairs = [
        part.partition("=") for text in texts or () for part in re.split(r",\s*(?=\w+=)", text)
    ]
    if any(not name.strip() or not value.strip() for name, _, value in pairs):
        raise wrong_usage("Give a setting as NAME=VALUE, such as rerank=false.")
    given = {name.strip(): value.strip() for name, _, value in pairs}
    if (
        fixed := given.keys()
        & Settings.model_fields.keys() - load_settings().behind_answers().keys()
    ):
        raise wrong_usage(
            f"{min(fixed)} is no setting of search, chunking or answers. Leave it out."
        )
    try:
        settings = load_settings(given)
    except BotError as error:
        raise wrong_usage(str(error)) from None
    return {name: getattr(settings, name) for name in given}


def settings_with(texts: Sequence[str] | None) -> Settings:
    from bot.settings.loading import load_settings

    return load_settings(changes_in(texts))


def on_bench(
    work: Callable[[Bench], Awaitable[bool]],
    dataset: Path | None,
    scratch: Path | None,
    limit: int | None,
    report: Path | None = None,
) -> None:
    """Work that returns False has failed in part, and has already said how."""
    if scratch and not dataset:
        raise wrong_usage("--scratch is for a data set's index. Name the set's folder too.")
    if report and not report.parent.is_dir():
        raise wrong_usage(f"There is no folder {report.parent} for the report. Make it first.")
    settings = settings_with(None)
    from bot.evaluation.bench import Bench

    async def run() -> bool:
        async with Bench.open(settings, document_progress, dataset, scratch, limit) as bench:
            return await work(bench)

    if not asyncio.run(run()):
        raise typer.Exit(1)


def say_tables(tables: Iterable[Table]) -> None:
    for table in tables:
        say_table(table.headings, table.rows)
        say()


def all_is_well(problems: Sequence[str]) -> bool:
    for problem in problems:
        complain(problem)
    return not problems


def write_report(path: Path, page: str) -> None:
    try:
        path.write_text(page, encoding="utf-8", errors="replace")
    except OSError as error:
        raise BotError(
            f"I couldn't write {path}: {error.strerror}. Choose another place."
        ) from None
