"""The ways a job's message reaches people. Each can be used again after a crash."""

import logging
import time
from contextlib import suppress
from typing import Any, Protocol

from bot.jobs.job import Job
from handlers.slack.api import (
    SETTLED_SECONDS,
    Payload,
    RateLimitedError,
    SlackApi,
    SlackRefusedError,
    SlackUnavailableError,
)
from handlers.slack.readers import is_user
from handlers.slack.views.blocks import Message

log = logging.getLogger(__name__)

# Slack fetches a message's links, and so leaks what is in them, unless both flags are off.
_INERT = {"unfurl_links": False, "unfurl_media": False, "parse": "none", "link_names": False}
_BAD_BLOCKS = ("invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long", "msg_too_long")
_EVENT_TYPE = "footnote_reply"
# A response URL has five uses, and the last word must not find them spent.
_MOST_HINTS = 3
_LOOK_AGAIN_SECONDS = 5


class Outlet(Protocol):
    async def show(self, message: Message) -> None:
        """Show this in place of whatever was shown before."""

    async def hint(self, message: Message) -> None:
        """The same for a passing state, which is dropped if Slack is busy."""


class PostedMessage:
    """Posted once and edited from then on, even if the response to the post is lost."""

    def __init__(
        self, api: SlackApi, job: Job, name: str, channel: str, thread: str | None = None
    ) -> None:
        """`channel` may be a person's id, for their DM. `name` tells one job's messages apart."""
        self._api = api
        self._job = job
        self._name = name
        self._channel = channel
        self._thread = thread
        self._mark = {"event_type": _EVENT_TYPE, "event_payload": {"id": f"{job.id}-{name}"}}

    @property
    def posted(self) -> tuple[str, str] | None:
        """Its conversation and `ts`, once they are known."""
        known = self._job.progress.get(self._name)
        return (known[0], known[1]) if isinstance(known, list) else None

    async def hint(self, message: Message) -> None:
        if self._api.pace.take_hint():
            with suppress(RateLimitedError):
                await self.show(message)

    async def show(self, message: Message) -> None:
        if isinstance(settled_at := self._job.progress.get(self._name), float):
            await self._resolve(settled_at)
        if self.posted is None:
            await self._post(message)
            return
        channel, ts = self.posted
        try:
            await _send(self._api, "chat.update", message, channel=channel, ts=ts)
        except SlackRefusedError as error:
            if error.code != "message_not_found":
                raise
            log.info("someone deleted this job's message")

    async def _post(self, message: Message) -> None:
        """While a post's fate is unknown, the job remembers when it will be settled."""
        self._api.check_pace("chat.postMessage", self._channel)
        await self._remember(time.time() + SETTLED_SECONDS)
        place = {"channel": self._channel, "thread_ts": self._thread, "metadata": self._mark}
        try:
            sent = await _send(self._api, "chat.postMessage", message, **place)
        except (RateLimitedError, SlackRefusedError):
            await self._remember(None)
            raise
        except SlackUnavailableError as error:
            await self._remember(time.time() + error.delay_seconds)
            raise
        await self._remember([sent["channel"], sent["ts"]])

    async def _resolve(self, settled_at: float) -> None:
        """A post that can't be found may still be on its way, even if its sender has died."""
        seconds_left = settled_at - time.time()
        found = await self._look()
        if found is None and seconds_left > 0:
            raise SlackUnavailableError("unsettled", min(seconds_left, _LOOK_AGAIN_SECONDS))
        await self._remember(found)

    async def _remember(self, state: object) -> None:
        await self._job.remember(**{self._name: state})

    async def _look(self) -> list[str] | None:
        """Find a post whose fate is unknown. If looking is refused, twice is better than never."""
        with suppress(SlackRefusedError):
            if channel := await self._conversation():
                method = "conversations.replies" if self._thread else "conversations.history"
                since = f"{self._job.accepted_at - 300:.6f}"
                where = {"channel": channel, "ts": self._thread, "oldest": since}
                async for found in self._api.each(
                    method, "messages", include_all_metadata="true", **where
                ):
                    if found.get("metadata") == self._mark:
                        return [channel, found["ts"]]
        return None

    async def _conversation(self) -> str | None:
        if not is_user(self._channel):
            return self._channel
        async for dm in self._api.each("users.conversations", "channels", types="im", limit=999):
            if dm.get("user") == self._channel:
                return str(dm["id"])
        return None


class PrivateReply:
    """Shown to the job's sender alone, where they are. If that can't be, it goes to their DM."""

    def __init__(
        self,
        api: SlackApi,
        job: Job,
        *,
        response_url: str | None = None,
        channel: str | None = None,
        thread: str | None = None,
    ) -> None:
        """With a `channel`, `thread` must already have a reply, or Slack shows nothing."""
        self._api = api
        self._job = job
        self._response_url = response_url
        self._channel = channel
        self._thread = thread
        self._dm = PostedMessage(api, job, "dm", job.sender)

    async def hint(self, message: Message) -> None:
        hints = self._job.progress.get("hints", 0)
        if not (self._response_url or self._channel):
            await self._dm.hint(message)
        elif hints < _MOST_HINTS:
            await self._job.remember(hints=hints + 1)
            with suppress(RateLimitedError, SlackRefusedError):
                await self._here(message)

    async def show(self, message: Message) -> None:
        if self._response_url or self._channel:
            with suppress(SlackRefusedError):
                await self._here(message)
                return
        await self._dm.show(message)

    async def _here(self, message: Message) -> None:
        if self._response_url:
            await respond(self._api, self._response_url, message, self._thread)
        elif self._channel:
            await whisper(self._api, self._channel, self._job.sender, message, self._thread)


def ephemeral(message: Message) -> Payload:
    """For an ack or a response URL. Without `replace_original`, a click's reply overwrites."""
    private = {"response_type": "ephemeral", "replace_original": False}
    return {"text": message.text, "blocks": list(message.blocks), **private, **_INERT}


async def respond(api: SlackApi, url: str, message: Message, thread: str | None = None) -> None:
    await api.respond(url, ephemeral(message) | ({"thread_ts": thread} if thread else {}))


async def whisper(
    api: SlackApi, channel: str, user: str, message: Message, thread: str | None
) -> None:
    await _send(api, "chat.postEphemeral", message, channel=channel, user=user, thread_ts=thread)


async def send_dm(api: SlackApi, user: str, message: Message) -> None:
    """Outside a job, so with no guard against a second copy."""
    await _send(api, "chat.postMessage", message, channel=user)


async def edit(api: SlackApi, channel: str, ts: str, message: Message) -> None:
    """An earlier job's message. One that was deleted, or whose channel was archived, is left."""
    with suppress(SlackRefusedError):
        await _send(api, "chat.update", message, channel=channel, ts=ts)


async def _send(api: SlackApi, method: str, message: Message, **place: Any) -> Payload:
    try:
        return await api.call(method, text=message.text, blocks=message.blocks, **_INERT, **place)
    except SlackRefusedError as error:
        if error.code not in _BAD_BLOCKS:
            raise
        log.error("Slack refused a message's blocks (%s), so it goes as plain text", error.code)
        return await api.call(method, text=message.text, blocks=[], **_INERT, **place)
