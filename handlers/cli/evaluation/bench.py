"""Running an eval command's work on an open bench."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from handlers.cli.arguments import wrong_usage
from handlers.cli.output import complain
from handlers.cli.running import document_progress

if TYPE_CHECKING:
    from bot.evaluation.bench import Bench
    from bot.settings import Settings


def on_bench(
    work: Callable[[Bench], Awaitable[Sequence[str]]],
    settings: Settings,
    dataset: Path | None,
    scratch: Path | None,
    limit: int | None,
) -> None:
    """The work gives a line for each problem. `settings` are the team's own, with no change."""
    if scratch and not dataset:
        raise wrong_usage("--scratch is for a data set's index. Name the set's folder too.")
    from bot.evaluation.bench import Bench

    async def run() -> Sequence[str]:
        async with Bench.open(settings, document_progress, dataset, scratch, limit) as bench:
            return await work(bench)

    fail_if_any(asyncio.run(run()))


def fail_if_any(problems: Sequence[str]) -> None:
    for problem in problems:
        complain(problem)
    if problems:
        raise typer.Exit(1)
