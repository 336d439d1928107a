"""`/footnote preview`: the answer that a guest or a channel would get, within one's own access."""

import re
from dataclasses import dataclass

from bot.access import COMPANY, EVERYONE, Audience, channel_scope, user_scope
from bot.errors import BotError
from bot.library.rights import NotAllowedError
from handlers.slack.readers import ReadersUnknownError, is_dm
from handlers.slack.work.venue import Venue
from handlers.slack.workspace import Workspace

_TARGET = re.compile(
    r"(?:(?:as|in|for)\s+)?(?:(?:a\s+)?guests?|<#(?P<channel>\w+)[^>]*>)[:,]?(?:\s+|$)",
    re.IGNORECASE,
)
_USAGE = (
    "Say whose answer you want: /footnote preview guest QUESTION, or #channel in place of guest."
)
_NO_CHANNEL = "I can preview only a channel that I'm in and that you can read."
_GUESTS = Audience(frozenset({EVERYONE, COMPANY}))


@dataclass(frozen=True, slots=True)
class Preview:
    channel: str | None
    """None for a guest."""
    question: str
    """In Slack's markup."""


def parse_preview(argument: str, here: str) -> Preview:
    """With no guest or channel named, it is of the channel that the command was typed in."""
    if target := _TARGET.match(argument):
        return Preview(target["channel"], argument[target.end() :])
    if argument.startswith("#"):
        raise BotError(_NO_CHANNEL)
    if is_dm(here):
        raise BotError(_USAGE)
    return Preview(here, argument)


async def preview_venue(workspace: Workspace, user: str, channel: str | None) -> Venue:
    actor = await workspace.readers.actor(user)
    if not (
        actor.reviewer or (channel and await workspace.engine.channels.may_set_up(channel, actor))
    ):
        raise NotAllowedError("Only reviewers can preview answers. /footnote ask gives you yours.")
    if channel is None:
        remark = "A guest can also read the documents of their own channels, which this leaves out."
        return Venue(_GUESTS, user_scope(user), (remark,))
    try:
        conversation = await workspace.readers.conversation(channel)
    except ReadersUnknownError as error:
        raise BotError(_NO_CHANNEL) if error.not_in_conversation else error from None
    is_inside = actor.may_read(channel_scope(channel))
    if not (is_inside or conversation.public) or not await workspace.readers.has_bot(channel):
        raise BotError(_NO_CHANNEL)
    remarks = []
    if not is_inside:
        remarks.append("You aren't in that channel, so this leaves out any documents of its own.")
    if (await workspace.engine.channels.get(channel)).off:
        remarks.append("I'm switched off there, so nobody gets this answer now.")
    audience = Audience(conversation.audience.scopes & actor.audience.scopes)
    return Venue(audience, user_scope(user), tuple(remarks))
