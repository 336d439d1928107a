"""Changing the documents' records. Callers hold the index's writer lock."""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from sqlalchemy import delete, insert, select, update

from bot.documents.content import Content
from bot.documents.document import Document
from bot.store import audit, schema
from bot.store.codec import encode
from bot.store.database import Database, in_batches
from bot.store.documents import CORPUS_COUNTER, Stored
from bot.store.state import State

_table = schema.documents


@dataclass(frozen=True, slots=True)
class Edition:
    """A document's new version."""

    stored: Stored
    content: Content


class DocumentChanges:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._state = State(database)

    async def reserve(self, documents: Sequence[Document]) -> list[Document]:
        """Give each a pending version, under the id that its key already has, if any.

        A number is never used twice, so rows that a crash left in the index can't become live.
        """
        reserved = []
        async with self._database.transaction() as connection:
            for document in documents:
                row = _columns(document) | {"version": 0, "last_version": 1}
                statement = (
                    self._database.insert(_table)
                    .values(row)
                    .on_conflict_do_update(
                        index_elements=["owner", "scope", "source"],
                        set_={"last_version": _table.c.last_version + 1},
                    )
                )
                result = await connection.execute(
                    statement.returning(_table.c.id, _table.c.last_version)
                )
                document_id, version = result.one()
                reserved.append(replace(document, id=document_id, version=version))
        return reserved

    async def publish(self, editions: Sequence[Edition], by: str | None = None) -> None:
        """Make reserved versions the current ones, all at once. `by` is who, if not the owners."""
        contents = schema.contents
        async with self._database.transaction() as connection:
            for edition in editions:
                stored, document = edition.stored, edition.stored.document
                row = _columns(document) | _freshness(stored)
                await connection.execute(
                    update(_table).where(_table.c.id == document.id).values(row)
                )
                await connection.execute(
                    delete(contents).where(contents.c.document_id == document.id)
                )
                await connection.execute(
                    insert(contents).values(
                        document_id=document.id, content=encode(edition.content)
                    )
                )
                detail = f"version {document.version}, {document.scope}"
                actor = by or document.owner
                await audit.record(connection, actor, "added", document.id, document.source, detail)
            await connection.execute(self._state.incrementing(CORPUS_COUNTER))

    async def confirm(self, unchanged: Sequence[Stored]) -> None:
        """Note where documents whose text is the same were last read from."""
        async with self._database.transaction() as connection:
            for stored in unchanged:
                same = _table.c.id == stored.document.id
                await connection.execute(update(_table).where(same).values(_freshness(stored)))

    async def amend(
        self, changed: Sequence[Document], actor: str, action: str, detail: str
    ) -> None:
        """Store what differs in documents whose text is the same, such as their scope."""
        async with self._database.transaction() as connection:
            for document in changed:
                same = _table.c.id == document.id
                await connection.execute(update(_table).where(same).values(_columns(document)))
                await audit.record(connection, actor, action, document.id, document.source, detail)
            await connection.execute(self._state.incrementing(CORPUS_COUNTER))

    async def remove(self, ids: Collection[str], actor: str, reason: str) -> None:
        contents = schema.contents
        async with self._database.transaction() as connection:
            for batch in in_batches(ids):
                await connection.execute(delete(contents).where(contents.c.document_id.in_(batch)))
                removed = await connection.execute(
                    delete(_table)
                    .where(_table.c.id.in_(batch))
                    .returning(_table.c.id, _table.c.source)
                )
                for document_id, source in removed.all():
                    erasure = {"document_id": document_id, "removed_at": time.time()}
                    await connection.execute(insert(schema.erasures).values(erasure))
                    await audit.record(connection, actor, "removed", document_id, source, reason)
            await connection.execute(self._state.incrementing(CORPUS_COUNTER))

    async def discard_pending(self) -> None:
        """Forget documents whose first version a crash left unindexed."""
        await self._database.write(delete(_table).where(_table.c.version == 0))

    async def recount(self, chunks: Mapping[str, int], *state: tuple[str, object]) -> None:
        """Store the chunk counts of a rebuilt index, and the state that switches to it."""
        async with self._database.transaction() as connection:
            for document_id, count in chunks.items():
                same = _table.c.id == document_id
                await connection.execute(update(_table).where(same).values(chunks=count))
            for key, value in state:
                await connection.execute(self._state.setting(key, value))
            await connection.execute(self._state.incrementing(CORPUS_COUNTER))

    async def awaiting_erasure(self) -> list[str]:
        return await self._database.scalars(select(schema.erasures.c.document_id))

    async def erased(self, ids: Collection[str]) -> None:
        table = schema.erasures
        for batch in in_batches(ids):
            await self._database.write(delete(table).where(table.c.document_id.in_(batch)))


def _columns(document: Document) -> dict[str, Any]:
    return asdict(document) | {"updated_at": document.updated_at.timestamp()}


def _freshness(stored: Stored) -> dict[str, Any]:
    return {"origin_id": stored.origin_id, "validator": stored.validator, "digest": stored.digest}
