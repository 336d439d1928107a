"""The pages that a crawl has yet to visit, and the bounds that it stays in."""

import re
from collections import deque
from collections.abc import Iterable
from pathlib import PurePosixPath

from yarl import URL

from bot.documents.fetching.addresses import is_same_site, web_urls
from bot.documents.fetching.robots import Robots

_NOT_DOCUMENTS = frozenset({
    ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".ico", ".mp3", ".mp4", ".mov",
    ".webm", ".woff", ".woff2", ".ttf", ".css", ".map", ".xml", ".rss", ".atom", ".zip", ".gz",
    ".tgz", ".bz2", ".xz", ".7z", ".exe", ".msi", ".dmg", ".pkg", ".deb", ".rpm", ".whl", ".iso",
})  # fmt: skip


class Frontier:
    """A queue that takes each page once, and no more than `limit` pages in all."""

    def __init__(self, home: URL, folder: str, robots: Robots, limit: int) -> None:
        self.home = home
        self.robots = robots
        self.cut_short = False
        self._folder = folder
        self._limit = limit
        self._waiting: deque[URL] = deque()
        self._taken: set[str] = set()

    def __len__(self) -> int:
        return len(self._waiting)

    def pop(self) -> URL:
        return self._waiting.popleft()

    def holds(self, url: URL) -> bool:
        return (
            is_same_site(url, self.home)
            and f"{url.path}/".startswith(self._folder)
            and PurePosixPath(url.path).suffix.lower() not in _NOT_DOCUMENTS
            and self.robots.allows(url)
        )

    def add_start(self, url: URL) -> None:
        self._taken.add(page_key(url))
        self._waiting.append(url)

    def add(self, links: Iterable[str], base: URL) -> None:
        for link in web_urls(links, base):
            url = link.without_query_params(*(n for n in link.query if n.startswith("utm_")))
            if page_key(url) in self._taken or not self.holds(url):
                continue
            if len(self._taken) >= self._limit:
                self.cut_short = True
                return
            self._taken.add(page_key(url))
            self._waiting.append(url)


def page_key(url: URL) -> str:
    """The same for /guide, /guide/ and /guide/index.html, over http or https."""
    path = re.sub(r"/(index\.html?)?$", "", url.path)
    return f"{path}?{url.query_string}"


def folder_of(url: URL) -> str:
    """/docs and /docs/intro.html both mean /docs/. /docs/3.11 is a folder too."""
    if re.search(r"\.[a-z]{2,5}$", url.name, re.I):
        return url.path.removesuffix(url.name)
    return url.path.rstrip("/") + "/"
