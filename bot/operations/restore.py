"""Filling an empty installation from a backup, whichever storage each of the two uses."""

import asyncio
import filecmp
import json
import shutil
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from bot.documents.document import TERMINAL
from bot.engine import Engine
from bot.errors import BotError
from bot.library.live_index import OnProgress
from bot.operations.archive import FOLDERS, MANIFEST, OWN_KEYS, Manifest, SavedVectors
from bot.operations.backup import NAME_PATTERN
from bot.store.codec import decode
from bot.store.connecting import SQLITE_FILE
from bot.store.copying import copy_records
from bot.store.database import Database
from bot.store.migrations.upgrade import refuse_newer


async def restore(engine: Engine, place: Path, on_progress: OnProgress | None = None) -> Manifest:
    """`place` is a backup, or a folder whose newest backup is meant. Nothing is overwritten."""
    await _check_empty(engine)
    with TemporaryDirectory(prefix="footnote-restore-") as temporary:
        folder, data = Path(temporary), engine.settings.data
        manifest = await asyncio.to_thread(_unpack, place, folder)
        # Opening the copy brings an older format up to date.
        saved = await Database.open(
            engine.settings.model_copy(update={"data": folder, "database_url": None})
        )
        try:
            async with engine.index.writing(), engine.records.database.lock("evalset"):
                await _check_empty(engine)
                for name in FOLDERS:
                    await asyncio.to_thread(_copy_folder, folder / name, data / name)
                await copy_records(saved, engine.records.database, OWN_KEYS)
        finally:
            await saved.close()
        made = f"a backup of {manifest.created_at:%Y-%m-%d %H:%M} UTC"
        await engine.records.audit.note(TERMINAL, "restored", made)
        same_embedder = manifest.embedder == engine.models.embedder.name
        vectors = SavedVectors(folder, manifest.batches if same_embedder else ())
        try:
            await engine.rebuilder.reindex(on_progress, vectors)
        except BotError as error:
            raise BotError(
                f"The records and the eval set are restored, but not the index. {error} "
                "`footnote reindex` finishes the job."
            ) from error
    return manifest


async def _check_empty(engine: Engine) -> None:
    if await engine.records.documents.all() or await engine.records.traces.latest(1):
        setting = "FOOTNOTE_DATA to a new folder"
        if engine.settings.database_url:
            setting = "DATABASE_URL to a new database"
        raise BotError(
            "There are documents or questions here already, and a restore overwrites nothing. "
            f"Set {setting}, and restore into that."
        )


def _unpack(place: Path, folder: Path) -> Manifest:
    path = max(place.glob(NAME_PATTERN), default=place) if place.is_dir() else place
    if not path.is_file():
        raise BotError(f"There is no backup at {place}. Name a file that `footnote backup` wrote.")
    try:
        with ZipFile(path) as archive:
            described = json.loads(archive.read(MANIFEST))
            refuse_newer(described["format"], "The backup is")
            archive.getinfo(SQLITE_FILE)
            # This checks each file's checksum, and keeps every name inside the folder.
            archive.extractall(folder)
        return decode(Manifest, described)
    except OSError as error:
        raise BotError(
            f"I couldn't unpack {path} ({error.strerror or error}). Check that you may read it, "
            f"and that {folder.parent} has room for it."
        ) from None
    except (BadZipFile, EOFError, KeyError, RuntimeError, TypeError, ValueError, zlib.error):
        raise BotError(
            f"{path} is damaged, or is not a file that `footnote backup` wrote. Try another."
        ) from None


def _copy_folder(saved: Path, folder: Path) -> None:
    """The same files may be there already, as when only the database is new."""
    for path in saved.rglob("*"):
        existing = folder / path.relative_to(saved)
        if path.is_file() and existing.exists() and not filecmp.cmp(path, existing, shallow=False):
            raise BotError(
                f"{existing} differs from the backup's copy, and a restore overwrites nothing. "
                f"Move {folder} aside, and restore again."
            )
    try:
        if saved.is_dir():
            shutil.copytree(saved, folder, copy_function=_copy_if_new, dirs_exist_ok=True)
    except OSError:
        raise BotError(f"I couldn't write to {folder}. Check its disk and permissions.") from None


def _copy_if_new(source: str, target: str) -> None:
    if not Path(target).exists():
        shutil.move(shutil.copyfile(source, f"{target}.partial"), target)
