"""Verified answers: which there are, whether each still stands, and which one a question gets.

Each is a document whose title is the question and whose text is the answer. Beside it the records
keep its grounds, which hold no text. Whether it is suspended is worked out at each use, so it
stops at the moment that its evidence changes.
"""

import hashlib
import logging
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from bot.access import Audience, Provenance, Scope
from bot.answering.answer import VERIFIED, Question
from bot.answering.citations import escape_markers, markers
from bot.answering.draft import Draft, Manner, Support
from bot.answering.text.words import words
from bot.documents.content import Chunk
from bot.documents.document import Document
from bot.errors import BotError
from bot.library.live_index import LiveIndex
from bot.retrieval.filters import split_filters, without_filters
from bot.retrieval.passage import Passage
from bot.retrieval.query import Query
from bot.review.likeness import Likeness
from bot.store.documents import Documents
from bot.store.records import Records

log = logging.getLogger(__name__)

_PREFIX = "verified:"


@dataclass(frozen=True, slots=True)
class Basis:
    """A passage that an answer was written in view of."""

    document_id: str
    version: int
    digest: str
    supports: bool
    """Whether a reviewer picked it. Otherwise the flagged answer cited it, and it may be wrong."""


@dataclass(frozen=True, slots=True)
class Grounds:
    subject: str
    """The id of the case or the unanswered question that it was written for."""
    version: int
    bases: tuple[Basis, ...]
    needs: frozenset[Scope]
    """The scopes of its sources, which a reader needs besides the answer's own."""
    first_asked: str
    """A digest of the question as it was asked, which the published wording may not resemble."""


@dataclass(frozen=True, slots=True)
class Verified:
    document: Document
    grounds: Grounds

    @property
    def question(self) -> str:
        return self.document.title


@dataclass(frozen=True, slots=True)
class Standing:
    """A verified answer beside its sources as they are now."""

    verified: Verified
    text: str
    evidence: tuple[Passage, ...]
    changed: tuple[Basis, ...]
    provenance: Provenance

    @property
    def suspended(self) -> bool:
        return bool(self.changed)

    @property
    def passages(self) -> tuple[Passage, ...]:
        return (Passage(self.verified.document, Chunk(0, self.text)), *self.evidence)

    @property
    def draft(self) -> Draft:
        numbers = tuple(range(1, len(self.passages) + 1))
        supports = tuple(Support(n, ()) for n in numbers)
        # After a closing fence, a marker would be part of the code.
        gap = "\n\n" if self.text.endswith(("```", "~~~", "|")) else " "
        text = f"{escape_markers(self.text)}{gap}{markers(numbers)}"
        return Draft(text, Manner.QUOTED, numbers, supports=supports, confidence=1.0)


class Unverified:
    """The catalog for searches. As a mere passage, a verified answer would win look-alikes too."""

    def __init__(self, documents: Documents) -> None:
        self._documents = documents

    async def readable(self, ids: Collection[str], audience: Audience) -> dict[str, Document]:
        found = await self._documents.readable(ids, audience)
        return {key: document for key, document in found.items() if document.type != VERIFIED}


class VerifiedAnswers:
    def __init__(self, records: Records, live: LiveIndex, likeness: Likeness) -> None:
        self._records = records
        self._live = live
        self._likeness = likeness
        self._intact: set[Hashable] = set()
        """States of evidence that were found unchanged, which saves reading the index again."""

    async def warm_up(self) -> None:
        if questions := [each.question for each in await self.all()]:
            await self._likeness.warm_up(questions)

    async def all(self) -> list[Verified]:
        """Newest first, whatever their scopes."""
        grounds = await self._records.state.under(_PREFIX, Grounds)
        documents = await self._records.documents.by_ids(grounds)
        documents.sort(key=lambda document: document.updated_at, reverse=True)
        return [Verified(d, grounds[d.id]) for d in documents if d.version == grounds[d.id].version]

    async def written_for(self, subject: str) -> Verified | None:
        return next((each for each in await self.all() if each.grounds.subject == subject), None)

    async def save(self, verified: Verified) -> None:
        await self._records.state.set(_PREFIX + verified.document.id, verified.grounds)

    async def forget(self, document_ids: Collection[str]) -> None:
        """Drop the grounds of those that were removed."""
        known = await self._records.state.under(_PREFIX, Grounds)
        for document_id in known.keys() & set(document_ids):
            await self._records.state.delete(_PREFIX + document_id)

    async def rename_scope(self, old: Scope, new: Scope) -> None:
        for each in await self.all():
            if old in each.grounds.needs:
                grounds = replace(each.grounds, needs=each.grounds.needs - {old} | {new})
                await self.save(replace(each, grounds=grounds))

    async def find(self, question: Question, query: Query, audience: Audience) -> Standing | None:
        """The one in force that answers this question, of those that the audience may read."""
        everything = await self.all()
        if not everything:
            return None
        asked, filters = split_filters(query.text)
        filters = replace(filters, any_tag=tuple(tag.casefold() for tag in query.tags))
        allowed = [
            each
            for each in everything
            if {each.document.scope, *each.grounds.needs} <= audience.scopes
            if filters.admits(each.document)
        ]
        wording = wording_digest(question)
        exact = [each for each in allowed if each.grounds.first_asked == wording]
        near = await self._likeness.nearest(asked, [each.question for each in allowed])
        for candidate in (*exact, *(allowed[place] for place in sorted(near))):
            standing = await self.standing(candidate)
            usable = await self.is_usable(standing, audience)
            if usable and (candidate in exact or await self._answers(standing, asked)):
                return standing
        return None

    async def is_usable(self, standing: Standing, audience: Audience) -> bool:
        documents = self._records.documents
        return not standing.suspended and await documents.usable(standing.provenance, audience)

    async def standing(self, verified: Verified) -> Standing:
        documents, grounds = self._records.documents, verified.grounds
        sources = {d.id: d for d in await documents.by_ids({b.document_id for b in grounds.bases})}
        scopes = frozenset(each.scope for each in sources.values())
        in_force = {each.id: each for each in await self.in_force(sources)}
        provenance = verified.document.provenance | Provenance(grounds.needs | scopes)
        evidence, changed = [], []
        for basis in grounds.bases:
            source = (in_force if basis.supports else sources).get(basis.document_id)
            chunks = await self._live.chunks_of(source) if source else []
            same = next((each for each in chunks if digest(each.text) == basis.digest), None)
            # A reindex may cut the same version differently.
            if source is None or (same is None and source.version != basis.version):
                changed.append(basis)
            elif basis.supports:
                provenance |= source.provenance
                evidence += [Passage(source, same)] if same else []
        content = await documents.content(verified.document.id)
        text = "\n\n".join(block.text for block in content.blocks) if content else ""
        return Standing(verified, text, tuple(evidence), tuple(changed), provenance)

    async def suspended(self) -> list[Standing]:
        everything = await self.all()
        ids = {basis.document_id for each in everything for basis in each.grounds.bases}
        sources = {each.id: each for each in await self._records.documents.by_ids(ids)}
        found, intact = [], set()
        for each in everything:
            state = _state_of(each.grounds.bases, sources)
            if state in self._intact or not (standing := await self.standing(each)).suspended:
                intact.add(state)
            else:
                found.append(standing)
        self._intact = intact
        return found

    async def in_force(self, document_ids: Collection[str]) -> list[Document]:
        """Those that exist and haven't expired, whatever their scopes."""
        documents = self._records.documents
        scopes = frozenset(each.scope for each in await documents.by_ids(document_ids))
        return list((await documents.readable(document_ids, Audience(scopes))).values())

    async def _answers(self, standing: Standing, asked: str) -> bool:
        try:
            return await self._likeness.is_paraphrase(
                asked, standing.verified.question, standing.text
            )
        except BotError as error:
            log.warning("paraphrases get no verified answer: %s", error)
            return False


def digest(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:16]


def wording_digest(question: Question) -> str:
    """The same words mean the same only after the same turns."""
    said = (*(turn.question for turn in question.history), question.context, question.text)
    return digest(" / ".join(" ".join(words(without_filters(each))) for each in said))


def _state_of(bases: Sequence[Basis], sources: dict[str, Document]) -> Hashable:
    """All that decides whether they stand. A source may expire with the day."""
    return datetime.now(UTC).date(), *((basis, sources.get(basis.document_id)) for basis in bases)
