"""What people said in a thread: cached, kept current by events, and rebuilt when cold."""

import asyncio
import json
import time
from contextlib import suppress
from dataclasses import dataclass

from bot.answering.history import Said
from bot.engine import Engine
from handlers.slack.api import SLACK_ERRORS, SlackApi
from handlers.slack.directory import Directory
from handlers.slack.messages import (
    Written,
    as_plain,
    names_someone,
    order,
    without_mention,
    written,
)

_STATE, _WHOLE, _DELETED = "state", "whole", ""
_MOST_CHARACTERS = 2_000
_MOST_READING_SECONDS = 15
_JUST_WRITTEN_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Earlier:
    said: tuple[Said, ...]
    partial: bool


class Threads:
    """The bot's own turns are never here: they come from the records."""

    def __init__(self, api: SlackApi, directory: Directory, engine: Engine, bot_user: str) -> None:
        self._api = api
        self._directory = directory
        self._cache = engine.cache
        self._ttl_seconds = engine.settings.history_ttl_seconds
        self._bot_user = bot_user

    async def begin(self, first: Written) -> None:
        """A thread that starts with this message needs no reading, unless its event came late."""
        if time.time() - order(first.ts)[0] < _JUST_WRITTEN_SECONDS:
            await self._cache.put(_key(first), {_STATE: _WHOLE, **_field(first)}, self._ttl_seconds)

    async def note(self, message: Written) -> None:
        """A new or edited message. Threads that nobody has asked in are never stored."""
        await self._cache.amend(_key(message), message.ts, _field(message)[message.ts])

    async def note_deletion(self, channel: str, thread: str, ts: str) -> None:
        await self._cache.amend(_thread_key(channel, thread), ts, _DELETED)

    async def before(self, asked: Written) -> Earlier:
        if asked.thread == asked.ts:
            return Earlier((), partial=False)
        fields = await self._cache.get(_key(asked))
        if fields.get(_STATE) == _WHOLE:
            await self._cache.put(_key(asked), _field(asked), self._ttl_seconds)
        else:
            fields = await self._rebuild(asked)
        partial = fields.pop(_STATE, None) != _WHOLE
        stamps = sorted((ts for ts in fields if order(ts) < order(asked.ts)), key=order)
        kept = [(ts, *json.loads(fields[ts])) for ts in stamps if fields[ts] != _DELETED]
        bare = [without_mention(text, self._bot_user) for _, _, text in kept]
        texts = await as_plain(bare, self._directory)
        said = (
            Said(ts, user, text, names_someone(marked_up))
            for (ts, user, _), marked_up, text in zip(kept, bare, texts, strict=True)
        )
        return Earlier(tuple(each for each in said if each.text), partial)

    async def _rebuild(self, asked: Written) -> dict[str, str]:
        # The key is there first, so that events which arrive during the reading aren't dropped.
        await self._cache.put(_key(asked), _field(asked), self._ttl_seconds)
        fetched: dict[str, str] = {}
        with suppress(TimeoutError, *SLACK_ERRORS):
            async with asyncio.timeout(_MOST_READING_SECONDS):
                async for item in self._api.each(
                    "conversations.replies", "messages", channel=asked.channel, ts=asked.thread
                ):
                    if message := written(item, asked.channel):
                        fetched |= _field(message)
            fetched[_STATE] = _WHOLE
        fields = fetched | await self._cache.get(_key(asked))
        if fields:
            await self._cache.put(_key(asked), fields, self._ttl_seconds)
        return fields


def _key(message: Written) -> str:
    return _thread_key(message.channel, message.thread)


def _thread_key(channel: str, thread: str) -> str:
    return f"thread:{channel}:{thread}"


def _field(message: Written) -> dict[str, str]:
    return {message.ts: json.dumps([message.user, message.text[:_MOST_CHARACTERS]])}
