"""Deriving the index from the records: mending the live one, or building the next."""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import asynccontextmanager, closing, suppress
from typing import Protocol

import numpy as np

from bot.access import DocumentVersion
from bot.documents.document import Document
from bot.errors import BotError
from bot.library.embedding import make_entry
from bot.library.layout import LAYOUT_KEY, SPARE_PREFIX, Layout
from bot.library.live_index import LiveIndex, OnProgress
from bot.models.embedder import Embedder
from bot.models.network import Floats
from bot.settings import Settings
from bot.store.index import Entry, Index
from bot.store.records import Records

__all__ = ["OnProgress", "Rebuilder", "in_chunk_batches"]

_BATCH_CHUNKS = 1_024


class KnownVectors(Protocol):
    """Vectors that today's embedder has already made: the old index's, or a backup's."""

    async def vectors_of(self, document_ids: Collection[str]) -> Mapping[str, Floats]: ...


class Rebuilder:
    def __init__(
        self, settings: Settings, records: Records, live: LiveIndex, embedder: Embedder
    ) -> None:
        self._settings = settings
        self._records = records
        self._live = live
        self._embedder = embedder
        live.rebuild = self._replace_damaged

    async def mend(self) -> None:
        """Clear up after writes that were cut short, and unlink files that nobody reads now."""
        await self._live.restore()
        async with self._live.writing():
            index = await self._live.current()
            await self._records.changes.discard_pending()
            if counts := await self._fill(index, None, None):
                await self._records.changes.recount(counts)
            await index.drop_old_versions()

    async def reindex(
        self, on_progress: OnProgress | None = None, known: KnownVectors | None = None
    ) -> Layout:
        """Build an index with today's embedder and chunking beside the live one, then switch."""
        async with self.alone():
            return await self._build(on_progress, known)

    @asynccontextmanager
    async def alone(self) -> AsyncIterator[None]:
        """While this lasts, the live index is the only one and nobody builds another."""
        async with self._records.database.lock("reindex"):
            await self._drop_spares()
            yield

    async def _replace_damaged(self, on_progress: OnProgress | None) -> None:
        async with self.alone():
            if not await self._live.is_whole():
                if layout := await self._live.layout():
                    self._live.agree_with(layout)
                await self._build(on_progress, None)

    async def _build(self, on_progress: OnProgress | None, known: KnownVectors | None) -> Layout:
        old, new = await self._live.layout(), await self._live.new_layout()
        await self._records.state.set(SPARE_PREFIX + new.table, new)
        if known is None and old and old.embedder == new.embedder:
            with suppress(BotError):
                known = await self._live.stored() if old.dimensions == new.dimensions else None
        try:
            with closing(await self._live.open(new)) as index:
                await self._fill(index, known, on_progress, trust_counts=False)
                async with self._records.database.lock("writer"):
                    # Only what changed during the long pass is left.
                    await self._fill(index, known, None, trust_counts=False)
                    await self._switch(index, new)
        finally:
            # After a failure too: half an index may be what has filled the disk.
            with suppress(BotError):
                await self._drop_spares()
        return new

    async def _switch(self, index: Index, new: Layout) -> None:
        held, old = await index.versions(), await self._live.layout()
        counts = {d.id: held.get(_version(d), 0) for d in await self._records.documents.all()}
        retired = [(SPARE_PREFIX + old.table, old)] if old else []
        await self._records.changes.recount(counts, (LAYOUT_KEY, new), *retired)

    async def _fill(
        self,
        index: Index,
        known: KnownVectors | None,
        on_progress: OnProgress | None,
        *,
        trust_counts: bool = True,
    ) -> dict[str, int]:
        """Index what is missing and drop what is stale. Gives the new chunk counts by id."""
        documents = {_version(each): each for each in await self._records.documents.all()}
        held = await index.versions()
        ids = {version.document_id for version in documents}
        stale = {version.document_id for version in held.keys() - documents.keys()}
        partial = {
            version.document_id
            for version, document in documents.items()
            if trust_counts and held.get(version, document.chunks) != document.chunks
        }
        await index.remove((stale - ids) | partial)
        await index.keep_only([each for each in documents if each.document_id in stale])
        missing = [d for v, d in documents.items() if v not in held or d.id in partial]
        counts = await self._put(index, missing, known, on_progress)
        for document in await index.mislabelled(list(documents.values())):
            await index.relabel(document)
        await index.tidy()
        return counts

    async def _put(
        self,
        index: Index,
        documents: Sequence[Document],
        known: KnownVectors | None,
        on_progress: OnProgress | None,
    ) -> dict[str, int]:
        counts: dict[str, int] = {}
        for batch in in_chunk_batches(documents):
            vectors = await _intact_vectors(known, batch)
            entries: list[Entry] = []
            for document in batch:
                if content := await self._records.documents.content(document.id):
                    entries.append(
                        await make_entry(document, content, vectors, self._embedder, self._settings)
                    )
                    counts[document.id] = len(entries[-1].chunks)
                if on_progress:
                    on_progress(len(counts), len(documents))
            await index.put(entries)
        return counts

    async def _drop_spares(self) -> None:
        """Drop retired tables, and those that an interrupted build left."""
        live = await self._live.layout()
        for table, layout in (await self._records.state.under(SPARE_PREFIX, Layout)).items():
            if live is None or table != live.table:
                await self._live.drop(layout)
            await self._records.state.delete(SPARE_PREFIX + table)


def in_chunk_batches(documents: Sequence[Document]) -> list[list[Document]]:
    """Few enough commits to be quick, and few enough vectors at once to fit in memory."""
    batches: list[list[Document]] = []
    room = 0
    for document in documents:
        if room <= 0:
            batches.append([])
            room = _BATCH_CHUNKS
        batches[-1].append(document)
        room -= document.chunks
    return batches


async def _intact_vectors(known: KnownVectors | None, batch: list[Document]) -> dict[str, Floats]:
    """What can't be read, or is no longer a unit vector, is embedded again."""
    try:
        vectors = await known.vectors_of([each.id for each in batch]) if known else {}
    except BotError:
        return {}
    with np.errstate(all="ignore"):
        return {text: row for text, row in vectors.items() if abs(np.linalg.norm(row) - 1) < 1e-3}


def _version(document: Document) -> DocumentVersion:
    return DocumentVersion(document.id, document.version)
