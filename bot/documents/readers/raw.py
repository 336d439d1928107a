"""A file before it is read."""

import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from bot.errors import BotError
from bot.settings.reading import ReadingSettings

_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w.:-]+)", re.IGNORECASE)
_NOTION_ID = re.compile(r" [0-9a-f]{32}(_all)?$")
MEGABYTE = 1024 * 1024
ENCRYPTED = "It is encrypted. Save a copy without the password and add that."


class UnreadableError(BotError):
    """Why a file can't be read, and what to do. The receipt puts its name in front."""


@dataclass(frozen=True, slots=True)
class RawFile:
    name: str
    """The document's source: a path, a URL or an upload's name."""
    data: bytes
    media_type: str | None = None
    """As a server or a mail gave it, perhaps with a charset."""
    url: str | None = None

    @property
    def charset(self) -> str | None:
        found = _CHARSET.search(self.media_type or "")
        return found[1] if found else None

    @property
    def fallback_title(self) -> str:
        name = file_name(self.name)
        stem = name.rpartition(".")[0] if extension(self.name) else name
        return _NOTION_ID.sub("", stem) or self.name

    @property
    def file_title(self) -> str:
        return file_name(self.name) or self.name


def check_size(size: int, settings: ReadingSettings) -> None:
    if size > settings.max_file_mb * MEGABYTE:
        raise UnreadableError(
            f"It is larger than the limit of {settings.max_file_mb} MB. "
            "Split it, or raise FOOTNOTE_MAX_FILE_MB."
        )


def check_pages(pages: int, settings: ReadingSettings) -> None:
    if pages > settings.max_pages:
        raise UnreadableError(
            f"It has {pages:,} pages, and the limit is {settings.max_pages:,}. "
            "Split it, or raise FOOTNOTE_MAX_PAGES."
        )


def is_web_address(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def file_name(name: str) -> str:
    if is_web_address(name):
        try:
            name = unquote(urlsplit(name).path).rstrip("/")
        except ValueError:
            return ""
    return name.replace("\\", "/").rpartition("/")[2]


def extension(name: str) -> str:
    stem, _, suffix = file_name(name).rpartition(".")
    return suffix.lower() if stem and suffix.isalnum() and not suffix.isdigit() else ""
