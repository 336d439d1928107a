"""`verify`."""

from __future__ import annotations

import asyncio
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.errors import BotError
from handlers.cli.batch import run_batch
from handlers.cli.output import AsJson

if TYPE_CHECKING:
    from bot.answering.checking.checker import Checker
    from bot.json_rows import Row


def verify(
    batch: Annotated[
        Path,
        typer.Option(metavar="FILE", help="JSON Lines with id, claim and passages. Prints JSON."),
    ],
    as_json: AsJson = False,
) -> None:
    """Check claims against passages, as every written answer is checked."""
    from bot.answering.checking.checker import Checker
    from bot.models.local import LocalModels
    from bot.settings.loading import load_settings

    settings = load_settings()
    with closing(LocalModels(settings)) as models:
        handle = partial(_verdict_row, Checker(settings, models))
        if not asyncio.run(run_batch(batch, "Claims", handle)):
            raise typer.Exit(1)


async def _verdict_row(checker: Checker, row: Row) -> Row:
    from bot.answering.draft import Verdict

    claim, passages = row.get("claim"), row.get("passages")
    if not isinstance(claim, str) or not claim.strip():
        raise BotError("`claim` is required, and should be text.")
    if not isinstance(passages, list) or not all(isinstance(each, str) for each in passages):
        raise BotError('`passages` should be a list of texts, like ["Leave is 25 days."].')
    finding = await checker.verify(claim, passages)
    return {
        "supported": finding.verdict is Verdict.SUPPORTED,
        "score": round(finding.score, 4),
        "verdict": finding.verdict.value,
    }
