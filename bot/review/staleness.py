"""Which recent answers relied on a passage that has since changed."""

from datetime import UTC, datetime, timedelta
from enum import StrEnum

from bot.answering.answer import Answer
from bot.documents.document import Document
from bot.engine import Engine

_RECENT = timedelta(days=7)
_SEEN = "changes seen"
STALE = "stale:"
"""With a trace's id, the key of a `Staleness` that its reply doesn't mention yet."""


class Staleness(StrEnum):
    CHANGED = "changed"
    REMOVED = "removed"


async def note_stale_answers(engine: Engine) -> None:
    """Record each answer that the changes since the last call have outdated."""
    records = engine.records
    seen = await records.state.get(_SEEN, int) or 0
    changed, last = await records.audit.changed_after(seen)
    sources, since = _Sources(engine), datetime.now(UTC) - _RECENT
    async for trace in records.traces.posted_citing(changed, since):
        if how := await sources.staleness_of(trace.answer):
            await records.state.set(STALE + trace.answer.id, how)
    if last != seen:
        await records.state.set(_SEEN, last)


class _Sources:
    """The cited documents as they are now, each read once however many answers cite it."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._documents: dict[str, Document | Staleness] = {}
        self._texts: dict[str, str] = {}

    async def staleness_of(self, answer: Answer) -> Staleness | None:
        """A change elsewhere in a cited document doesn't count."""
        current = [await self._document(each.document.id) for each in answer.cited]
        if Staleness.REMOVED in current:
            return Staleness.REMOVED
        supports = {support.n: support.sentences for support in answer.draft.supports}
        for n, passage, now in zip(answer.draft.citations, answer.cited, current, strict=True):
            if isinstance(now, Staleness):
                return now
            if now.version != passage.document.version:
                text = await self._text(now)
                relied_on = supports.get(n) or passage.text.splitlines()
                if not all(_evened(each) in text for each in relied_on):
                    return Staleness.CHANGED
        return None

    async def _document(self, document_id: str) -> Document | Staleness:
        if document_id not in self._documents:
            exists = await self._engine.records.documents.by_ids([document_id])
            in_force = await self._engine.verified.in_force([document_id])
            gone = Staleness.CHANGED if exists else Staleness.REMOVED
            self._documents[document_id] = in_force[0] if in_force else gone
        return self._documents[document_id]

    async def _text(self, document: Document) -> str:
        if document.id not in self._texts:
            chunks = await self._engine.index.chunks_of(document)
            self._texts[document.id] = _evened(" ".join(chunk.text for chunk in chunks))
        return self._texts[document.id]


def _evened(text: str) -> str:
    return " ".join(text.split())
