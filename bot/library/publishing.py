"""Making new versions live: index beside the old, switch the records, then drop the old."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.access import DocumentVersion
from bot.documents.content import Content
from bot.documents.document import Document
from bot.library.embedding import make_entry
from bot.library.live_index import LiveIndex
from bot.models.embedder import Embedder
from bot.settings import Settings
from bot.store.document_changes import Edition
from bot.store.documents import Stored
from bot.store.index import Entry
from bot.store.origins import Subscription
from bot.store.records import Records


@dataclass(frozen=True, slots=True)
class Ready:
    """Embedded, and not yet stored anywhere."""

    stored: Stored
    content: Content
    entry: Entry
    replaces: bool
    embedder: str


class Publisher:
    def __init__(
        self, settings: Settings, records: Records, live: LiveIndex, embedder: Embedder
    ) -> None:
        self._settings = settings
        self._records = records
        self._live = live
        self._embedder = embedder

    async def prepare(self, stored: Stored, content: Content, *, replaces: bool) -> Ready:
        """The slow part, which needs no lock."""
        embedder, known = self._embedder.name, {}
        if replaces:
            known = await (await self._live.current()).vectors_of([stored.document.id])
        entry = await make_entry(stored.document, content, known, self._embedder, self._settings)
        return Ready(replace(stored, document=entry.document), content, entry, replaces, embedder)

    async def publish(
        self,
        batch: Sequence[Ready],
        unchanged: Sequence[Stored],
        subscription: Subscription | None,
        *,
        refreshing: bool,
    ) -> dict[str, Document]:
        """The published documents by source. One that was removed meanwhile stays removed."""
        records = self._records
        async with self._live.writing():
            if subscription and await records.origins.get(subscription.id) is None:
                if refreshing:
                    return {}
                await records.origins.save(subscription)
            await records.changes.confirm(unchanged)
            batch = await self._with_current_readers(batch)
            if not batch:
                return {}
            index = await self._live.current()
            batch = [await self._for_live_index(ready) for ready in batch]
            documents = await records.changes.reserve([ready.stored.document for ready in batch])
            pairs = list(zip(batch, documents, strict=True))
            await index.put([replace(ready.entry, document=new) for ready, new in pairs])
            editions = [Edition(replace(r.stored, document=new), r.content) for r, new in pairs]
            await records.changes.publish(editions, "footnote" if refreshing else None)
            await index.keep_only(
                [DocumentVersion(new.id, new.version) for new in documents if new.version > 1]
            )
            await index.tidy()
        return {document.source: document for document in documents}

    async def relabel(self, labelled: Document) -> None:
        async with self._live.writing():
            for current in await self._records.documents.by_ids([labelled.id]):
                changed = replace(
                    current,
                    tags=labelled.tags,
                    expires=labelled.expires,
                    official=labelled.official,
                )
                await self._records.changes.amend([changed], current.owner, "labelled", "")
                await (await self._live.stored()).relabel(changed)

    async def withdraw(self, document: Document) -> None:
        async with self._live.writing():
            await self._records.changes.remove([document.id], "footnote", "its source is gone")
            await (await self._live.stored()).remove([document.id])

    async def _for_live_index(self, ready: Ready) -> Ready:
        """A reindex may have changed the embedder since this was prepared."""
        if ready.embedder == self._embedder.name:
            return ready
        return await self.prepare(ready.stored, ready.content, replaces=ready.replaces)

    async def _with_current_readers(self, batch: Sequence[Ready]) -> list[Ready]:
        """Embedding takes long enough for someone to re-scope or remove what is being replaced."""
        replaced = [ready.stored.document.id for ready in batch if ready.replaces]
        current = {each.id: each for each in await self._records.documents.by_ids(replaced)}
        kept = []
        for ready in batch:
            document = ready.stored.document
            if now := current.get(document.id):
                document = replace(document, scope=now.scope, owner=now.owner)
            if now or not ready.replaces:
                kept.append(replace(ready, stored=replace(ready.stored, document=document)))
        return kept
