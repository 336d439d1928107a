"""Zip files, opened in memory and within the limit on what they unpack to."""

import io
import unicodedata
import zipfile
import zlib
from contextlib import suppress
from typing import IO

from bot.documents.readers.raw import ENCRYPTED, MEGABYTE, UnreadableError
from bot.settings.reading import ReadingSettings

_UTF8_FLAG = 0x800
_ENCRYPTED_FLAG = 0x1
_CLUTTER = ("__MACOSX", "node_modules", "__pycache__")
# Python bounds the output of these two as it reads, but not that of bzip2 or LZMA.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


class Allowance:
    """What is left to unpack, shared by a file and all the zips inside it."""

    def __init__(self, settings: ReadingSettings) -> None:
        self._megabytes = settings.max_unpacked_mb
        self._left = settings.max_unpacked_mb * MEGABYTE

    def spend(self, size: int) -> None:
        if size > self._left:
            raise UnreadableError(
                f"It unpacks to more than the limit of {self._megabytes} MB. "
                "Split it, or raise FOOTNOTE_MAX_UNPACKED_MB."
            )
        self._left -= size


class Archive:
    def __init__(self, data: bytes, allowance: Allowance) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        files = [entry for entry in self._zip.infolist() if not entry.is_dir()]
        # A member that understates its size is cut off there, and fails its checksum.
        allowance.spend(sum(entry.file_size for entry in files))
        self._entries = {name: entry for entry in files if (name := _name(entry))}

    @property
    def names(self) -> list[str]:
        """Without hidden files and the folders that tools leave behind."""
        return [
            name
            for name in sorted(self._entries)
            if not any(part.startswith(".") or part in _CLUTTER for part in name.split("/"))
        ]

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def size(self, name: str) -> int:
        return self._entries[name].file_size

    def open(self, name: str) -> IO[bytes]:
        entry = self._entries[name]
        if entry.flag_bits & _ENCRYPTED_FLAG:
            raise UnreadableError(ENCRYPTED)
        if entry.compress_type not in _BOUNDED_METHODS:
            raise UnreadableError("It is compressed in an unusual way. Zip it again with Deflate.")
        return self._zip.open(entry)

    def read(self, name: str) -> bytes:
        try:
            with self.open(name) as member:
                return member.read(self.size(name) + 1)
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
            raise UnreadableError("It is damaged inside the zip. Zip it again.") from None


def _name(entry: zipfile.ZipInfo) -> str:
    """A relative path that stays under the archive's name, so it can't pose as another source."""
    name = entry.filename
    if not entry.flag_bits & _UTF8_FLAG:
        # macOS and Slack write UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))
