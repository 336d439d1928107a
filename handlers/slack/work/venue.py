"""Where a reply will appear, and what follows for what it may use."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.access import EVERYONE, Audience, Scope, channel_scope, user_scope
from handlers.slack.readers import ANYONE, Readers, ReadersUnknownError

_READERS_UNKNOWN = (
    "Slack couldn't tell me who can read this just now, so I used only documents that are open to "
    "everyone. Ask again in a minute."
)


@dataclass(frozen=True, slots=True)
class Venue:
    audience: Audience
    talk_scope: Scope
    """What a reader needs in order to see what was asked here."""
    notices: tuple[str, ...] = ()


async def private_venue(readers: Readers, user: str) -> Venue:
    try:
        return Venue(await readers.alone(user), user_scope(user))
    except ReadersUnknownError:
        return Venue(ANYONE, user_scope(user), (_READERS_UNKNOWN,))


async def channel_venue(readers: Readers, channel: str, asker: str, *, shared: bool) -> Venue:
    """`shared` is what the event itself said, which may be newer than anything cached."""
    try:
        conversation = await readers.conversation(channel, asker)
    except ReadersUnknownError:
        return Venue(ANYONE, channel_scope(channel), (_READERS_UNKNOWN,))
    outside = Audience(frozenset({EVERYONE, channel_scope(channel)}))
    return Venue(outside if shared else conversation.audience, conversation.talk_scope)


def tag_notices(tags: Sequence[str], *, found: bool) -> list[str]:
    """Why a channel that is restricted to tags may have missed something, and where else to ask."""
    if found or not tags:
        return []
    either = " or ".join(tags)
    return [f"For this channel I search only documents tagged {either}. A DM has no such limit."]
