"""What reviewers have set for each channel."""

from dataclasses import dataclass

from bot.store.state import State

_PREFIX = "channel settings:"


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
