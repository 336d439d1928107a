"""Editing a message that an earlier job posted."""

from contextlib import suppress

from handlers.slack.api import SlackApi, SlackRefusedError
from handlers.slack.views.blocks import Message


async def edit(api: SlackApi, channel: str, ts: str, message: Message) -> None:
    """One that was deleted, or whose channel was archived, is left as it is."""
    content = {"text": message.text, "blocks": message.blocks}
    with suppress(SlackRefusedError):
        await api.call("chat.update", channel=channel, ts=ts, parse="none", **content)
