"""Dates that people type."""

from datetime import date

from bot.errors import BotError


def parse_day(text: str) -> str:
    try:
        return date.fromisoformat(text.strip()).isoformat()
    except ValueError:
        raise BotError(f"{text!r} is not a date. Write it like 2027-03-31.") from None
