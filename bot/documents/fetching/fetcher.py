"""One download, within the rules on addresses, size and time."""

import asyncio
import contextlib
import socket
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import aiohttp
from yarl import URL

from bot.documents.fetching.addresses import is_allowed, is_public, web_url
from bot.documents.fetching.pages import SIGN_IN_ADVICE, is_identity_provider
from bot.documents.readers.raw import MEGABYTE
from bot.errors import BotError
from bot.settings import Settings

USER_AGENT = "Footnote"

_MAX_REDIRECTS = 10
_CONNECT_SECONDS = 15
_MAX_RETRY_AFTER_SECONDS = 30


class StatusError(BotError):
    def __init__(self, status: int) -> None:
        self.status = status
        self.gone = status in (404, 410)
        if self.gone:
            message = f"There is no such page (HTTP {status}). Check the URL."
        elif status in (401, 403):
            message = f"The site refused access (HTTP {status}). {SIGN_IN_ADVICE}"
        else:
            message = f"The site answered HTTP {status}, not a document. Try again later."
        super().__init__(message)


class UnwantedRedirectError(BotError):
    def __init__(self) -> None:
        super().__init__("The page redirects out of the site. Add the new address by itself.")


class _PrivateAddressError(OSError):
    """An OSError, so that aiohttp goes on to the host's other addresses."""


@dataclass(frozen=True, slots=True)
class Download:
    url: URL
    """Where the redirects ended."""
    data: bytes
    media_type: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    modified: bool = True
    """False when a conditional request was answered with 304, and so with no data."""
    detoured: bool = False
    """Whether any of the redirects was a temporary one."""


@dataclass(frozen=True, slots=True)
class _Redirect:
    url: URL
    permanent: bool


class Fetcher:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._sessions: dict[bool, aiohttp.ClientSession] = {}

    async def fetch(
        self,
        url: URL,
        *,
        etag: str | None = None,
        last_modified: str | None = None,
        may_follow: Callable[[URL], bool] | None = None,
    ) -> Download:
        """Every failure is a `BotError`."""
        conditions = {"If-None-Match": etag, "If-Modified-Since": last_modified}
        headers = {name: value for name, value in conditions.items() if value}
        detoured = False
        try:
            async with asyncio.timeout(self._settings.fetch_timeout_seconds):
                for _ in range(_MAX_REDIRECTS + 1):
                    answer = await self._get(url, headers)
                    if isinstance(answer, Download):
                        return replace(answer, detoured=detoured)
                    if is_identity_provider(answer.url):
                        raise BotError(f"This URL leads to a sign-in page. {SIGN_IN_ADVICE}")
                    if may_follow and not may_follow(answer.url):
                        raise UnwantedRedirectError
                    url, detoured = answer.url, detoured or not answer.permanent
        except (aiohttp.ClientError, OSError) as error:
            raise BotError(self._explain(error, url)) from None
        raise BotError("This URL redirects without end. Download the page and add the file.")

    async def close(self) -> None:
        while self._sessions:
            await self._sessions.popitem()[1].close()

    async def _get(
        self, url: URL, headers: dict[str, str], retry: bool = True
    ) -> Download | _Redirect:
        async with self._session(url).get(url, headers=headers, allow_redirects=False) as response:
            if response.status in (301, 302, 303, 307, 308) and "Location" in response.headers:
                try:
                    target = web_url(response.headers["Location"], url)
                except BotError as error:
                    raise BotError(f"This URL redirects to one that is refused. {error}") from None
                return _Redirect(target, permanent=response.status in (301, 308))
            if response.status == 304 and headers:
                return Download(url, b"", modified=False)
            if response.status in (200, 203):
                return Download(
                    url,
                    await self._body(response),
                    _header(response, "Content-Type"),
                    _header(response, "ETag"),
                    _header(response, "Last-Modified"),
                )
        if retry and (wait_seconds := _short_wait_seconds(response)) is not None:
            await asyncio.sleep(wait_seconds)
            return await self._get(url, headers, retry=False)
        raise StatusError(response.status)

    async def _body(self, response: aiohttp.ClientResponse) -> bytes:
        limit = self._settings.max_file_mb * MEGABYTE
        too_large = BotError(
            f"The download is over the limit of {self._settings.max_file_mb:g} MB. "
            "Add it in parts, or raise FOOTNOTE_MAX_FILE_MB."
        )
        if (response.content_length or 0) > limit:
            raise too_large
        body = bytearray()
        # These pieces are decompressed already, so the limit holds for a compression bomb too.
        async for piece in response.content.iter_chunked(64 * 1024):
            body += piece
            if len(body) > limit:
                raise too_large
        return bytes(body)

    def _session(self, url: URL) -> aiohttp.ClientSession:
        """Allowed hosts have their own connections, so none is reused for another host."""
        allowed = is_allowed(url, self._settings.allowed_hosts)
        if allowed not in self._sessions:
            self._sessions[allowed] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(socket_factory=None if allowed else _public_socket),
                headers={"User-Agent": USER_AGENT},
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS),
            )
        return self._sessions[allowed]

    def _explain(self, error: Exception, url: URL) -> str:
        match error:
            case aiohttp.ClientConnectorError(os_error=_PrivateAddressError()):
                return (
                    f"{url.host} is a private or local address, which isn't fetched unless "
                    "whoever runs Footnote adds it to FOOTNOTE_ALLOWED_HOSTS."
                )
            case aiohttp.ClientConnectorDNSError():
                return f"The host {url.host} was not found. Check the URL."
            case aiohttp.ClientSSLError():
                return f"No secure connection to {url.host} could be made. Check its certificate."
            case aiohttp.ClientConnectorError() | aiohttp.ConnectionTimeoutError():
                return f"{url.host} could not be reached. Check the URL, or try again later."
            case aiohttp.InvalidURL():
                return "This isn't a valid URL. Check it for typing mistakes."
            case TimeoutError():
                return (
                    f"The download took more than {self._settings.fetch_timeout_seconds:g} "
                    "seconds. Try again later, or raise FOOTNOTE_FETCH_TIMEOUT_SECONDS."
                )
        return f"The answer from {url.host} was cut short or garbled. Try again later."


def _public_socket(address_info: tuple[Any, ...]) -> socket.socket:
    """Checks the very address about to be connected to, so DNS has no second say."""
    family, kind, protocol, _, address = address_info
    if not is_public(address[0]):
        # The same text every time: aiohttp keeps the type only when all attempts fail alike.
        raise _PrivateAddressError("not a public address")
    return socket.socket(family, kind, protocol)


def _short_wait_seconds(response: aiohttp.ClientResponse) -> int | None:
    """How long a busy server asks to be left alone, if that is worth waiting for."""
    if response.status in (429, 503):
        with contextlib.suppress(ValueError):
            seconds = int(response.headers.get("Retry-After", ""))
            return seconds if seconds <= _MAX_RETRY_AFTER_SECONDS else None
    return None


def _header(response: aiohttp.ClientResponse, name: str) -> str | None:
    """Only a value that is safe to store and to send back."""
    value = response.headers.get(name)
    return value if value and value.isascii() and value.isprintable() else None
