"""What reviewers have set for each channel."""

from dataclasses import dataclass

from bot.access import channel_scope
from bot.library.rights import Actor
from bot.store.state import State

_PREFIX = "channel settings:"
_VISITED = "channel visited:"


@dataclass(frozen=True, slots=True)
class ChannelSettings:
    experts: tuple[str, ...] = ()
    """The people whom "Ask a person" tags."""
    expert_groups: tuple[str, ...] = ()
    """The user groups that it tags."""
    reviewers: tuple[str, ...] = ()
    """They review this channel's flags and change its settings, while they are full members."""
    follow_ups: bool = False
    """Whether the person who asked can follow up without a mention."""
    unprompted: bool = False
    """Whether a new question is answered without a mention, if the answer is confident."""
    tags: tuple[str, ...] = ()
    """If any, only documents with one of them are searched."""
    off: bool = False


class Channels:
    def __init__(self, state: State) -> None:
        self._state = state

    async def get(self, channel: str) -> ChannelSettings:
        return await self._state.get(_PREFIX + channel, ChannelSettings) or ChannelSettings()

    async def all(self) -> dict[str, ChannelSettings]:
        """By channel id, for the channels that have any."""
        return await self._state.under(_PREFIX, ChannelSettings)

    async def set(self, channel: str, settings: ChannelSettings) -> None:
        if settings == ChannelSettings():
            await self._state.delete(_PREFIX + channel)
        else:
            await self._state.set(_PREFIX + channel, settings)

    async def reviewed_by(self, user: str) -> frozenset[str]:
        channels = await self.all()
        return frozenset(channel for channel, each in channels.items() if user in each.reviewers)

    async def may_set_up(self, channel: str, actor: Actor) -> bool:
        """Reviewers may, and the channel's own reviewers, if they are in it."""
        named = actor.member and actor.id in (await self.get(channel)).reviewers
        return (actor.reviewer or named) and actor.may_read(channel_scope(channel))

    async def is_first_visit(self, channel: str, visit_id: str) -> bool:
        """Note that the bot has spoken in a channel. The first visit may ask more than once."""
        key = _VISITED + channel
        while (first := await self._state.get(key, str)) is None:
            await self._state.set_once(key, visit_id)
        return first == visit_id

    async def any_visited(self) -> bool:
        return bool(await self._state.under(_VISITED, str))

    async def renumber(self, old: str, new: str) -> None:
        """Slack gives a private channel a new id when it is first shared."""
        if settings := await self._state.get(_PREFIX + old, ChannelSettings):
            await self.set(new, settings)
        if visit_id := await self._state.get(_VISITED + old, str):
            await self._state.set(_VISITED + new, visit_id)
        await self.forget(old)

    async def forget(self, channel: str) -> None:
        for prefix in (_PREFIX, _VISITED):
            await self._state.delete(prefix + channel)
