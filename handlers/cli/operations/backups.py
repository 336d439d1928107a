"""`backup` and `restore`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.words import count
from handlers.cli.output import AsJson, say, say_json
from handlers.cli.running import document_progress, with_engine

if TYPE_CHECKING:
    from bot.engine import Engine
    from bot.operations.archive import Manifest


def backup(
    path: Annotated[Path, typer.Argument(help="A new file, or a folder to put one in.")] = Path(),
    as_json: AsJson = False,
) -> None:
    """Save the documents, questions, eval set and all else in one file."""

    async def work(engine: Engine) -> None:
        from bot.operations.backup import back_up

        written, manifest = await back_up(engine, path)
        if as_json:
            say_json({"path": str(written)} | _row(manifest))
        else:
            say(f"Saved {_sizes(manifest)} in {written}. It holds private text: keep it safe.")

    with_engine(work)


def restore(
    path: Annotated[Path, typer.Argument(help="A backup, or a folder to take the newest from.")],
    as_json: AsJson = False,
) -> None:
    """Fill an empty data folder or database from a backup."""

    async def work(engine: Engine) -> None:
        from bot.operations import restore

        with document_progress("Indexing") as on_progress:
            manifest = await restore.restore(engine, path, on_progress)
        if as_json:
            say_json(_row(manifest))
        else:
            say(f"Restored {_sizes(manifest)}, as of {manifest.created_at:%Y-%m-%d %H:%M} UTC.")

    with_engine(work)


def _row(manifest: Manifest) -> dict[str, object]:
    made = manifest.created_at.isoformat(timespec="seconds")
    return {"documents": manifest.documents, "cases": manifest.cases, "created_at": made}


def _sizes(manifest: Manifest) -> str:
    return f"{count(manifest.documents, 'document')} and {count(manifest.cases, 'case')}"
