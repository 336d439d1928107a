"""Reading the documents' records, which decide what exists and who may read it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, RowMapping, Select, func, literal, select

from bot.access import Audience, Provenance, Scope
from bot.documents.content import Content
from bot.documents.document import Document
from bot.store import schema
from bot.store.codec import decode
from bot.store.database import Database, in_batches
from bot.store.state import State

CORPUS_COUNTER = "corpus"

_table = schema.documents


@dataclass(frozen=True, slots=True)
class Stored:
    """A document, with what tells whether its source has changed."""

    document: Document
    origin_id: str | None
    validator: str | None
    digest: str | None


@dataclass(frozen=True, slots=True)
class Totals:
    documents: int
    chunks: int
    updated_at: datetime | None


class Documents:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def readable(self, ids: Collection[str], audience: Audience) -> dict[str, Document]:
        """The current versions of those documents that are in force and open to the audience."""
        today = datetime.now(UTC).date().isoformat()
        return {
            document.id: document
            for document in await self.by_ids(ids)
            if document.scope in audience.scopes and (document.expires or today) >= today
        }

    async def usable(self, provenance: Provenance, audience: Audience) -> bool:
        """Whether all that some text drew on is still current and open to the audience."""
        if not audience.may_read(provenance):
            return False
        ids = {version.document_id for version in provenance.versions}
        current = await self.readable(ids, audience)
        return all(
            each.document_id in current and current[each.document_id].version == each.version
            for each in provenance.versions
        )

    async def any_closed_to(self, ids: Collection[str], audience: Audience) -> bool:
        """Whether one was removed or has other readers by now. Unknown ids don't count."""
        erasing = await self._database.scalars(select(schema.erasures.c.document_id))
        moved = any(each.scope not in audience.scopes for each in await self.by_ids(ids))
        return moved or not set(erasing).isdisjoint(ids)

    async def by_ids(self, ids: Collection[str]) -> list[Document]:
        found: list[Document] = []
        for batch in in_batches(ids):
            found += await self._documents(_live(_table.c.id.in_(batch)))
        return found

    async def all(self) -> list[Document]:
        """Every document, whatever its scope: for the operator."""
        return await self._documents(_live().order_by(_table.c.source, _table.c.id))

    async def page(
        self, audience: Audience, offset: int, limit: int, *owners: str
    ) -> list[Document]:
        """The audience's documents, or those of some owners, the most recently updated first."""
        query = _live(*_visible(audience, owners))
        query = query.order_by(_table.c.updated_at.desc(), _table.c.id)
        return await self._documents(query.offset(offset).limit(limit))

    async def totals(self, audience: Audience, *owners: str) -> Totals:
        query = select(
            func.count().label("documents"),
            func.sum(_table.c.chunks).label("chunks"),
            func.max(_table.c.updated_at).label("updated_at"),
        ).where(_table.c.version > 0, *_visible(audience, owners))
        (row,) = await self._database.rows(query)
        updated_at = row["updated_at"] and datetime.fromtimestamp(row["updated_at"], UTC)
        return Totals(row["documents"], row["chunks"] or 0, updated_at)

    async def scopes_in_use(self) -> frozenset[Scope]:
        return frozenset(await self._database.scalars(select(_table.c.scope).distinct()))

    async def named(self, name: str) -> list[Document]:
        """Documents whose id, source or title is `name`, or whose source ends in that file."""
        lowered = func.lower(literal(name, schema.Text))
        return await self._documents(
            _live(
                (_table.c.id == name)
                | (_table.c.source == name)
                | (func.lower(_table.c.title) == lowered)
                | _table.c.source.endswith(f"/{name}", autoescape=True)
            ).order_by(_table.c.source, _table.c.id)
        )

    async def titled_with(self, words: str) -> list[Document]:
        has_words = _table.c.title.icontains(words, autoescape=True)
        return await self._documents(_live(has_words).order_by(_table.c.title, _table.c.id))

    async def in_scope(self, scope: Scope) -> list[Document]:
        return await self._documents(_live(_table.c.scope == scope))

    async def owned_by(self, owner: str) -> list[Document]:
        return await self._documents(_live(_table.c.owner == owner))

    async def keyed(self, owner: str, scope: Scope, source: str) -> Stored | None:
        query = _live(_table.c.owner == owner, _table.c.scope == scope, _table.c.source == source)
        return next(iter(await self._stored(query)), None)

    async def validated_by(self, owner: str, scope: Scope, validator: str) -> list[Document]:
        """Those that were last read from one state of one file."""
        key = (_table.c.owner == owner, _table.c.scope == scope, _table.c.validator == validator)
        return await self._documents(_live(*key))

    async def from_origin(self, origin_id: str) -> list[Stored]:
        return await self._stored(_live(_table.c.origin_id == origin_id))

    async def content(self, document_id: str) -> Content | None:
        table = schema.contents
        query = select(table.c.content).where(table.c.document_id == document_id)
        found = await self._database.scalars(query)
        return decode(Content, found[0]) if found else None

    async def corpus_version(self) -> int:
        """A number that grows with every change that could alter an answer."""
        (version,) = await State(self._database).counts(CORPUS_COUNTER)
        return version

    async def _documents(self, query: Select[Any]) -> list[Document]:
        return [_document(row) for row in await self._database.rows(query)]

    async def _stored(self, query: Select[Any]) -> list[Stored]:
        return [
            Stored(_document(row), row["origin_id"], row["validator"], row["digest"])
            for row in await self._database.rows(query)
        ]


def _live(*conditions: ColumnElement[bool]) -> Select[Any]:
    return select(_table).where(_table.c.version > 0, *conditions)


def _visible(audience: Audience, owners: Collection[str]) -> list[ColumnElement[bool]]:
    owned = [_table.c.owner.in_(owners)] if owners else []
    return [_table.c.scope.in_(sorted(audience.scopes)), *owned]


def _document(row: RowMapping) -> Document:
    fields = {name: row[name] for name in Document.__dataclass_fields__}
    fields["tags"] = tuple(row["tags"])
    fields["updated_at"] = datetime.fromtimestamp(row["updated_at"], UTC)
    return Document(**fields)
