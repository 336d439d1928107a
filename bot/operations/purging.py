"""Erasing removed documents from the disk, and from all that was derived from them."""

import asyncio
import logging
from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import func, select

from bot.engine import Engine
from bot.evaluation.saved_runs import erase_runs
from bot.library.live_index import LiveIndex
from bot.review.staleness import note_stale_answers
from bot.store import schema
from bot.store.records import Records

log = logging.getLogger(__name__)

# A search that began on the version before needs its files for this long at most.
_READERS_MARGIN = timedelta(seconds=3)
_UPDATES_PURGED = "updates purged"


async def purge(engine: Engine) -> int:
    """Erase what was removed or replaced, and say how many documents had been removed.

    A document awaits erasure until the last step, so a purge that is cut short is done again.
    """
    records = engine.records
    await _withdraw_derived_answers(engine)
    # Afterwards no trace says what it cited.
    await note_stale_answers(engine)
    removed = await records.changes.awaiting_erasure()
    # An answer that was being written during the last purge has saved its trace since.
    if quoted := {*removed, *await records.traces.removed_documents()}:
        await _erase_quotes(engine, quoted)
    updates = await _updates(records)
    is_stale = bool(removed) or updates != (await records.state.get(_UPDATES_PURGED, int) or 0)
    if is_stale:
        await engine.answer_cache.clear()
        await engine.index.restore()
    # A reindex or a backup that is under way holds a copy.
    async with engine.rebuilder.alone():
        if is_stale:
            await _erase_from_index(engine.index, removed)
        await records.database.scrub()
    await records.state.set(_UPDATES_PURGED, updates)
    await records.changes.erased(removed)
    return len(removed)


async def _withdraw_derived_answers(engine: Engine) -> None:
    """A verified answer may repeat its evidence, so it goes too unless it was confirmed."""
    removed = set(await engine.records.changes.awaiting_erasure())
    derived = [
        each.document.id
        for each in await engine.verified.all()
        if any(basis.supports and basis.document_id in removed for basis in each.grounds.bases)
    ]
    if derived:
        await engine.manager.withdraw(derived, "footnote", "its evidence was erased")
    await engine.verified.forget([*removed, *derived])


async def _erase_quotes(engine: Engine, document_ids: Collection[str]) -> None:
    # Traces go first: until then, a flag could copy one into a new case.
    await engine.records.traces.erase_quotes(document_ids)
    await engine.eval_set.redact(document_ids)
    await erase_runs(engine.settings.data, document_ids)
    if problems := (await engine.eval_set.load()).problems:
        log.warning(
            "%d of the eval set's files can't be read, so nothing was erased from them. "
            "`footnote flags` names them.",
            len(problems),
        )


async def _erase_from_index(live: LiveIndex, removed: Collection[str]) -> None:
    async with live.writing():
        index = await live.stored()
        await index.remove(removed)
        await index.purge(_READERS_MARGIN)
    await asyncio.sleep(_READERS_MARGIN.total_seconds())
    async with live.writing():
        await index.drop_old_versions(_READERS_MARGIN)


async def _updates(records: Records) -> int:
    """A number that changes whenever a document's text is replaced."""
    query = select(func.sum(schema.documents.c.last_version - 1))
    return (await records.database.scalars(query))[0] or 0
