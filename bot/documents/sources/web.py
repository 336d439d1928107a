"""One page or file on the web."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass

from yarl import URL

from bot.documents.fetching.addresses import web_url
from bot.documents.fetching.fetcher import Download, Fetcher, StatusError
from bot.documents.fetching.pages import Page, is_html, look_at, objection
from bot.documents.parsing import Parser
from bot.documents.readers import RawFile
from bot.documents.sources.revisions import Earlier, Revision, read_revision
from bot.documents.sources.source import Failed, Item, Origin
from bot.errors import BotError


@dataclass(frozen=True, slots=True)
class Visit:
    asked: URL
    download: Download
    page: Page | None
    """None when the download isn't HTML."""


@dataclass(frozen=True, slots=True)
class PageReader:
    fetcher: Fetcher
    parser: Parser

    async def visit(
        self, url: URL, last: Revision | None, may_follow: Callable[[URL], bool] | None = None
    ) -> Visit:
        if last is None or last.read_with != self.parser.signature:
            last = Revision()
        download = await self.fetcher.fetch(
            url, etag=last.etag, last_modified=last.last_modified, may_follow=may_follow
        )
        html = is_html(download.data, download.media_type)
        return Visit(
            url, download, await asyncio.to_thread(look_at, download.data) if html else None
        )

    async def read(self, visit: Visit, source: str, earlier: Earlier) -> list[Item]:
        download = visit.download
        if not download.modified:
            return earlier.unchanged(source)
        if visit.page and (reason := objection(visit.page, visit.asked, download.url)):
            return [Failed(source, reason)]
        raw = RawFile(source, download.data, download.media_type, source)
        seen = Revision(etag=download.etag, last_modified=download.last_modified)
        return await read_revision(self.parser, raw, earlier, seen)


@dataclass(frozen=True, slots=True)
class WebPage:
    location: str
    """A valid URL, spelt as it was given, since that is the name people will remove it by."""
    reader: PageReader

    @property
    def origin(self) -> Origin:
        return Origin("url", self.location)

    async def items(self, known: Mapping[str, str | None]) -> AsyncIterator[Item]:
        earlier = Earlier(known)
        try:
            visit = await self.reader.visit(web_url(self.location), earlier.revision(self.location))
            items = await self.reader.read(visit, self.location, earlier)
        except BotError as error:
            items = failures(error, self.location, earlier)
        for item in items:
            yield item


def failures(error: BotError, source: str, earlier: Earlier) -> list[Item]:
    if isinstance(error, StatusError) and error.gone:
        return earlier.gone(source, str(error))
    return [Failed(source, str(error))]
