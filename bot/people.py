"""People and conversations, and the scopes that follow from who they are."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from bot.access import (
    BROAD_SCOPES,
    COMPANY,
    EVERYONE,
    WORKSPACE,
    Audience,
    Scope,
    channel_scope,
    user_scope,
)


class Standing(StrEnum):
    MEMBER = "member"
    GUEST = "guest"
    OUTSIDER = "outsider"
    BOT = "bot"
    DEACTIVATED = "deactivated"


_BROAD_SCOPES_OF = {
    Standing.MEMBER: BROAD_SCOPES,
    Standing.GUEST: frozenset({EVERYONE, COMPANY}),
}


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    standing: Standing
    admin: bool = False
    name: str = ""

    def audience(self, conversation_ids: Iterable[str]) -> Audience:
        """What this person may read alone, given the conversations that they are in."""
        own = {user_scope(self.id), *map(channel_scope, conversation_ids)}
        return Audience(_broad_scopes(self.standing) | own)


@dataclass(frozen=True, slots=True)
class Conversation:
    """A channel or a group DM."""

    id: str
    name: str
    public: bool
    least_standing: Standing
    """Of all who can read it. It is `OUTSIDER` as soon as an invitation to share is open."""

    @property
    def audience(self) -> Audience:
        return Audience(_broad_scopes(self.least_standing) | {channel_scope(self.id)})

    @property
    def talk_scope(self) -> Scope:
        """The scope that a reader needs for what people say here."""
        return WORKSPACE if self.public else channel_scope(self.id)

    def default_scope(self, broad_default: Scope) -> Scope:
        """Where documents added from here go: a broad scope only if all who are here read it."""
        if self.public and broad_default in self.audience.scopes:
            return broad_default
        return channel_scope(self.id)


def least_standing(people: Iterable[Person]) -> Standing:
    standings = {person.standing for person in people}
    limiting = (Standing.OUTSIDER, Standing.GUEST)
    return next((standing for standing in limiting if standing in standings), Standing.MEMBER)


def _broad_scopes(standing: Standing) -> frozenset[Scope]:
    return _BROAD_SCOPES_OF.get(standing, frozenset({EVERYONE}))
