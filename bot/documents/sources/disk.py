"""Files and folders on this machine. Only the terminal may name them."""

import asyncio
import os
import stat
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath

from bot.documents.parsing import Parser
from bot.documents.readers import RawFile, is_readable_name
from bot.documents.readers.raw import MEGABYTE
from bot.documents.sources.revisions import Earlier, Revision, read_revision
from bot.documents.sources.source import Failed, Item, Origin
from bot.errors import BotError

_DEPENDENCY_FOLDERS = frozenset(
    {"node_modules", "bower_components", "site-packages", "venv", "__pycache__", "__MACOSX"}
)
_DELETED = "The file was deleted or moved."


@dataclass(frozen=True, slots=True)
class FileReader:
    parser: Parser
    max_file_mb: int

    async def read(
        self, path: Path, source: str, earlier: Earlier, url: str | None = None
    ) -> list[Item]:
        if source != printable(source):
            return [Failed(printable(source), "The name isn't valid Unicode. Rename the file.")]
        try:
            data, device = await asyncio.to_thread(self._load, path)
        except OSError as error:
            return [_unreadable(source, error)]
        except BotError as error:
            return [Failed(source, str(error))]
        raw = RawFile(source, data, url=url)
        return await read_revision(self.parser, raw, earlier, Revision(device=device))

    def _load(self, path: Path) -> tuple[bytes, int]:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise BotError("This isn't a regular file. Save its contents to one and add that.")
        if status.st_size > self.max_file_mb * MEGABYTE:
            raise BotError(
                f"The file is over the limit of {self.max_file_mb:g} MB. "
                "Split it, or raise FOOTNOTE_MAX_FILE_MB."
            )
        return path.read_bytes(), status.st_dev


@dataclass(frozen=True, slots=True)
class File:
    """One file, tried whatever its name."""

    path: Path
    reader: FileReader

    @property
    def origin(self) -> Origin:
        return Origin("file", printable(str(self.path)))

    async def items(self, known: Mapping[str, str | None]) -> AsyncIterator[Item]:
        earlier, source = Earlier(known), str(self.path)
        if source in earlier and await asyncio.to_thread(_was_deleted, source, earlier):
            items = earlier.gone(source, _DELETED)
        else:
            items = await self.reader.read(self.path, source, earlier)
        for item in items:
            yield item


@dataclass(frozen=True, slots=True)
class Folder:
    root: Path
    reader: FileReader

    @property
    def origin(self) -> Origin:
        return Origin("folder", printable(str(self.root)))

    async def size(self) -> int | None:
        files, _ = await asyncio.to_thread(_walk, self.root)
        return len(files)

    async def items(self, known: Mapping[str, str | None]) -> AsyncIterator[Item]:
        earlier = Earlier(known)
        files, failures = await asyncio.to_thread(_walk, self.root)
        for failure in failures:
            yield failure
        if not files:
            # An unmounted drive looks just like this, so nothing is taken to be gone.
            if not failures:
                yield no_documents(self.origin.location)
            return
        for path in files:
            for item in await self.reader.read(path, str(path), earlier):
                yield item
        for item in await asyncio.to_thread(self._missing, earlier, files):
            yield item

    def _missing(self, earlier: Earlier, files: list[Path]) -> list[Item]:
        listed = {str(path) for path in files}
        items: list[Item] = []
        for source in earlier.files():
            if source in listed or not Path(source).is_relative_to(self.root):
                continue
            if _was_deleted(source, earlier) or os.path.islink(source):  # noqa: PTH114
                items += earlier.gone(source, _DELETED)
        return items


def is_document(relative: PurePath) -> bool:
    """Whether a file that was met in a folder or repository is worth reading."""
    return (
        not any(_is_skipped_folder(part) for part in relative.parts[:-1])
        # Office leaves a ~$ file beside each document that is open.
        and not relative.name.startswith((".", "~$"))
        and is_readable_name(relative.name)
    )


def no_documents(source: str) -> Failed:
    return Failed(
        source,
        "There are no documents here. Check the path and that its drive is mounted; "
        "a file of an unusual type can be added by name.",
    )


def printable(name: str) -> str:
    """Undecodable bytes in a path become surrogates, which can be neither stored nor shown."""
    return name.encode(errors="replace").decode()


def _is_skipped_folder(name: str) -> bool:
    return name.startswith(".") or name in _DEPENDENCY_FOLDERS


def _walk(root: Path) -> tuple[list[Path], list[Failed]]:
    files: list[Path] = []
    failures: list[Failed] = []
    folders = [root]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(folder) as scan:
                entries = list(scan)
            if folder != root and any(entry.name == "pyvenv.cfg" for entry in entries):
                continue
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    if not _is_skipped_folder(entry.name):
                        folders.append(Path(entry))
                elif is_document(PurePath(entry.name)) and _is_file_within(entry, root):
                    files.append(Path(entry))
        except OSError as error:
            failures.append(_unreadable(printable(str(folder)), error))
    return sorted(files), failures


def _is_file_within(entry: os.DirEntry[str], root: Path) -> bool:
    if not entry.is_symlink():
        return entry.is_file()
    try:
        target = Path(os.path.realpath(entry, strict=True))
    except OSError:
        return False
    return target.is_relative_to(root.resolve()) and target.is_file()


def _was_deleted(source: str, earlier: Earlier) -> bool:
    """Whether a file is certainly gone, rather than out of reach or on an unmounted drive."""
    path = Path(source)
    devices = {revision.device for revision in earlier.documents(source).values()}
    try:
        if path.exists():
            return False
        nearest = next(parent for parent in path.parents if parent.exists())
        if not nearest.is_dir():
            return False
        # Device numbers can change at a restart, so the file's neighbours are evidence too.
        same_drive = nearest.stat().st_dev in devices
        return same_drive or (nearest == path.parent and any(nearest.iterdir()))
    except OSError:
        return False


def _unreadable(source: str, error: OSError) -> Failed:
    if isinstance(error, FileNotFoundError):
        advice = "Check the path, and that its drive is mounted."
        return Failed(source, f"There is no such file or folder. {advice}")
    return Failed(source, f"It can't be read ({error.strerror}). Check the path and permissions.")
