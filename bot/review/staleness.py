"""Which recent answers relied on a passage that has since changed."""

from datetime import UTC, datetime, timedelta
from enum import StrEnum

from bot.answering.answer import Answer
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
    for trace_id in await records.traces.posted_from(changed, datetime.now(UTC) - _RECENT):
        trace = await records.traces.get(trace_id)
        if trace and (how := await _staleness(engine, trace.answer)):
            await records.state.set(STALE + trace_id, how)
    if last != seen:
        await records.state.set(_SEEN, last)


async def _staleness(engine: Engine, answer: Answer) -> Staleness | None:
    """A change elsewhere in a cited document doesn't count."""
    ids = {each.document.id for each in answer.cited}
    if len(await engine.records.documents.by_ids(ids)) < len(ids):
        return Staleness.REMOVED
    in_force = {each.id: each for each in await engine.verified.in_force(ids)}
    supports = {support.n: support.sentences for support in answer.draft.supports}
    for n, passage in zip(answer.draft.citations, answer.cited, strict=True):
        document = in_force.get(passage.document.id)
        if document is None:
            return Staleness.CHANGED
        if document.version != passage.document.version:
            chunks = await engine.index.chunks_of(document)
            text = _evened(" ".join(chunk.text for chunk in chunks))
            relied_on = supports.get(n) or passage.text.splitlines()
            if not all(_evened(each) in text for each in relied_on):
                return Staleness.CHANGED
    return None


def _evened(text: str) -> str:
    return " ".join(text.split())
