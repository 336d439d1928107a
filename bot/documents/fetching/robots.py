"""What a site's robots.txt lets Footnote crawl, following RFC 9309."""

import asyncio
from typing import Self

from yarl import URL

from bot.documents.fetching.fetcher import USER_AGENT, Fetcher, StatusError
from bot.errors import BotError

_MAX_BYTES = 512 * 1024
_MAX_DELAY_SECONDS = 10.0


class Robots:
    def __init__(self, text: str) -> None:
        # The standard library's parser knows neither wildcards nor that the longest rule wins.
        from protego import Protego

        self._rules = Protego.parse(text)

    @classmethod
    async def of(cls, site: URL, fetcher: Fetcher) -> Self:
        """A missing file allows everything; one that the server fails to give allows nothing."""
        try:
            data = (await fetcher.fetch(site.with_path("/robots.txt"))).data
        except StatusError as error:
            if error.status >= 500 or error.status == 429:
                raise BotError(
                    f"The site's robots.txt can't be read (HTTP {error.status}). Try again later."
                ) from None
            data = b""
        return await asyncio.to_thread(cls, data[:_MAX_BYTES].decode("utf-8-sig", "replace"))

    def allows(self, url: URL) -> bool:
        return bool(self._rules.can_fetch(str(url), USER_AGENT))

    @property
    def sitemaps(self) -> list[str]:
        return list(self._rules.sitemaps)

    @property
    def delay_seconds(self) -> float:
        return min(_MAX_DELAY_SECONDS, self._rules.crawl_delay(USER_AGENT) or 0.0)
