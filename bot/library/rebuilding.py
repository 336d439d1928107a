"""Deriving the index from the records: mending the live one, or building the next."""

from collections.abc import Callable, Sequence

from bot.access import DocumentVersion
from bot.documents.document import Document
from bot.errors import BotError
from bot.library.embedding import make_entry
from bot.library.live_index import LAYOUT_KEY, Layout, LiveIndex
from bot.models.embedder import Embedder
from bot.settings import Settings
from bot.store.index import Entry, Index
from bot.store.records import Records

OnProgress = Callable[[int, int], None]
"""Called with how many documents are done, and how many there are."""

_SPARE = "spare index:"
_BATCH_CHUNKS = 512


class Rebuilder:
    def __init__(
        self, settings: Settings, records: Records, live: LiveIndex, embedder: Embedder
    ) -> None:
        self._settings = settings
        self._records = records
        self._live = live
        self._embedder = embedder

    async def mend(self, on_progress: OnProgress | None = None) -> int:
        """Make the live index match the records, and say how many documents it lacked."""
        async with self._live.writing():
            index = await self._live.current()
            await self._records.changes.discard_pending()
            counts = await self._fill(index, None, on_progress)
            if counts:
                await self._records.changes.recount(counts)
            return len(counts)

    async def reindex(self, on_progress: OnProgress | None = None) -> Layout:
        """Build an index with today's embedder and chunking beside the live one, then switch."""
        async with self._records.database.lock("reindex"):
            await self._drop_spares()
            old, new = await self._live.layout(), await self._live.new_layout()
            await self._records.state.set(_SPARE + new.table, new)
            index = await self._live.open(new)
            reusable = await self._reusable(old)
            await self._fill(index, reusable, on_progress, trust_counts=False)
            async with self._live.writing():
                # Only what changed during the long pass is left.
                await self._fill(index, reusable, None, trust_counts=False)
                counts = {v.document_id: count for v, count in (await index.versions()).items()}
                retired = [(_SPARE + old.table, old)] if old else []
                await self._records.changes.recount(counts, (LAYOUT_KEY, new), *retired)
            await self._drop_spares()
            return new

    async def _reusable(self, old: Layout | None) -> Index | None:
        """The old index, if it can be read and its vectors still mean the same."""
        if old is None or old.embedder != self._embedder.name:
            return None
        try:
            return await self._live.open(old)
        except BotError:
            return None

    async def _fill(
        self,
        index: Index,
        reusable: Index | None,
        on_progress: OnProgress | None,
        *,
        trust_counts: bool = True,
    ) -> dict[str, int]:
        """Index what is missing and drop what is stale. Gives the new chunk counts by id."""
        documents = {_version(each): each for each in await self._records.documents.all()}
        held = await index.versions()
        ids = {version.document_id for version in documents}
        stale = {version.document_id for version in held.keys() - documents.keys()}
        damaged = {
            version.document_id
            for version, document in documents.items()
            if trust_counts and held.get(version, document.chunks) != document.chunks
        }
        await index.remove((stale - ids) | damaged)
        await index.keep_only([each for each in documents if each.document_id in stale])
        missing = [d for v, d in documents.items() if v not in held or d.id in damaged]
        counts = await self._put(index, missing, reusable, on_progress)
        for document in await index.mislabelled(list(documents.values())):
            await index.relabel(document)
        await index.tidy()
        return counts

    async def _put(
        self,
        index: Index,
        documents: Sequence[Document],
        reusable: Index | None,
        on_progress: OnProgress | None,
    ) -> dict[str, int]:
        counts: dict[str, int] = {}
        batch: list[Entry] = []
        for done, document in enumerate(documents, 1):
            if content := await self._records.documents.content(document.id):
                try:
                    known = await reusable.vectors_of([document.id]) if reusable else {}
                except BotError:
                    known, reusable = {}, None
                batch.append(
                    await make_entry(document, content, known, self._embedder, self._settings)
                )
                counts[document.id] = len(batch[-1].chunks)
            if done == len(documents) or sum(len(each.chunks) for each in batch) >= _BATCH_CHUNKS:
                await index.put(batch)
                batch = []
            if on_progress:
                on_progress(done, len(documents))
        return counts

    async def _drop_spares(self) -> None:
        """Drop retired tables, and those that an interrupted build left."""
        live = await self._live.layout()
        for table, layout in (await self._records.state.under(_SPARE, Layout)).items():
            if layout != live:
                await self._live.drop(layout)
            await self._records.state.delete(_SPARE + table)


def _version(document: Document) -> DocumentVersion:
    return DocumentVersion(document.id, document.version)
