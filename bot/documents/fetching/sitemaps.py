"""Reading a sitemap, in the formats of sitemaps.org."""

import re
import zlib
from dataclasses import dataclass
from xml.parsers import expat

from yarl import URL

from bot.errors import BotError

# The protocol's own limit.
_MAX_BYTES = 50 * 1024 * 1024
_INVALID = "This isn't a valid sitemap. Check the URL, or crawl the site from its first page."


@dataclass(frozen=True, slots=True)
class Sitemap:
    pages: tuple[str, ...] = ()
    sitemaps: tuple[str, ...] = ()


def is_sitemap_url(url: URL) -> bool:
    return re.search(r"sitemap[^/]*\.xml(\.gz)?$", url.path, re.I) is not None


def parse_sitemap(data: bytes) -> Sitemap:
    path: list[str] = []
    text: list[str] = []
    found: dict[tuple[str, ...], list[str]] = {
        ("urlset", "url", "loc"): [],
        ("sitemapindex", "sitemap", "loc"): [],
    }

    def start(name: str, _attributes: object) -> None:
        path.append(name.rpartition(":")[2])
        text.clear()
        if path[0] not in ("urlset", "sitemapindex") or len(path) > 20:
            raise BotError(_INVALID)

    def end(_name: str) -> None:
        if tuple(path) in found:
            found[tuple(path)].append("".join(text).strip())
        path.pop()

    def refuse_doctype(*_: object) -> None:
        # Only a DOCTYPE can declare entities, which could expand without end or name files.
        raise BotError(_INVALID)

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = text.append
    try:
        parser.Parse(_unpacked(data).lstrip(), True)
    except (expat.ExpatError, zlib.error, ValueError, LookupError):
        raise BotError(_INVALID) from None
    pages, sitemaps = found.values()
    return Sitemap(tuple(pages), tuple(sitemaps))


def _unpacked(data: bytes) -> bytes:
    if data.startswith(b"\x1f\x8b"):
        data = zlib.decompressobj(wbits=31).decompress(data, _MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise BotError("The sitemap is over 50 MB. Add one of the site's smaller sitemaps.")
    return data
