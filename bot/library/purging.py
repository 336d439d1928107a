"""Erasing removed documents from the disk, and from all that was derived from them."""

import asyncio
from dataclasses import replace
from datetime import timedelta

from bot.answering.answer_cache import AnswerCache
from bot.evaluation.eval_set import EvalSet
from bot.library.live_index import LiveIndex
from bot.store.records import Records

# A search that began on the version before needs its files for this long at most.
_READERS_MARGIN = timedelta(seconds=3)


async def purge(records: Records, live: LiveIndex, eval_set: EvalSet, answers: AnswerCache) -> int:
    """Erase what was removed since the last purge, and say how many documents that was."""
    removed = await records.changes.awaiting_erasure()
    if not removed:
        return 0
    for trace_id in await records.traces.drawing_on(removed):
        if trace := await records.traces.get(trace_id):
            await records.traces.save(replace(trace, answer=trace.answer.erased()))
    await eval_set.redact(removed)
    await answers.clear()
    async with live.writing():
        index = await live.stored()
        await index.remove(removed)
        await index.purge(_READERS_MARGIN)
        # The second pass unlinks the files that the first replaced.
        await asyncio.sleep(_READERS_MARGIN.total_seconds())
        await index.purge(_READERS_MARGIN)
    await records.database.forget_old_pages()
    await records.changes.erased(removed)
    return len(removed)
