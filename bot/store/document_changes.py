"""Changing the documents' records. Callers hold the index's writer lock."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from bot.documents.content import Content
from bot.documents.document import Document
from bot.store import audit, schema
from bot.store.audit import Change
from bot.store.codec import encode
from bot.store.database import Database, in_batches
from bot.store.documents import CORPUS_COUNTER, Stored
from bot.store.state import State

_table = schema.documents
_contents = schema.contents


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
        statement = (
            self._database.insert(_table)
            .on_conflict_do_update(
                index_elements=["owner", "scope", "source"],
                set_={"last_version": _table.c.last_version + 1},
            )
            .returning(_table.c.id, _table.c.last_version)
        )
        rows = [_columns(each) | {"version": 0, "last_version": 1} for each in documents]
        given = await self._database.commit(
            lambda connection: [connection.execute(statement, row).one() for row in rows]
        )
        return [
            replace(document, id=document_id, version=version)
            for document, (document_id, version) in zip(documents, given, strict=True)
        ]

    async def publish(self, editions: Sequence[Edition], by: str | None = None) -> None:
        """Make reserved versions the current ones, all at once. `by` is who, if not the owners."""
        rows, contents, changes = {}, [], []
        for edition in editions:
            document = edition.stored.document
            rows[document.id] = _columns(document) | _freshness(edition.stored)
            contents.append({"document_id": document.id, "content": encode(edition.content)})
            actor, detail = by or document.owner, f"version {document.version}, {document.scope}"
            changes.append(Change(actor, "added", document.id, document.source, detail))

        def switch(connection: Connection) -> None:
            _update(connection, rows)
            connection.execute(delete(_contents).where(_contents.c.document_id.in_(rows)))
            connection.execute(insert(_contents), contents)
            audit.record(connection, changes)

        await self._change_corpus(switch)

    async def confirm(self, unchanged: Sequence[Stored]) -> None:
        """Note where documents whose text is the same were last read from."""
        if rows := {stored.document.id: _freshness(stored) for stored in unchanged}:
            await self._database.commit(lambda connection: _update(connection, rows))

    async def amend(
        self, changed: Sequence[Document], actor: str, action: str, detail: str
    ) -> None:
        """Store what differs in documents whose text is the same, such as their scope."""
        rows = {document.id: _columns(document) for document in changed}
        changes = [Change(actor, action, each.id, each.source, detail) for each in changed]

        def store(connection: Connection) -> None:
            _update(connection, rows)
            audit.record(connection, changes)

        await self._change_corpus(store)

    async def remove(self, ids: Collection[str], actor: str, reason: str) -> None:
        def take_out(connection: Connection) -> None:
            for batch in in_batches(ids):
                connection.execute(delete(_contents).where(_contents.c.document_id.in_(batch)))
                deleting = delete(_table).where(_table.c.id.in_(batch))
                removed = connection.execute(deleting.returning(_table.c.id, _table.c.source)).all()
                if removed:
                    erasure = insert(schema.erasures).values(removed_at=time.time())
                    connection.execute(erasure, [{"document_id": each.id} for each in removed])
                audit.record(
                    connection, [Change(actor, "removed", r.id, r.source, reason) for r in removed]
                )

        await self._change_corpus(take_out)

    async def discard_pending(self) -> None:
        """Forget documents whose first version a crash left unindexed."""
        await self._database.write(delete(_table).where(_table.c.version == 0))

    async def recount(self, chunks: Mapping[str, int], *state: tuple[str, object]) -> None:
        """Store the chunk counts of a rebuilt index, and the state that switches to it."""

        def store(connection: Connection) -> None:
            _update(connection, {name: {"chunks": count} for name, count in chunks.items()})
            for key, value in state:
                connection.execute(self._state.setting(key, value))

        await self._change_corpus(store)

    async def awaiting_erasure(self) -> list[str]:
        return await self._database.scalars(select(schema.erasures.c.document_id))

    async def erased(self, ids: Collection[str]) -> None:
        table = schema.erasures
        for batch in in_batches(ids):
            await self._database.write(delete(table).where(table.c.document_id.in_(batch)))

    async def _change_corpus(self, change: Callable[[Connection], None]) -> None:
        """Counting the change is what retires the answers that were cached before it."""

        def counted(connection: Connection) -> None:
            change(connection)
            connection.execute(self._state.incrementing(CORPUS_COUNTER))

        await self._database.commit(counted)


def _update(connection: Connection, rows: Mapping[str, Mapping[str, Any]]) -> None:
    """Set the same columns of each document, by its id."""
    if rows:
        statement = update(_table).where(_table.c.id == bindparam("which"))
        connection.execute(statement, [{"which": name, **row} for name, row in rows.items()])


def _columns(document: Document) -> dict[str, Any]:
    return asdict(document) | {"updated_at": document.updated_at.timestamp()}


def _freshness(stored: Stored) -> dict[str, Any]:
    return {"origin_id": stored.origin_id, "validator": stored.validator, "digest": stored.digest}
