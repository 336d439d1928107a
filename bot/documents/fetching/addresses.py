"""Which URLs and addresses may be fetched. Nothing here touches the network."""

import contextlib
import re
from collections.abc import Collection, Iterable, Iterator
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from yarl import URL

from bot.errors import BotError

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# Older Pythons call most of these two reserved blocks global.
_SPECIAL_PREFIXES = ("192.0.0.", "192.88.99.")
_AZURE_HOST_AGENT = "168.63.129.16"


def is_public(address: str) -> bool:
    """Whether an IP address is on the open internet. What isn't an address is not."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return False
    if isinstance(parsed, IPv6Address):
        if parsed in _NAT64:
            # An IPv6-only network reaches every IPv4 site this way.
            return is_public(str(IPv4Address(parsed.packed[-4:])))
        tunnelled = parsed.sixtofour or parsed.teredo
        return parsed in _GLOBAL_UNICAST and parsed.is_global and not tunnelled
    special = address.startswith(_SPECIAL_PREFIXES) or address == _AZURE_HOST_AGENT
    return parsed.is_global and not parsed.is_multicast and not special


def is_allowed(url: URL, allowed_hosts: Collection[str]) -> bool:
    return any(host and host.rstrip(".") in allowed_hosts for host in (url.host, url.raw_host))


def web_url(text: str, base: URL | None = None) -> URL:
    """The http(s) URL that the text names, without its fragment."""
    try:
        url = URL(text.strip())
        url = base.join(url) if base else url
        host, _ = url.host, url.port
        (url.raw_host or "").encode("idna")
    except (ValueError, IndexError):
        raise BotError("This isn't a valid URL. Check it for typing mistakes.") from None
    if url.scheme not in ("http", "https") or not host:
        raise BotError("Only URLs that start with http:// or https:// can be fetched.")
    if url.user or url.password:
        raise BotError(
            "A URL with a user name or password in it would show them in every citation. "
            "Download the file and add that."
        )
    return url.with_fragment(None)


def web_urls(links: Iterable[str], base: URL) -> Iterator[URL]:
    """Those of the links that can be fetched."""
    for link in links:
        with contextlib.suppress(BotError):
            yield web_url(link, base)


def without_credentials(text: str) -> str:
    return re.sub(r"(?<=://).*@", "", text)


def is_same_site(one: URL, other: URL) -> bool:
    """Sites move between http and https, and in and out of www, without being another site."""

    def site(url: URL) -> tuple[str, int | None]:
        port = None if url.is_default_port() else url.port
        return (url.raw_host or "").removeprefix("www."), port

    return site(one) == site(other)
