"""A thread in Slack, as a document that is cited by its permalink."""

from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from bot.documents.readers.slack_thread import ThreadMessage, read_thread
from bot.documents.sources.source import Failed, Found, Item, Origin
from bot.store.origins import THREAD
from handlers.slack.api import SlackRefusedError
from handlers.slack.messages import Written, as_plain, without_mention, written
from handlers.slack.readers import ReadersUnknownError, is_dm
from handlers.slack.workspace import Workspace

WAS_PUBLIC = "public:"
"""With its id, the key of a public channel that threads were saved from."""

_GONE = ("thread_not_found", "message_not_found")


@dataclass(frozen=True, slots=True)
class ThreadAddress:
    channel: str
    thread: str
    anchor: str
    """The message that was saved. Deleting it removes the document."""

    @classmethod
    def of(cls, origin: Origin) -> Self:
        return cls(*origin.location.split("/"))

    @property
    def origin(self) -> Origin:
        return Origin(THREAD, f"{self.channel}/{self.thread}/{self.anchor}")


class SlackThread:
    """Only people's messages: what the bot said may come from documents with other readers."""

    def __init__(
        self,
        workspace: Workspace,
        address: ThreadAddress,
        *,
        only_answered: bool = False,
        in_hand: Written | None = None,
    ) -> None:
        """`in_hand` stands in for the thread where the bot may not read the conversation."""
        self._workspace = workspace
        self._address = address
        self._only_answered = only_answered
        self._in_hand = in_hand

    @property
    def origin(self) -> Origin:
        return self._address.origin

    async def items(self, known: Mapping[str, str | None]) -> AsyncIterator[Item]:
        address = self._address
        name = next(iter(known), f"slack:{address.channel}/{address.thread}")
        try:
            messages, anchored = await self._read()
        except SlackRefusedError as error:
            if error.code in _GONE:
                messages, anchored = [], False
            elif self._in_hand:
                messages, anchored = [self._in_hand], True
            else:
                yield Failed(
                    name, f"Slack wouldn't let me read it ({error.code}). Invite me there."
                )
                return
        if not anchored or not messages or (self._only_answered and not self._answered(messages)):
            yield Failed(name, "No person's message is left in it to save.", gone=True)
            return
        directory, bot = self._workspace.directory, self._workspace.identity.user_id
        authors = await directory.names({each.user for each in messages})
        said = ("\n".join([without_mention(m.text, bot), m.forwarded]) for m in messages)
        spoken = [
            ThreadMessage(authors.get(message.user, message.user), text, message.ts)
            for message, text in zip(messages, await as_plain(said, directory), strict=True)
        ]
        yield Found(name, read_thread(spoken, await self._channel_name()), await self._permalink())

    async def _read(self) -> tuple[list[Written], bool]:
        address = self._address
        found = [
            item
            async for item in self._workspace.api.each(
                "conversations.replies", "messages", channel=address.channel, ts=address.thread
            )
            if item.get("subtype") != "tombstone"
        ]
        messages = {m.ts: m for item in found if (m := written(item, address.channel))}
        return list(messages.values()), any(item["ts"] == address.anchor for item in found)

    def _answered(self, messages: Sequence[Written]) -> bool:
        """Someone other than the first speaker said something that wasn't for the bot."""
        mention = f"<@{self._workspace.identity.user_id}"
        return any(m.user != messages[0].user and mention not in m.text for m in messages[1:])

    async def _channel_name(self) -> str:
        """A public channel is noted too, to be watched in case it turns private."""
        channel = self._address.channel
        if is_dm(channel):
            return ""
        try:
            conversation = await self._workspace.readers.conversation(channel)
        except ReadersUnknownError:
            return ""
        if conversation.public:
            await self._workspace.engine.records.state.set_once(WAS_PUBLIC + channel, True)
        return conversation.name

    async def _permalink(self) -> str | None:
        channel, ts = self._address.channel, self._address.anchor
        try:
            found = await self._workspace.api.read(
                "chat.getPermalink", channel=channel, message_ts=ts
            )
        except SlackRefusedError:
            return None
        return str(found["permalink"])
