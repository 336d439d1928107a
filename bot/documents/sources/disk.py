"""Files and folders on this machine. Only the terminal may name them."""

import asyncio
import io
import os
import stat
import zipfile
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath

from bot.documents.parsing import Parser
from bot.documents.readers import RawFile, is_readable_name
from bot.documents.readers.raw import check_size
from bot.documents.sources.revisions import Earlier, Revision, read_revision
from bot.documents.sources.source import Failed, Item, Origin
from bot.errors import BotError
from bot.settings.reading import ReadingSettings

_DEPENDENCY_FOLDERS = frozenset(
    {"node_modules", "bower_components", "site-packages", "venv", "__pycache__", "__MACOSX"}
)
_DELETED = "The file was deleted or moved."


@dataclass(frozen=True, slots=True)
class FileReader:
    parser: Parser
    settings: ReadingSettings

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
        if stat.S_ISDIR(status.st_mode) and _is_slack_export(path):
            return self._pack(path), status.st_dev
        if not stat.S_ISREG(status.st_mode):
            raise BotError("This isn't a regular file. Save its contents to one and add that.")
        check_size(status.st_size, self.settings)
        return path.read_bytes(), status.st_dev

    def _pack(self, export: Path) -> bytes:
        """Read file by file, an unzipped export would show private channels to everyone."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for path in sorted([*export.glob("*.json"), *export.glob("*/*.json")]):
                if path.is_file() and path.resolve().is_relative_to(export.resolve()):
                    check_size(path.stat().st_size, self.settings)
                    # A bare ZipInfo has a fixed date, so the same files give the same bytes.
                    member = zipfile.ZipInfo(printable(path.relative_to(export).as_posix()))
                    archive.writestr(member, path.read_bytes(), zipfile.ZIP_DEFLATED)
                    check_size(packed.tell(), self.settings)
        return packed.getvalue()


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
        and not relative.name.startswith(".")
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


def _is_slack_export(folder: Path) -> bool:
    listed = (folder / "channels.json").is_file() and (folder / "users.json").is_file()
    return listed and any(folder.glob("*/????-??-??.json"))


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
            if _is_slack_export(folder):
                files.append(folder)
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
        # Any other empty file is reported, but this one is meant to be empty.
        if entry.name == "__init__.py" and entry.stat().st_size == 0:
            return False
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
