"""Saving everything in one file, beside a running server."""

import asyncio
import json
import logging
import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from bot.documents.document import TERMINAL, Document
from bot.engine import Engine
from bot.errors import BotError
from bot.library.rebuilding import in_chunk_batches
from bot.operations.archive import FOLDERS, MANIFEST, OWN_KEYS, Manifest, write_vectors
from bot.store.codec import encode
from bot.store.connecting import SQLITE_FILE
from bot.store.copying import copy_records
from bot.store.database import Database, StoreUnavailableError
from bot.store.documents import Documents
from bot.store.migrations.upgrade import FORMAT

log = logging.getLogger(__name__)

NAME_PATTERN = "footnote-*.zip"


async def back_up(engine: Engine, place: Path) -> tuple[Path, Manifest]:
    """`place` is a new file, or a folder to put one in. The file appears whole or not at all."""
    try:
        path = _new_path(place, engine.settings.data)
        with TemporaryDirectory(prefix=".footnote-", dir=path.parent) as folder:
            staged = Path(folder, "backup.zip")
            # Nothing is erased or rebuilt meanwhile.
            async with engine.rebuilder.alone():
                manifest = await _write(engine, staged)
            await asyncio.to_thread(_put_in_place, staged, path)
    except OSError as error:
        raise BotError(
            f"I couldn't write the backup to {place} ({error.strerror}). "
            "Name a place that has room and that you may write to."
        ) from None
    except StoreUnavailableError as error:
        raise BotError(f"{error} The backup also needs room at {place}.") from error
    await engine.records.audit.note(TERMINAL, "backed up")
    return path, manifest


def _new_path(place: Path, data: Path) -> Path:
    if place.is_dir():
        place /= NAME_PATTERN.replace("*", f"{datetime.now(UTC):%Y%m%d-%H%M%S}")
    if place.exists():
        raise BotError(f"{place} is already there. Name a new file, or a folder to put one in.")
    if any(place.resolve().is_relative_to((data / name).resolve()) for name in FOLDERS):
        raise BotError("A backup can't go in a folder that it holds. Name another place.")
    place.parent.mkdir(parents=True, exist_ok=True)
    return place


async def _write(engine: Engine, path: Path) -> Manifest:
    started = datetime.now(UTC)
    documents = await _copy_to_sqlite(engine, path.parent)
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        await asyncio.to_thread(archive.write, path.with_name(SQLITE_FILE), SQLITE_FILE)
        async with engine.records.database.lock("evalset"):
            await asyncio.to_thread(_add_folders, archive, engine.settings.data)
            cases = len((await engine.eval_set.load()).cases)
        embedder, batches = await _add_vectors(engine, archive, documents)
        manifest = Manifest(FORMAT, started, len(documents), cases, embedder, batches)
        archive.writestr(MANIFEST, json.dumps(encode(manifest)))
    return manifest


async def _copy_to_sqlite(engine: Engine, folder: Path) -> list[Document]:
    copy = await Database.open(
        engine.settings.model_copy(update={"data": folder, "database_url": None})
    )
    try:
        await copy_records(engine.records.database, copy, OWN_KEYS)
        return await Documents(copy).all()
    finally:
        await copy.close()


def _add_folders(archive: ZipFile, data: Path) -> None:
    for path in sorted(path for name in FOLDERS for path in (data / name).rglob("*")):
        name = path.relative_to(data)
        is_passing = path.suffix == ".partial" or name.as_posix().startswith("runs/scratch-")
        if not is_passing and (path.is_file() or path.is_dir()):
            # Git, or an eval that is running, may take a file away meanwhile.
            with suppress(FileNotFoundError):
                archive.write(path, name)


async def _add_vectors(
    engine: Engine, archive: ZipFile, documents: list[Document]
) -> tuple[str | None, tuple[tuple[str, ...], ...]]:
    """They only save time, so a backup is made without those that can't be read."""
    layout, saved = await engine.index.layout(), []
    try:
        for number, batch in enumerate(in_chunk_batches(documents) if layout else []):
            ids = tuple(document.id for document in batch)
            vectors = await (await engine.index.stored()).vectors_of(ids)
            await asyncio.to_thread(write_vectors, archive, number, vectors)
            saved.append(ids)
    except BotError:
        log.warning("The index can't be read, so restoring this backup will embed its text again.")
    return layout.embedder if layout else None, tuple(saved)


def _put_in_place(staged: Path, path: Path) -> None:
    staged.chmod(0o600)
    with staged.open("rb") as file:
        os.fsync(file.fileno())
    staged.replace(path)
