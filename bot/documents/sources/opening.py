"""From what a person names to the source that reads it."""

import os
import re
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from bot.documents.fetching.addresses import web_url, without_credentials
from bot.documents.fetching.fetcher import Fetcher
from bot.documents.fetching.sitemaps import is_sitemap_url
from bot.documents.parsing import Parser
from bot.documents.readers import RawFile
from bot.documents.sources.disk import File, FileReader, Folder, printable
from bot.documents.sources.git import Checkout, Git, Repository
from bot.documents.sources.remotes import Remote, names_repository
from bot.documents.sources.site import Site
from bot.documents.sources.source import Failed, Item, Origin, Source
from bot.documents.sources.upload import Upload
from bot.documents.sources.web import PageReader, WebPage
from bot.errors import BotError
from bot.settings import Settings


class Sources:
    """Opening never raises: bad input gives a source whose one item says what is wrong."""

    def __init__(self, settings: Settings) -> None:
        self._max_pages = settings.max_site_pages
        self._parser = Parser(settings)
        self._fetcher = Fetcher(settings)
        self._files = FileReader(self._parser, settings)
        self._pages = PageReader(self._fetcher, self._parser)
        self._git = Git(settings.parse_timeout_seconds)

    async def close(self) -> None:
        await self._fetcher.close()
        await self._parser.close()

    def from_terminal(
        self, argument: str, *, crawl: bool = False, page_limit: int | None = None
    ) -> Source:
        """A file, folder, repository, URL, sitemap or site. Never pass it text from Slack."""
        if not argument.strip() or "\0" in argument:
            return _Refused(argument.replace("\0", ""), "Name a file, a folder or a URL.")
        if names_repository(argument) and (remote := Remote.parse(argument)):
            return Repository(remote, self._git, self._files)
        if re.match(r"\s*[a-z][a-z\d+.-]*://", argument, re.I):
            return self.from_url(argument, crawl=crawl, page_limit=page_limit)
        return self._on_disk(argument)

    def from_url(self, url: str, *, crawl: bool = False, page_limit: int | None = None) -> Source:
        """A page, sitemap or site. Whatever the text, this reads no file and runs no program."""
        location = printable(url.strip())
        try:
            parsed = web_url(location)
        except BotError as error:
            return _Refused(without_credentials(location), str(error))
        if not crawl and not is_sitemap_url(parsed):
            return WebPage(location.partition("#")[0], self._pages)
        if page_limit is not None and not 1 <= page_limit <= self._max_pages:
            return _Refused(
                location,
                f"The page limit must be from 1 to {self._max_pages}, "
                "which FOOTNOTE_MAX_SITE_PAGES can raise.",
            )
        return Site(parsed, page_limit or self._max_pages, self._pages)

    def upload(self, raw: RawFile) -> Source:
        return Upload(raw, self._parser)

    def reopen(self, origin: Origin) -> Source:
        location = origin.location
        match origin.kind:
            case "file":
                return File(Path(location), self._files)
            case "folder":
                return Folder(Path(location), self._files)
            case "checkout":
                return Checkout(Path(location), self._git, self._files)
            case "git" if remote := Remote.parse(location):
                return Repository(remote, self._git, self._files)
            case "url":
                return self.from_url(location)
            case "site":
                limit = min(origin.page_limit or self._max_pages, self._max_pages)
                return self.from_url(location, crawl=True, page_limit=limit)
        return _Refused(
            location, f"A source of kind {origin.kind} can't be refreshed. Add it again."
        )

    def _on_disk(self, argument: str) -> Source:
        # Unlike Path's methods, these keep links as they were named and never raise.
        path = Path(os.path.abspath(os.path.expanduser(argument)))  # noqa: PTH100, PTH111
        if not os.path.isdir(path):  # noqa: PTH112
            return File(path, self._files)
        if os.path.exists(path / ".git"):  # noqa: PTH110
            return Checkout(path, self._git, self._files)
        return Folder(path, self._files)


@dataclass(frozen=True, slots=True)
class _Refused:
    source: str
    error: str

    @property
    def origin(self) -> None:
        return None

    async def items(self, known: Mapping[str, str | None]) -> AsyncIterator[Item]:
        yield Failed(self.source, self.error)
