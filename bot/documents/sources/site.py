"""A whole site, by its sitemap or by following its links."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, replace

from yarl import URL

from bot.documents.fetching.addresses import is_same_site, web_urls
from bot.documents.fetching.fetcher import StatusError, UnwantedRedirectError
from bot.documents.fetching.frontier import Frontier, folder_of, page_key
from bot.documents.fetching.robots import Robots
from bot.documents.fetching.sitemaps import is_sitemap_url, parse_sitemap
from bot.documents.sources.revisions import Earlier
from bot.documents.sources.source import Failed, Found, Item, Origin
from bot.documents.sources.web import PageReader, Visit, failures
from bot.errors import BotError

_MAX_SITEMAPS = 100


@dataclass(frozen=True, slots=True)
class Site:
    start: URL
    page_limit: int
    reader: PageReader

    @property
    def origin(self) -> Origin:
        return Origin("site", str(self.start), self.page_limit)

    async def items(self, known: Mapping[str, str | None]) -> AsyncIterator[Item]:
        try:
            crawl = await self._plan(Earlier(known))
        except BotError as error:
            # Never `gone`: a site that is down or half deployed often answers 404 to everything.
            yield Failed(str(self.start), str(error))
            return
        # The last document waits, so that it can say that the limit was reached.
        last: Found | None = None
        empty = True
        async for item in crawl.run():
            empty = False
            if not isinstance(item, Found):
                yield item
                continue
            if last:
                yield last
            last = item
        if last:
            yield self._with_limit_warning(last) if crawl.frontier.cut_short else last
        if empty:
            advice = "Check that the sitemap lists pages of its own site that robots.txt allows."
            yield Failed(str(self.start), f"There is no page to read here. {advice}")

    async def _plan(self, earlier: Earlier) -> "_Crawl":
        robots = await Robots.of(self.start, self.reader.fetcher)
        if is_sitemap_url(self.start):
            crawl = _Crawl(self.reader, earlier, Frontier(self.start, "/", robots, self.page_limit))
            await crawl.use_sitemap(self.start)
            return crawl

        _require_permission(robots, self.start)
        first = await self.reader.visit(self.start, None)
        home = first.download.url
        if not is_same_site(home, self.start):
            robots = await Robots.of(home, self.reader.fetcher)
        _require_permission(robots, home)
        # /docs/ may redirect to /docs/en/intro, and still all of /docs/ is meant.
        folder = folder_of(self.start if home.path.startswith(folder_of(self.start)) else home)
        frontier = Frontier(home, folder, robots, self.page_limit)
        crawl = _Crawl(self.reader, earlier, frontier, first)
        usual = [home.with_path(f"{path}sitemap.xml") for path in (folder, "/")]
        for sitemap in [*web_urls(robots.sitemaps, home), *usual]:
            with contextlib.suppress(BotError):
                await crawl.use_sitemap(sitemap)
        crawl.follows_links = len(frontier) == 1 and not frontier.cut_short
        return crawl

    def _with_limit_warning(self, found: Found) -> Found:
        warning = (
            f"The page limit of {self.page_limit} was reached, and the site has more. "
            "Raise the limit, or add the site's sections one by one."
        )
        warnings = (*found.content.warnings, warning)
        return replace(found, content=replace(found.content, warnings=warnings))


class _Crawl:
    """One reading of a site, a page at a time."""

    def __init__(
        self, reader: PageReader, earlier: Earlier, frontier: Frontier, first: Visit | None = None
    ) -> None:
        self.frontier = frontier
        self.follows_links = False
        self._reader = reader
        self._earlier = earlier
        self._first = first
        self._sitemaps: set[URL] = set()
        self._unread_sitemaps: list[Failed] = []
        self._visited: set[str] = set()
        self._pages: set[str] = set()
        if first:
            frontier.add_start(first.download.url)

    async def use_sitemap(self, url: URL) -> None:
        if url in self._sitemaps or self.frontier.cut_short:
            return
        if len(self._sitemaps) == _MAX_SITEMAPS:
            raise BotError(f"The site has over {_MAX_SITEMAPS} sitemaps. Add this one by itself.")
        self._sitemaps.add(url)
        download = await self._reader.fetcher.fetch(url)
        sitemap = await asyncio.to_thread(parse_sitemap, download.data)
        await asyncio.to_thread(self.frontier.add, sitemap.pages, url)
        for nested in web_urls(sitemap.sitemaps[: _MAX_SITEMAPS + 1], url):
            try:
                if is_same_site(nested, url):
                    await self.use_sitemap(nested)
            except BotError as error:
                self._unread_sitemaps.append(Failed(str(nested), str(error)))

    async def run(self) -> AsyncIterator[Item]:
        for failure in self._unread_sitemaps:
            yield failure
        while self.frontier:
            for item in await self._read(self.frontier.pop()):
                yield item
        # A page that is no longer linked or listed may still exist: only its own answer can tell.
        self.follows_links = False
        for url in web_urls(self._earlier.files(), self.frontier.home):
            if self.frontier.holds(url):
                for item in await self._read(url):
                    yield item

    async def _read(self, url: URL) -> list[Item]:
        asked = str(url)
        if asked in self._visited:
            return []
        self._visited.add(asked)
        try:
            visit = await self._visit(url)
        except BotError as error:
            if self._is_stray_link(asked, error):
                return []
            return failures(error, asked, self._earlier)

        reached = visit.download.url
        # A known page keeps its name when it moves, so that it is neither lost nor held twice.
        source = asked if asked in self._earlier else str(reached)
        if page_key(reached) in self._pages:
            return self._duplicate(asked, visit)
        self._visited.add(source)
        if self.follows_links and visit.page:
            base = next(web_urls([visit.page.base or ""], reached), reached)
            await asyncio.to_thread(self.frontier.add, visit.page.links, base)
        items = await self._reader.read(visit, source, self._earlier)
        if not all(isinstance(item, Failed) for item in items):
            self._pages.add(page_key(reached))
        return items

    def _duplicate(self, source: str, visit: Visit) -> list[Item]:
        if source not in self._earlier:
            return []
        if visit.download.detoured:
            return [Failed(source, "It redirects to another page for now. Try again later.")]
        return self._earlier.gone(source, f"It is now the same page as {visit.download.url}.")

    async def _visit(self, url: URL) -> Visit:
        if self._first and self._first.download.url == url:
            return self._first
        await asyncio.sleep(self.frontier.robots.delay_seconds)
        # A 304 has no links in it.
        last = None if self.follows_links else self._earlier.revision(str(url))
        return await self._reader.visit(url, last, self.frontier.holds)

    def _is_stray_link(self, source: str, error: BotError) -> bool:
        """Most sites have a few dead or outward links, and they are no failure of the crawl."""
        dead = self.follows_links and isinstance(error, StatusError) and error.gone
        return source not in self._earlier and (dead or isinstance(error, UnwantedRedirectError))


def _require_permission(robots: Robots, url: URL) -> None:
    if not robots.allows(url):
        raise BotError(
            "The site's robots.txt forbids crawling here. Export the pages and add those."
        )
