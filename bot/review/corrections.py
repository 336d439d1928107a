"""Publishing a reviewer's answer, as widely as its sources allow."""

from collections.abc import AsyncIterator, Collection, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from bot.access import BROAD_SCOPES, COMPANY, EVERYONE, WORKSPACE, Scope, channel_of, channel_scope
from bot.answering.answer import VERIFIED, Trace
from bot.documents.content import Block, Content
from bot.documents.sources.source import Found, Item
from bot.engine import Engine
from bot.errors import BotError
from bot.evaluation.case import Case, Expected
from bot.library.intake import Addition
from bot.library.rights import Actor, NotAllowedError, check_may_add
from bot.retrieval.filters import without_filters
from bot.retrieval.passage import Passage
from bot.review.evidence import cited_passages, closest_passage, right_passages
from bot.review.verified import Basis, Grounds, Standing, Verified, digest, wording_digest
from bot.words import clip

MOST_QUESTION_CHARACTERS = 300
REVIEW_LOCK = "review"
_NARROWEST_FIRST = (WORKSPACE, COMPANY, EVERYONE)


@dataclass(frozen=True, slots=True)
class Wording:
    """What a reviewer decides."""

    question: str
    answer: str
    scope: Scope


@dataclass(frozen=True, slots=True)
class Proposal:
    """All else about an answer that is about to be written, and where its wording starts from."""

    subject: str
    first_asked: str
    question: str
    answer: str = ""
    passages: tuple[Passage, ...] = ()
    supported: bool = False
    """Whether a reviewer picked `passages`. Otherwise the flagged answer cited them."""
    needs: frozenset[Scope] = frozenset()
    home: Scope | None = None
    """The narrow scope of the conversation that asked, if it wasn't one person's."""
    suggested: Scope | None = None
    tags: tuple[str, ...] = ()


def allows(sources: Collection[Scope], scope: Scope) -> bool:
    """Whether text from these sources may be published to a scope.

    A conversation may have guests. `Grounds.needs` keeps them out when a question comes.
    """
    if scope in BROAD_SCOPES:
        return set(sources) <= set(_NARROWEST_FIRST[_NARROWEST_FIRST.index(scope) :])
    return scope in sources or BROAD_SCOPES.issuperset(sources)


async def proposal_for_case(engine: Engine, case: Case) -> Proposal:
    expected = case.expected or Expected()
    picked = await right_passages(engine, case)
    cited = [] if picked else await cited_passages(engine, case)
    needs = {each.document.scope for each in picked} or {each.scope for each in case.cited}
    needs |= {each.document.scope for each in cited}
    if case.rewritten:
        earlier = {key.document_id for turn in case.history for key in turn.cited}
        needs |= {each.scope for each in await engine.records.documents.by_ids(earlier)}
    watched = [
        each
        for each in cited
        if each.document.type != VERIFIED and each.document.id not in expected.outdated
    ]
    offered = next((flag.right_answer for flag in case.flags if flag.right_answer), "")
    published = case.published
    return Proposal(
        subject=case.id,
        first_asked=wording_digest(case.as_question()),
        question=published.question if published else _as_title(case.standalone),
        answer=expected.answer or offered,
        passages=tuple(picked or watched),
        supported=bool(picked),
        needs=frozenset(needs),
        home=None if case.is_personal else _home(case.conversation),
        suggested=published.scope if published else _private_channel(case.question_scope),
        tags=case.tags,
    )


def proposal_for_gap(trace: Trace, question: str) -> Proposal:
    asked = trace.answer.question
    return Proposal(
        subject=f"gap-{trace.answer.id}",
        first_asked=wording_digest(asked),
        question=_as_title(question),
        needs=frozenset(s for s in asked.provenance.scopes if s != trace.place.scope),
        home=None if trace.private else _home(trace.place.conversation),
        suggested=_private_channel(trace.place.scope),
        tags=asked.tags,
    )


async def proposal_to_confirm(engine: Engine, standing: Standing) -> Proposal:
    """The same answer, on what its sources say now."""
    document, grounds = standing.verified.document, standing.verified.grounds
    ids = {basis.document_id for basis in grounds.bases}
    sources = await engine.verified.in_force(ids)
    about = f"{document.title} {standing.text}"
    passages = [p for each in sources if (p := await closest_passage(engine, each, about))]
    return Proposal(
        subject=grounds.subject,
        first_asked=grounds.first_asked,
        question=document.title,
        answer=standing.text,
        passages=tuple(passages),
        supported=any(basis.supports for basis in grounds.bases),
        needs=grounds.needs | {each.scope for each in sources},
        home=None if document.scope in BROAD_SCOPES else document.scope,
        suggested=document.scope,
        tags=document.tags,
    )


def scopes_for(engine: Engine, proposal: Proposal, actor: Actor) -> list[Scope]:
    """Those that this person may publish it to, with the one to suggest first."""
    sourced = [scope for scope in _NARROWEST_FIRST if scope in proposal.needs]
    usual = Scope(engine.settings.default_scope)
    candidates = [proposal.suggested, *sourced, usual, *_NARROWEST_FIRST]
    candidates += [*sorted(proposal.needs), proposal.home]
    allowed = (
        scope for scope in dict.fromkeys(candidates) if scope and allows(proposal.needs, scope)
    )
    return [scope for scope in allowed if _may_add(engine, actor, scope)]


async def publish(
    engine: Engine, proposal: Proposal, wording: Wording, actor: Actor, author: str
) -> Verified:
    """In place of any earlier answer for the same subject."""
    question, answer = " ".join(wording.question.split()), wording.answer.strip()
    if not question or not answer:
        raise BotError("A verified answer needs both a question and an answer. Write them.")
    if len(question) > MOST_QUESTION_CHARACTERS:
        raise BotError(f"Shorten the question to {MOST_QUESTION_CHARACTERS} characters.")
    if not allows(proposal.needs, wording.scope) or not all(map(actor.may_read, proposal.needs)):
        raise NotAllowedError("Its sources aren't open to all of those readers. Choose fewer.")
    check_may_add(actor, wording.scope, engine.settings)
    earlier = await engine.verified.written_for(proposal.subject)
    today = datetime.now(UTC).date().isoformat()
    content = Content(question, VERIFIED, (Block(answer),), author, today, proposal.tags)
    # Under the same owner it is a new version, and replies that cited it stay in place.
    stays = earlier and earlier.document.scope == wording.scope
    addition = Addition(earlier.document.owner if earlier and stays else actor.id, wording.scope)
    source = _Written(Found(f"verified-{proposal.subject}", content))
    [receipt] = [each async for each in engine.adder.add(source, addition)]
    if receipt.document is None:
        raise BotError(f"I couldn't save that answer. {receipt.error}")
    bases = tuple(basis_of(each, supports=proposal.supported) for each in proposal.passages)
    document = receipt.document
    grounds = Grounds(
        proposal.subject, document.version, bases, proposal.needs, proposal.first_asked
    )
    verified = Verified(document, grounds)
    await engine.verified.save(verified)
    if earlier and earlier.document.id != document.id:
        await engine.manager.withdraw([earlier.document.id], actor.id, "it was written again")
    return verified


async def confine_to_sources(engine: Engine) -> None:
    """Answering checks a source's readers each time, but a list shows titles by their own scope.

    One conversation's or person's answer stays: its source's readers never heard its question.
    """
    async with engine.records.database.lock(REVIEW_LOCK):
        broad = [
            each for each in await engine.verified.all() if each.document.scope in BROAD_SCOPES
        ]
        ids = {basis.document_id for each in broad for basis in each.grounds.bases}
        now = {each.id: each.scope for each in await engine.records.documents.by_ids(ids)}
        for each in broad:
            current = {now[b.document_id] for b in each.grounds.bases if b.document_id in now}
            sources = each.grounds.needs | current
            if not allows(sources, each.document.scope):
                await _confine(engine, each, next(s for s in sorted(sources) if allows(sources, s)))


async def _confine(engine: Engine, verified: Verified, scope: Scope) -> None:
    """It still needs the scope that it was published to, since a conversation may have guests."""
    grounds = replace(verified.grounds, needs=verified.grounds.needs | {verified.document.scope})
    await engine.verified.save(replace(verified, grounds=grounds))
    await engine.manager.confine([verified.document.id], scope)


def basis_of(passage: Passage, *, supports: bool) -> Basis:
    return Basis(passage.document.id, passage.document.version, digest(passage.text), supports)


@dataclass(frozen=True, slots=True)
class _Written:
    found: Found

    @property
    def origin(self) -> None:
        return None

    async def items(self, known: Mapping[str, str | None]) -> AsyncIterator[Item]:
        yield self.found


def _as_title(question: str) -> str:
    return clip(without_filters(question), MOST_QUESTION_CHARACTERS)


def _home(conversation: str | None) -> Scope | None:
    return channel_scope(conversation) if conversation else None


def _private_channel(question_scope: Scope | None) -> Scope | None:
    return question_scope if channel_of(question_scope) else None


def _may_add(engine: Engine, actor: Actor, scope: Scope) -> bool:
    try:
        check_may_add(actor, scope, engine.settings)
    except NotAllowedError:
        return False
    return True
