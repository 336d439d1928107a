"""A file that someone gave to the bot in Slack."""

from collections.abc import AsyncIterator, Mapping
from dataclasses import replace
from urllib.parse import urljoin, urlsplit

import aiohttp

from bot.documents.readers import RawFile
from bot.documents.sources.source import Failed, Found, Item, Origin
from bot.errors import BotError
from bot.jobs.job import RetryLaterError
from handlers.slack.api import Payload, SlackRefusedError, proxy_for
from handlers.slack.workspace import Workspace

FILE = "slack_file"

_FILE_HOSTS = ("https://files.slack.com", "https://files.slack-gov.com")
_CANVAS_MODES = ("canvas", "quip", "docs")
_MOST_REDIRECTS = 3
_TIMEOUT = aiohttp.ClientTimeout(total=300, sock_read=30)
_SIGN_IN = (
    "Slack sent a sign-in page in place of the file. Whoever runs Footnote should check the bot's "
    "token and its files:read scope, and reinstall the app."
)


class SlackFile:
    def __init__(self, workspace: Workspace, file_id: str, *, can_wait: bool) -> None:
        """With `can_wait`, a download that fails for now puts the job off."""
        self._can_wait = can_wait
        self._workspace = workspace
        self._id = file_id
        self._most_mb = workspace.engine.settings.max_file_mb

    @property
    def origin(self) -> Origin:
        return Origin(FILE, self._id)

    async def items(self, known: Mapping[str, str | None]) -> AsyncIterator[Item]:
        try:
            file = (await self._workspace.api.read("files.info", file=self._id))["file"]
        except SlackRefusedError as error:
            yield Failed("a file", f"Slack wouldn't give it to me ({error.code}). Upload it again.")
            return
        canvas = file.get("mode") in _CANVAS_MODES or file.get("filetype") in _CANVAS_MODES
        name = (file.get("title") if canvas else None) or file.get("name") or self._id
        name = name.replace("\0", "")
        try:
            data = await self._download(file, html=canvas)
        except BotError as error:
            yield Failed(name, str(error))
            return
        media_type = "text/html" if canvas else file.get("mimetype")
        raw = RawFile(name, data, media_type, file.get("permalink"))
        async for item in self._workspace.engine.sources.upload(raw).items(known):
            if canvas and isinstance(item, Found):
                item = replace(item, content=replace(item.content, title=name, type="canvas"))
            yield item

    async def _download(self, file: Payload, *, html: bool) -> bytes:
        url = file.get("url_private_download") or file.get("url_private") or ""
        if file.get("is_external") or file.get("mode") == "external" or not self._is_slack(url):
            raise BotError("It is kept outside Slack. Export it as a file, and add that.")
        if file.get("size", 0) > self._most_mb * 2**20:
            raise self._too_large()
        try:
            data, content_type = await self._fetch(url)
        except (aiohttp.ClientError, TimeoutError):
            if self._can_wait:
                raise RetryLaterError(2) from None
            raise BotError("The download from Slack broke off. Add it again.") from None
        looks_like_html = data[:200].lstrip().lower().startswith((b"<!doctype html", b"<html"))
        wrong_size = not html and file.get("size") not in (None, 0, len(data))
        wrong_type = not html and file.get("mimetype") == "application/pdf" and looks_like_html
        if wrong_type or (wrong_size and (looks_like_html or content_type == "text/html")):
            raise BotError(_SIGN_IN)
        return data

    async def _fetch(self, url: str) -> tuple[bytes, str]:
        api = self._workspace.api
        headers = {"Authorization": f"Bearer {api.client.token}"}
        for _ in range(_MOST_REDIRECTS):
            async with api.session.get(
                url, headers=headers, allow_redirects=False, proxy=proxy_for(url), timeout=_TIMEOUT
            ) as response:
                if response.status == 200:
                    return await self._body(response), response.content_type
                if response.status >= 500 or response.status == 429:
                    response.raise_for_status()
                if "Location" not in response.headers:
                    raise BotError(f"Slack answered with status {response.status}. Add it again.")
                url = urljoin(url, response.headers["Location"])
            if not self._is_slack(url):
                break
        raise BotError(_SIGN_IN)

    async def _body(self, response: aiohttp.ClientResponse) -> bytes:
        data = bytearray()
        async for part in response.content.iter_chunked(2**16):
            data += part
            if len(data) > self._most_mb * 2**20:
                raise self._too_large()
        return bytes(data)

    def _is_slack(self, url: str) -> bool:
        """The only hosts that the bot's token may go to."""
        api_url = self._workspace.engine.settings.slack_api_url
        return _site(url) in (*_FILE_HOSTS, _site(api_url))

    def _too_large(self) -> BotError:
        return BotError(f"It is over the limit of {self._most_mb} MB. Split it, and add the parts.")


def _site(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}".lower()
