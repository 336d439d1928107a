"""Who may open a flag, and how much of it they see."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from bot.access import WORKSPACE, Scope, channel_scope, is_user_scope
from bot.documents.document import Document
from bot.engine import Engine
from bot.evaluation.case import Case, CasePassage
from bot.library.rights import Actor

IsPublic = Callable[[str], Awaitable[bool]]
"""Whether a conversation is a public channel now. One that was may have turned private."""


async def assume_private(_conversation: str) -> bool:
    return False


@dataclass(frozen=True, slots=True)
class Viewer:
    """A person, the operator, or all who read the review channel."""

    actor: Actor
    channels: frozenset[str] = frozenset()
    """Those whose flags and gaps they review, if they don't review all."""
    is_public: IsPublic = assume_private

    @classmethod
    async def of(cls, engine: Engine, actor: Actor, is_public: IsPublic = assume_private) -> Self:
        channels = await engine.channels.reviewed_by(actor.id) if actor.member else frozenset()
        return cls(actor, channels, is_public)

    @property
    def is_reviewer(self) -> bool:
        return self.actor.reviewer or bool(self.channels)

    def holds(self, scopes: Iterable[Scope]) -> bool:
        return all(map(self.actor.may_read, scopes))

    def reviews(self, conversation: str | None, scope: Scope | None) -> bool:
        """Whether a question is theirs to deal with, provided that they may read it."""
        return self.actor.reviewer or (conversation in self.channels and not is_user_scope(scope))

    async def may_hear(self, conversation: str | None, scope: Scope | None) -> bool:
        """Whether they may read what was asked in a conversation."""
        if scope is None or self.actor.is_operator:
            return True
        if scope != WORKSPACE or conversation is None:
            return self.actor.may_read(scope)
        if self.actor.may_read(channel_scope(conversation)):
            return True
        return self.actor.may_read(scope) and await self.is_public(conversation)


@dataclass(frozen=True, slots=True)
class Sight:
    """A case, as one viewer may see it. The question and the flags are always theirs to read."""

    case: Case
    whole: bool
    """Whether they may read the answer, the query, the history and the labels too."""
    passages: tuple[CasePassage, ...]
    documents: Mapping[str, Document]
    """Of those that the case drew on, the ones that still exist and that they may read."""


async def sights(engine: Engine, viewer: Viewer, cases: Iterable[Case]) -> list[Sight]:
    """The cases that the viewer reviews and may read."""
    theirs = [case for case in cases if _is_theirs(viewer, case)]
    ids = {document_id for case in theirs for document_id in case.drawn_on}
    current = {each.id: each for each in await engine.records.documents.by_ids(ids)}
    return [seen for case in theirs if (seen := await _sight(viewer, case, current))]


async def sight(engine: Engine, viewer: Viewer, case: Case) -> Sight | None:
    return next(iter(await sights(engine, viewer, [case])), None)


def _is_theirs(viewer: Viewer, case: Case) -> bool:
    assigned = viewer.actor.member and viewer.actor.id in case.assigned_to
    return assigned or viewer.reviews(case.conversation, case.question_scope)


async def _sight(viewer: Viewer, case: Case, current: Mapping[str, Document]) -> Sight | None:
    documents = {key: current[key] for key in case.drawn_on if key in current}

    def scopes_of(passages: Iterable[CasePassage]) -> set[Scope]:
        """Both then and now."""
        then = {each.document: each.scope for each in passages}
        return {*then.values(), *(documents[key].scope for key in then if key in documents)}

    of_sources = scopes_of(case.passages) | {each.scope for each in documents.values()}
    needs = set(case.needs) | of_sources
    if case.asker is None:
        # Whoever wrote it may have drawn on all that it searches.
        needs |= set(case.scopes)
    if case.shared and case.is_personal:
        # The asker shared their question with reviewers, not their own documents.
        needs = (needs - {case.question_scope}) | of_sources | {WORKSPACE}
    elif not await viewer.may_hear(case.conversation, case.question_scope):
        return None
    # A question or a note may repeat what was cited, now or earlier in the thread.
    spare = scopes_of(case.passages) - scopes_of(case.cited) - {WORKSPACE}
    if not viewer.holds(needs if any(turn.answer for turn in case.history) else needs - spare):
        return None
    passages = (p for p in case.passages if p.document in documents)
    is_intact = viewer.actor.is_operator or documents.keys() >= case.documents.keys()
    return Sight(
        case,
        whole=is_intact and viewer.holds(needs),
        passages=tuple(each for each in passages if viewer.holds(scopes_of([each]))),
        documents={key: each for key, each in documents.items() if viewer.holds([each.scope])},
    )
