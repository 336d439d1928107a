"""Checking and interpreting a command's arguments."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import typer

from bot.access import parse_scope
from bot.dates import parse_day
from bot.errors import BotError
from handlers.cli.output import complain

if TYPE_CHECKING:
    from bot.engine import Engine

NEVER = "never"


def wrong_usage(message: str) -> typer.Exit:
    complain(message)
    return typer.Exit(2)


def as_recorded(engine: Engine, name: str) -> str:
    """The location that `add` would record for this argument, such as a path made absolute."""
    origin = engine.sources.from_terminal(name).origin
    return origin.location if origin else name


def _checked(parse: Callable[[str], object]) -> Callable[[object], object]:
    """An option's callback, which makes wrong usage of whatever `parse` refuses."""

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
check_day = _checked(parse_day)
check_day_or_never = _checked(lambda text: text == NEVER or parse_day(text))
