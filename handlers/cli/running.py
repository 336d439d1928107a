"""Running a command's work on an open engine."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from handlers.cli.output import progress_bar

if TYPE_CHECKING:
    from bot.engine import Engine
    from bot.library.rebuilding import OnProgress
    from bot.settings import Settings


def with_engine(
    work: Callable[[Engine], Awaitable[bool | None]], settings: Settings | None = None
) -> None:
    """Work that returns False has failed in part, and has already said how."""
    from bot.settings.loading import load_settings

    loaded = settings or load_settings()
    from bot.engine import Engine

    async def run() -> bool | None:
        async with Engine.open(loaded) as engine:
            return await work(engine)

    if asyncio.run(run()) is False:
        raise typer.Exit(1)


async def restore_lost_index(engine: Engine) -> None:
    with document_progress("Rebuilding the lost index") as on_progress:
        await engine.restore_lost_index(on_progress)


@contextmanager
def document_progress(description: str) -> Iterator[OnProgress]:
    with progress_bar() as bar:
        task = bar.add_task(description, total=None, visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)
