"""Slack's Web API, with every failure sorted into "no" and "not now"."""

import asyncio
import logging
import urllib.request
from collections.abc import AsyncIterator, Mapping
from typing import Any
from urllib.parse import urlsplit

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.jobs.job import RetryLaterError
from bot.metrics import ERRORS
from handlers.slack.pace import Pace

log = logging.getLogger(__name__)

Payload = dict[str, Any]

_TIMEOUT_SECONDS = 15
# A call that timed out may still be on its way.
_LANDING_SECONDS = 10
SETTLED_SECONDS = _TIMEOUT_SECONDS + _LANDING_SECONDS
"""How long after it was sent a call has either taken effect or never will."""
_PASSING = {"internal_error", "fatal_error", "service_unavailable", "request_timeout"}
_BAD_TOKEN = {"invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"}


class SlackRefusedError(Exception):
    """Slack said no, and would again."""

    def __init__(self, method: str, code: str) -> None:
        super().__init__(f"{method}: {code}")
        self.code = code


class SlackUnavailableError(RetryLaterError):
    """The call may or may not have taken effect. After the delay, it has or never will."""

    def __init__(self, code: str, delay_seconds: float) -> None:
        super().__init__(delay_seconds)
        self.code = code


class RateLimitedError(SlackUnavailableError):
    """The call certainly had no effect."""


class BadTokenError(SlackUnavailableError):
    """Accepted work waits until whoever runs Footnote has mended it."""


SLACK_ERRORS = (SlackRefusedError, SlackUnavailableError)


def proxy_for(url: str) -> str | None:
    """The SDK would send even loopback through a proxy, since it ignores NO_PROXY."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    if host in ("localhost", "127.0.0.1", "::1") or urllib.request.proxy_bypass(host):
        return None
    return urllib.request.getproxies().get(parts.scheme)


class SlackApi:
    def __init__(self, token: str, base_url: str, session: aiohttp.ClientSession) -> None:
        self.session = session
        self.pace = Pace()
        # The SDK's own retry can post twice.
        self.client = AsyncWebClient(token, base_url, session=session, retry_handlers=[])
        self.client.proxy = proxy_for(base_url)

    async def call(self, method: str, **arguments: Any) -> Payload:
        """One attempt at a method that takes JSON."""
        return _data(await self._attempt(method, arguments.get("channel"), json=_given(arguments)))

    async def read(self, method: str, *, patience_seconds: float = 4, **arguments: Any) -> Payload:
        """A method that changes nothing. Passing failures are waited out, for a while."""
        options = {"http_verb": "GET", "params": _given(arguments)}
        return _data(await self.request(method, patience_seconds=patience_seconds, **options))

    async def each(self, method: str, field: str, **arguments: Any) -> AsyncIterator[Any]:
        """Every item of a paged method. A short page is not the last."""
        cursor = None
        while True:
            page = await self.read(method, cursor=cursor, **arguments)
            for item in page[field]:
                yield item
            if not (cursor := page.get("response_metadata", {}).get("next_cursor")):
                return

    async def respond(self, response_url: str, payload: Mapping[str, Any]) -> None:
        try:
            async with self.session.post(
                response_url, json=payload, proxy=proxy_for(response_url), allow_redirects=False
            ) as response:
                status, headers = response.status, response.headers
        except (aiohttp.ClientError, TimeoutError) as error:
            raise SlackUnavailableError(type(error).__name__, 2) from error
        if status != 200:
            raise _sorted("response_url", status, f"http_{status}", headers)

    async def request(
        self, method: str, *, patience_seconds: float = 4, **options: Any
    ) -> AsyncSlackResponse:
        """The whole response, with its headers, to a call that is safe to repeat."""
        while True:
            try:
                return await self._attempt(method, None, **options)
            except SlackUnavailableError as error:
                patience_seconds -= error.delay_seconds
                if patience_seconds < 0:
                    raise
                await asyncio.sleep(error.delay_seconds)

    def check_pace(self, method: str, channel: str | None) -> None:
        """Raise if Slack has asked for a pause that isn't over."""
        if seconds := self.pace.seconds_to_wait(method, channel):
            raise RateLimitedError("ratelimited", seconds)

    async def _attempt(
        self, method: str, channel: str | None, **options: Any
    ) -> AsyncSlackResponse:
        self.check_pace(method, channel)
        try:
            return await self._send(method, **options)
        except RateLimitedError as error:
            ERRORS.labels("rate_limit").inc()
            self.pace.note_limit(method, channel, error.delay_seconds)
            raise
        except SlackUnavailableError as error:
            ERRORS.labels("slack").inc()
            log.warning("%s failed (%s)", method, error.code)
            raise

    async def _send(self, method: str, **options: Any) -> AsyncSlackResponse:
        try:
            return await self.client.api_call(method, **options)
        except SlackApiError as error:
            response = error.response
            status = getattr(response, "status_code", None) or getattr(response, "status", 500)
            data = getattr(response, "data", None)
            code = data.get("error") if isinstance(data, dict) else None
            raise _sorted(method, status, code, response.headers) from None
        except TimeoutError:
            raise SlackUnavailableError("timeout", _LANDING_SECONDS) from None
        except aiohttp.ClientError as error:
            raise SlackUnavailableError(type(error).__name__, 2) from None


def open_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        timeout=aiohttp.ClientTimeout(total=_TIMEOUT_SECONDS), cookie_jar=aiohttp.DummyCookieJar()
    )


def _given(arguments: Mapping[str, Any]) -> Payload:
    return {name: value for name, value in arguments.items() if value is not None}


def _data(response: AsyncSlackResponse) -> Payload:
    return response.data if isinstance(response.data, dict) else {}


def _sorted(method: str, status: int, code: str | None, headers: Mapping[str, str]) -> Exception:
    if status == 429 or code in ("ratelimited", "rate_limited"):
        wait = {name.lower(): value for name, value in headers.items()}.get("retry-after", "")
        return RateLimitedError("ratelimited", max(int(wait), 1) if wait.isdigit() else 1)
    if code in _BAD_TOKEN:
        log.error("Slack rejects the token (%s). Run `footnote doctor`.", code)
        return BadTokenError(code, 30)
    if status >= 500 or code is None or code in _PASSING:
        return SlackUnavailableError(code or f"http_{status}", 2)
    return SlackRefusedError(method, code)
