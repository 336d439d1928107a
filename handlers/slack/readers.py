"""Who will read a reply, and so which scopes it may draw on."""

import asyncio
import json
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Any
from weakref import WeakValueDictionary

from bot.access import EVERYONE, Audience, Scope, channel_of, channel_scope, user_scope
from bot.engine import Engine
from bot.errors import BotError
from bot.library.rights import Actor
from bot.people import Conversation, Standing, least_standing
from handlers.slack.api import (
    SLACK_ERRORS,
    Payload,
    SlackApi,
    SlackRefusedError,
    SlackUnavailableError,
)
from handlers.slack.directory import Directory

log = logging.getLogger(__name__)

TRUSTED_SECONDS = 55
ANYONE = Audience(frozenset({EVERYONE}))
_ALL = "changes:all"


class ReadersUnknownError(BotError):
    def __init__(self, cause: SlackRefusedError | SlackUnavailableError) -> None:
        super().__init__(
            "Slack couldn't tell me who may read what just now. Try again in a minute."
        )
        self.not_in_conversation = cause.code in ("channel_not_found", "not_in_channel")
        self.passing = isinstance(cause, SlackUnavailableError)


def is_dm(conversation_id: str) -> bool:
    return conversation_id.startswith("D")


def is_user(slack_id: str) -> bool:
    return slack_id.startswith(("U", "W"))


class Readers:
    """Every method fails closed, by raising `ReadersUnknownError`."""

    def __init__(self, api: SlackApi, directory: Directory, engine: Engine) -> None:
        self._api = api
        self._directory = directory
        self._engine = engine
        self._fetching: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def conversation(self, channel: str, *present: str) -> Conversation:
        """`present` are people known to be there, whatever the cached list of members says."""
        try:
            facts = await self._cached(channel, lambda: self._fetch_conversation(channel))
            standing = Standing.OUTSIDER
            if not facts["shared"]:
                people = await self._directory.people({*facts["members"], *present})
                standing = least_standing(people.values())
        except SLACK_ERRORS as error:
            raise _unknown(error) from None
        return Conversation(channel, facts["name"], facts["public"], standing)

    async def has_bot(self, channel: str) -> bool:
        try:
            facts = await self._cached(channel, lambda: self._fetch_conversation(channel))
        except SLACK_ERRORS as error:
            if (unknown := _unknown(error)).not_in_conversation:
                return False
            raise unknown from None
        return bool(facts["has_bot"])

    async def alone(self, user: str) -> Audience:
        """What one person may search. Their channels are looked up only if any has documents."""
        scopes = await self._engine.records.documents.scopes_in_use()
        needed = any(map(channel_of, scopes))
        return (await self.actor(user, with_conversations=needed)).audience

    async def actor(self, user: str, *, with_conversations: bool = True) -> Actor:
        try:
            person = await self._directory.person(user)
            conversations = []
            if with_conversations and person.standing is not Standing.DEACTIVATED:
                conversations = await self._cached(user, lambda: self._fetch_memberships(user))
        except SLACK_ERRORS as error:
            raise _unknown(error) from None
        member = person.standing is Standing.MEMBER
        reviewer = member and (person.admin or user in self._engine.settings.reviewers)
        return Actor(user, person.audience(conversations), member, reviewer)

    async def default_scope(self, channel: str, user: str) -> Scope:
        """Where a document added from here goes. If Slack can't say, it stays here."""
        if is_dm(channel):
            return user_scope(user)
        try:
            conversation = await self.conversation(channel, user)
        except ReadersUnknownError:
            return channel_scope(channel)
        settings = self._engine.settings
        if settings.broad_scopes_for_reviewers and not (await self.actor(user)).reviewer:
            return channel_scope(channel)
        return conversation.default_scope(Scope(settings.default_scope))

    async def note_change(self, *ids: str) -> None:
        """Outdate what is cached of these conversations and people, or with no ids, of all.

        The counts are in the records and are part of each cache key, so neither a Redis that was
        down at the time nor a lookup already under way can bring the old readers back.
        """
        await self._engine.records.state.increment(*([f"changes:{i}" for i in ids] or [_ALL]))

    async def _cached(self, subject: str, fetch: Callable[[], Awaitable[Any]]) -> Any:
        changes = await self._engine.records.state.counts(_ALL, f"changes:{subject}")
        key = f"readers:{subject}:{changes[0]}:{changes[1]}"
        async with self._fetching.setdefault(key, asyncio.Lock()):
            if stored := await self._engine.cache.get(key):
                return json.loads(stored["value"])
            started = time.monotonic()
            value = await fetch()
            left = TRUSTED_SECONDS - (time.monotonic() - started)
            await self._engine.cache.put(key, {"value": json.dumps(value)}, max(left, 1))
            return value

    async def _fetch_conversation(self, channel: str) -> Payload:
        info = (await self._api.read("conversations.info", channel=channel))["channel"]
        shared = bool(
            info.get("is_ext_shared")
            or info.get("is_pending_ext_shared")
            or (info.get("is_shared") and not info.get("is_org_shared"))
        )
        pages = self._api.each("conversations.members", "members", channel=channel, limit=1000)
        return {
            "name": info.get("name") or channel,
            "public": not any(info.get(flag) for flag in ("is_private", "is_mpim", "is_im")),
            "shared": shared,
            "has_bot": info.get("is_member", True),
            "members": [] if shared else [member async for member in pages],
        }

    async def _fetch_memberships(self, user: str) -> list[str]:
        types = "public_channel,private_channel,mpim"
        found = self._api.each("users.conversations", "channels", user=user, types=types, limit=999)
        try:
            return [conversation["id"] async for conversation in found]
        except SLACK_ERRORS as error:
            if error.code.startswith("user_not_"):
                return []
            raise


def _unknown(cause: SlackRefusedError | SlackUnavailableError) -> ReadersUnknownError:
    log.warning("Slack can't say who the readers are: %s", cause.code)
    return ReadersUnknownError(cause)
