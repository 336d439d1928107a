"""Scopes, who holds them, and what derived text needs of its readers."""

import re
from dataclasses import dataclass
from typing import NewType

from bot.errors import BotError

Scope = NewType("Scope", str)

EVERYONE = Scope("everyone")
COMPANY = Scope("company")
WORKSPACE = Scope("workspace")
BROAD_SCOPES = frozenset({EVERYONE, COMPANY, WORKSPACE})

_NARROW_SCOPE = re.compile(r"(channel|user):[A-Za-z0-9_-]{1,64}")


def channel_scope(channel_id: str) -> Scope:
    return Scope(f"channel:{channel_id}")


def user_scope(user_id: str) -> Scope:
    return Scope(f"user:{user_id}")


def channel_of(scope: Scope | None) -> str | None:
    """The conversation's id, if this is one conversation's scope."""
    return scope.removeprefix("channel:") if scope and scope.startswith("channel:") else None


def is_user_scope(scope: Scope | None) -> bool:
    return scope is not None and scope.startswith("user:")


def parse_scope(text: str) -> Scope:
    if text in BROAD_SCOPES or _NARROW_SCOPE.fullmatch(text):
        return Scope(text)
    raise BotError(
        f"{text!r} is not a scope. Use everyone, company, workspace, channel:<id> or user:<id>."
    )


@dataclass(frozen=True, slots=True, order=True)
class DocumentVersion:
    document_id: str
    version: int


@dataclass(frozen=True, slots=True)
class Provenance:
    """The scopes and document versions that some derived text drew on."""

    scopes: frozenset[Scope] = frozenset()
    versions: frozenset[DocumentVersion] = frozenset()

    def __or__(self, other: "Provenance") -> "Provenance":
        return Provenance(self.scopes | other.scopes, self.versions | other.versions)


@dataclass(frozen=True, slots=True)
class Audience:
    """Everyone who will see a reply, known by the scopes that all of them may read."""

    scopes: frozenset[Scope]

    def may_read(self, provenance: Provenance) -> bool:
        return provenance.scopes <= self.scopes
