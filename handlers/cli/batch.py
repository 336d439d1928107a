"""JSON Lines in, JSON Lines out. A bad line is named, and the others still run."""

from __future__ import annotations

import json
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING

from bot.errors import BotError
from handlers.cli.output import complain, progress_bar, say_json

if TYPE_CHECKING:
    from bot.json_rows import Row


async def run_batch(path: Path, activity: str, handle: Callable[[Row], Awaitable[Row]]) -> bool:
    """Print `handle`'s row for each line, under that line's id. Says whether all went well."""
    from bot.saved_text import read_saved_text

    text = sys.stdin.read() if str(path) == "-" else read_saved_text(path)
    # Not splitlines(): JSON strings may hold U+2028 and its kin.
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    complete = True
    with progress_bar() as bar:
        for number, line in bar.track(lines, description=activity):
            try:
                row = _parse(line)
                say_json({"id": row.get("id", number)} | await handle(row))
            except BotError as error:
                complain(f"{path}, line {number}: {error}")
                complete = False
    return complete


def _parse(line: str) -> Row:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise BotError("This is not a JSON object. Write one object a line.")
    return row
