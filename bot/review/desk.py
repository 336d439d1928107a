"""What a reviewer does to a flag, from Slack, from the terminal or in its file."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from bot.access import BROAD_SCOPES
from bot.answering.answer import VERIFIED, Question
from bot.engine import Engine
from bot.errors import BotError
from bot.evaluation.case import Case, Evidence, Expected, Published
from bot.library.rights import NotAllowedError
from bot.retrieval.passage import Passage
from bot.retrieval.query import ChunkKey
from bot.review import corrections
from bot.review.corrections import REVIEW_LOCK, Proposal, Wording
from bot.review.diagnosis import diagnose
from bot.review.sight import Sight, Viewer, sight
from bot.review.verified import Standing, digest

APPLIED = "applied:"
_FOUND_AT_ONCE = 8


class NoSuchFlagError(BotError):
    """The same for one that is missing and one that is forbidden."""

    def __init__(self) -> None:
        super().__init__("That is no longer there, or it isn't yours to review.")


@dataclass(frozen=True, slots=True)
class Applied:
    """Digests of the labels that have taken effect, which tell when a file was edited."""

    labels: str
    answer: str

    @classmethod
    def of(cls, case: Case) -> "Applied":
        answer = case.expected.answer if case.expected and case.status == "reviewed" else None
        labels = case.model_dump_json(include={"status", "expected", "published"})
        return cls(digest(labels), digest(f"{answer!r} {case.published!r}") if answer else "")


class Desk:
    """One viewer's actions. Each checks again that the flag is theirs to read."""

    def __init__(self, engine: Engine, viewer: Viewer, author: str) -> None:
        self._engine = engine
        self._viewer = viewer
        self._actor = viewer.actor
        self._author = author

    async def open(self, case_id: str) -> Sight:
        case = await self._engine.eval_set.get(case_id)
        if case and (seen := await sight(self._engine, self._viewer, case)):
            return seen
        raise NoSuchFlagError

    async def search(self, text: str) -> tuple[Passage, ...]:
        audience = self._actor.audience
        if self._actor.is_operator:
            scopes = await self._engine.records.documents.scopes_in_use()
            audience = replace(audience, scopes=scopes)
        found = await self._engine.answerer.search(Question(text), audience, _FOUND_AT_ONCE)
        return found.retrieval.passages

    async def pick(self, case_id: str, key: ChunkKey) -> None:
        async with self._working_on(case_id) as case:
            passage = await self._passage(key)
            evidence = Evidence(document=key.document_id, quote=passage.text)
            await self._rest_answer_on(case, passage)
            case = case.needing(passage.document.scope)
            await self._label(case, evidence=(evidence,), decline=False)

    async def propose(self, case_id: str) -> Proposal:
        """Where the form starts from. It holds nothing that the viewer may not read."""
        seen = await self.open(case_id)
        proposal = await corrections.proposal_for_case(self._engine, seen.case)
        if not self._viewer.holds(proposal.needs):
            raise NotAllowedError("Its right passage isn't open to you. Pick one that is.")
        case = seen.case
        if case.is_personal and not case.shared and case.asker != self._actor.id:
            proposal = replace(proposal, suggested=case.question_scope)
        return proposal if seen.whole else replace(proposal, question=case.question, answer="")

    async def write_answer(self, case_id: str, wording: Wording) -> None:
        async with self._working_on(case_id) as case:
            await self.publish(await self.propose(case_id), wording)
            await self.supersede(case)
            await self._label(_published(case, wording), answer=wording.answer, decline=False)

    async def decline(self, case_id: str) -> None:
        async with self._working_on(case_id) as case:
            await self.withdraw_answer(case)
            await self.supersede(case)
            await self._label(case.changed(published=None), decline=True, answer=None, evidence=())

    async def mark_outdated(self, case_id: str, document_id: str) -> None:
        """The document is kept, and no answer uses it until someone gives it a later date."""
        async with self._working_on(case_id) as case:
            if document_id not in case.documents:
                raise NoSuchFlagError
            await self.retire(case, document_id)
            expected = case.expected or Expected()
            kept = tuple(each for each in expected.evidence if each.document != document_id)
            outdated = tuple(sorted({*expected.outdated, document_id}))
            await self._label(case, outdated=outdated, evidence=kept)

    async def dismiss(self, case_id: str) -> None:
        async with self._working_on(case_id) as case:
            await self.withdraw_answer(case)
            cleared = {"expected": None, "published": None, "must_pass": False}
            await self.settle(
                case.changed(status="dismissed", labelled_by=self._actor.id, **cleared)
            )

    async def set_must_pass(self, case_id: str, must_pass: bool) -> None:
        async with self._working_on(case_id):
            await self._engine.eval_set.update(case_id, lambda c: c.changed(must_pass=must_pass))

    async def standing(self, document_id: str) -> Standing:
        """A verified answer that this viewer may confirm or remove."""
        for verified in await self._engine.verified.all():
            if verified.document.id == document_id:
                standing = await self._engine.verified.standing(verified)
                if may_confirm(self._viewer, standing):
                    return standing
        raise NoSuchFlagError

    async def confirm(self, document_id: str, wording: Wording) -> Case | None:
        """Put a suspended answer back in force, and give its case if it has one."""
        async with self._engine.records.database.lock(REVIEW_LOCK):
            standing = await self.standing(document_id)
            proposal = await corrections.proposal_to_confirm(self._engine, standing)
            await self.publish(proposal, wording)
            if case := await self._engine.eval_set.get(proposal.subject):
                picked = proposal.passages if proposal.supported else ()
                evidence = tuple(Evidence(document=p.document.id, quote=p.text) for p in picked)
                labelled = _labelled(case, answer=wording.answer, evidence=evidence)
                await self._store(_published(labelled, wording).needing(*proposal.needs))
            return case

    async def retire(self, case: Case, document_id: str) -> None:
        yesterday = (datetime.now(UTC).date() - timedelta(days=1)).isoformat()
        await self._engine.manager.set_expiry([document_id], yesterday, self._actor)
        # An answer that was written to replace the document needn't follow its fate.
        if verified := await self._engine.verified.written_for(case.id):
            bases = (b for b in verified.grounds.bases if b.document_id != document_id)
            grounds = replace(verified.grounds, bases=tuple(bases))
            await self._engine.verified.save(replace(verified, grounds=grounds))

    async def withdraw_answer(self, case: Case) -> None:
        if verified := await self._engine.verified.written_for(case.id):
            reason = "its flag was reviewed again"
            await self._engine.manager.withdraw([verified.document.id], self._actor.id, reason)

    async def supersede(self, case: Case) -> None:
        """If the flagged answer was a verified one, withdraw it and the label that asked for it."""
        cited = {each.document for each in case.cited}
        for verified in await self._engine.verified.all():
            if verified.document.id in cited and self._actor.may_remove(verified.document):
                await self._engine.manager.remove([verified.document.id], self._actor)
                if earlier := await self._engine.eval_set.get(verified.grounds.subject):
                    await self._store(earlier.changed(expected=None, published=None))

    async def settle(self, case: Case) -> None:
        found = await diagnose(self._engine, case)
        await self._store(case.changed(diagnosis=found.value if found else None))

    @asynccontextmanager
    async def _working_on(self, case_id: str) -> AsyncIterator[Case]:
        async with self._engine.records.database.lock(REVIEW_LOCK):
            yield (await self.open(case_id)).case

    async def _label(self, case: Case, **labels: Any) -> None:
        await self.settle(_labelled(case, **labels).changed(labelled_by=self._actor.id))

    async def _store(self, case: Case) -> None:
        """Only what a reviewer decides: someone may have joined the flag meanwhile."""
        names = ("status", "expected", "published", "must_pass", "labelled_by", "diagnosis")
        decided = {name: getattr(case, name) for name in names}
        await self._engine.eval_set.update(
            case.id, lambda latest: latest.changed(**decided).needing(*case.needs)
        )
        await self._engine.records.state.set(APPLIED + case.id, Applied.of(case))

    async def publish(self, proposal: Proposal, wording: Wording) -> None:
        await corrections.publish(self._engine, proposal, wording, self._actor, self._author)

    async def _passage(self, key: ChunkKey) -> Passage:
        for document in await self._engine.verified.in_force([key.document_id]):
            is_open = self._actor.may_read(document.scope) and document.type != VERIFIED
            if is_open and document.version == key.version:
                for chunk in await self._engine.index.chunks_of(document):
                    if chunk.position == key.position:
                        return Passage(document, chunk)
        raise BotError("That passage has changed or isn't available to you. Search again.")

    async def _rest_answer_on(self, case: Case, passage: Passage) -> None:
        """An answer that was written first gains the passage, unless that would hide it."""
        verified = await self._engine.verified.written_for(case.id)
        source = {passage.document.scope}
        if verified and corrections.allows(source, verified.document.scope):
            bases = (corrections.basis_of(passage, supports=True),)
            grounds = replace(verified.grounds, bases=bases, needs=verified.grounds.needs | source)
            await self._engine.verified.save(replace(verified, grounds=grounds))


def may_confirm(viewer: Viewer, standing: Standing) -> bool:
    actor, document = viewer.actor, standing.verified.document
    is_theirs = actor.may_review(document) or actor.may_change(document)
    return is_theirs and viewer.holds(standing.provenance.scopes)


def _labelled(case: Case, **labels: Any) -> Case:
    expected = (case.expected or Expected()).model_copy(update=labels)
    return case.changed(status="reviewed", expected=expected)


def _published(case: Case, wording: Wording) -> Case:
    published = Published(question=wording.question, scope=wording.scope)
    case = case.changed(published=published)
    return case if wording.scope in BROAD_SCOPES else case.needing(wording.scope)
