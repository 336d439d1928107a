"""Running a command's work on an open engine."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from bot.access import parse_scope
from bot.dates import parse_day
from bot.errors import BotError
from handlers.cli.output import complain, progress_bar

if TYPE_CHECKING:
    from bot.engine import Engine
    from bot.library.rebuilding import OnProgress
    from bot.settings import Settings

WRONG_USAGE = 2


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


def wrong_usage(message: str) -> typer.Exit:
    complain(message)
    return typer.Exit(WRONG_USAGE)


def _checked(parse: Callable[[str], object]) -> Callable[[object], object]:
    def check(value: object) -> object:
        for text in value if isinstance(value, list) else [value]:
            try:
                if isinstance(text, str):
                    parse(text)
            except BotError as error:
                raise wrong_usage(str(error)) from None
        return value

    return check


check_scope = _checked(parse_scope)
check_day = _checked(lambda text: text == "never" or parse_day(text))
