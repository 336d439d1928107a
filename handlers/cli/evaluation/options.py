"""The options that the eval commands share."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.errors import BotError
from handlers.cli.arguments import wrong_usage

if TYPE_CHECKING:
    from bot.settings import Settings

DATASET_HELP = "A folder with corpus.jsonl and questions.jsonl, in place of the eval set."


def _in_a_folder(report: Path | None) -> Path | None:
    if report and not report.parent.is_dir():
        raise wrong_usage(f"There is no folder {report.parent} for the report. Make it first.")
    return report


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
    Path | None,
    typer.Option(
        metavar="FILE", dir_okay=False, callback=_in_a_folder, help="Write the HTML report here."
    ),
]


def changes_in(texts: Sequence[str] | None, settings: Settings) -> dict[str, Any]:
    """Checked values, from texts such as `rerank=false,passages=3`."""
    from bot.settings.loading import overridden

    pairs = [
        part.partition("=") for text in texts or () for part in re.split(r",\s*(?=\w+=)", text)
    ]
    if any(not name.strip() or not value.strip() for name, _, value in pairs):
        raise wrong_usage("Give a setting as NAME=VALUE, such as rerank=false.")
    given = {name.strip(): value.strip() for name, _, value in pairs}
    fixed = dict(settings).keys() - settings.behind_answers().keys()
    if refused := fixed & given.keys():
        raise wrong_usage(
            f"{min(refused)} is no setting of search, chunking or answers. Leave it out."
        )
    try:
        changed = overridden(settings, given)
    except BotError as error:
        raise wrong_usage(str(error)) from None
    return {name: getattr(changed, name) for name in given}


def settings_with(texts: Sequence[str] | None, settings: Settings) -> Settings:
    return settings.model_copy(update=changes_in(texts, settings))
