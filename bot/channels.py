"""What is kept for each channel: its settings, whether it is learnt, and the bot's first visit."""

from dataclasses import dataclass

from bot.access import channel_scope
from bot.library.rights import Actor
from bot.store.state import State

_SETTINGS = "channel settings:"
_LEARNING = "learning:"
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


@dataclass(frozen=True, slots=True)
class Learning:
    """A standing order to keep a channel's answered threads."""

    started_by: str


class Channels:
    def __init__(self, state: State) -> None:
        self._state = state

    async def get(self, channel: str) -> ChannelSettings:
        return await self._state.get(_SETTINGS + channel, ChannelSettings) or ChannelSettings()

    async def all(self) -> dict[str, ChannelSettings]:
        """By channel id, for the channels that have any."""
        return await self._state.under(_SETTINGS, ChannelSettings)

    async def set(self, channel: str, settings: ChannelSettings) -> None:
        if settings == ChannelSettings():
            await self._state.delete(_SETTINGS + channel)
        else:
            await self._state.set(_SETTINGS + channel, settings)

    async def reviewed_by(self, user: str) -> frozenset[str]:
        channels = await self.all()
        return frozenset(channel for channel, each in channels.items() if user in each.reviewers)

    async def may_set_up(self, channel: str, actor: Actor) -> bool:
        """Reviewers may, and the channel's own reviewers, if they are in it."""
        named = actor.member and actor.id in (await self.get(channel)).reviewers
        return (actor.reviewer or named) and actor.may_read(channel_scope(channel))

    async def learning(self, channel: str) -> Learning | None:
        return await self._state.get(_LEARNING + channel, Learning)

    async def start_learning(self, channel: str, learning: Learning) -> None:
        """An order that already stands is kept, since who gave it decides who may undo it."""
        await self._state.set_once(_LEARNING + channel, learning)

    async def stop_learning(self, channel: str) -> None:
        await self._state.delete(_LEARNING + channel)

    async def note_visit(self, channel: str, visit_id: str) -> bool:
        """Whether this is the first time that the bot speaks there. One visit may ask twice."""
        key = _VISITED + channel
        while (first := await self._state.get(key, str)) is None:
            await self._state.set_once(key, visit_id)
        return first == visit_id

    async def any_visited(self) -> bool:
        return bool(await self._state.under(_VISITED, str))

    async def renumber(self, old: str, new: str) -> None:
        """Slack gives a private channel a new id when it is first shared."""
        if settings := await self._state.get(_SETTINGS + old, ChannelSettings):
            await self.set(new, settings)
        if visit_id := await self._state.get(_VISITED + old, str):
            await self._state.set(_VISITED + new, visit_id)
        await self.forget(old)

    async def forget(self, channel: str) -> None:
        for prefix in (_SETTINGS, _VISITED):
            await self._state.delete(prefix + channel)
