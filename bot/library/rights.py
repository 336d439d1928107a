"""Who may add, change and remove documents."""

from dataclasses import dataclass

from bot.access import BROAD_SCOPES, Audience, Scope
from bot.documents.document import REVIEWERS, TERMINAL, Document
from bot.errors import BotError
from bot.settings import Settings


class NotAllowedError(BotError):
    """A refusal. It names no document that the person may not read."""


@dataclass(frozen=True, slots=True)
class Actor:
    id: str
    audience: Audience
    member: bool
    reviewer: bool

    @property
    def is_operator(self) -> bool:
        return self.id == TERMINAL

    def may_read(self, scope: Scope) -> bool:
        return self.is_operator or scope in self.audience.scopes

    def may_change(self, document: Document) -> bool:
        owns = document.owner == self.id and self.member and self.may_read(document.scope)
        inherited = document.owner == REVIEWERS and self.may_review(document)
        return self.is_operator or owns or inherited

    def may_review(self, document: Document) -> bool:
        return self.reviewer and self.may_read(document.scope)

    def may_remove(self, document: Document) -> bool:
        return document.owner == self.id or self.may_review(document)


OPERATOR = Actor(TERMINAL, Audience(frozenset()), member=True, reviewer=True)
"""Whoever has the terminal has the data folder too, so nothing is hidden from them."""

MEMBERS_ONLY = "Only full members of this workspace can add documents. Ask one to add it for you."


def check_may_add(actor: Actor, scope: Scope, settings: Settings) -> None:
    if not actor.member:
        raise NotAllowedError(MEMBERS_ONLY)
    if not actor.may_read(scope):
        raise NotAllowedError(
            "You can only give a document to readers that you are one of. "
            "Choose a conversation that both you and I are in."
        )
    if scope in BROAD_SCOPES and settings.broad_scopes_for_reviewers and not actor.reviewer:
        raise NotAllowedError(
            "Here, only reviewers can share a document beyond one conversation. "
            "Choose a conversation or yourself, or ask a reviewer."
        )
