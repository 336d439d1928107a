"""The records of where documents came from, so that they can be kept current."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, delete, exists, select

from bot.access import Scope
from bot.documents.sources.source import Origin
from bot.store import schema
from bot.store.codec import decode, encode
from bot.store.database import Database

THREAD = "slack_thread"

_table = schema.origins


@dataclass(frozen=True, slots=True)
class Labels:
    """What the person who adds a source says of its documents. None leaves a label as it is."""

    tags: tuple[str, ...] | None = None
    expires: str | None = None
    official: bool | None = None


@dataclass(frozen=True, slots=True)
class Subscription:
    """One owner's addition of an origin. Documents that appear there get its scope and labels."""

    id: str
    owner: str
    scope: Scope
    origin: Origin
    labels: Labels
    excluded: frozenset[str] = frozenset()
    """Sources that a person removed, which a refresh must not bring back. Only their digests:
    a name can be as telling as the text."""

    def excludes(self, source: str) -> bool:
        return _digest(source) in self.excluded

    def without(self, sources: Iterable[str]) -> "Subscription":
        return replace(self, excluded=self.excluded | set(map(_digest, sources)))


class Origins:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def all(self) -> list[Subscription]:
        return await self._where()

    async def at(self, kind: str, location: str) -> list[Subscription]:
        return await self._where(_table.c.kind == kind, _table.c.location == location)

    async def within(self, kind: str, prefix: str) -> list[Subscription]:
        inside = _table.c.location.startswith(prefix, autoescape=True)
        return await self._where(_table.c.kind == kind, inside)

    async def after(self, cursor: str, kinds: Collection[str], limit: int) -> list[Subscription]:
        """The next few of these kinds, in the order of their ids."""
        return await self._where(_table.c.id > cursor, _table.c.kind.in_(kinds), limit=limit)

    async def get(self, subscription_id: str) -> Subscription | None:
        return next(iter(await self._where(_table.c.id == subscription_id)), None)

    async def of_document(self, document_id: str) -> Subscription | None:
        documents = schema.documents
        origin_id = select(documents.c.origin_id).where(documents.c.id == document_id)
        return next(iter(await self._where(_table.c.id.in_(origin_id))), None)

    async def save(self, subscription: Subscription) -> None:
        row: dict[str, Any] = {
            "owner": subscription.owner,
            "scope": subscription.scope,
            "kind": subscription.origin.kind,
            "location": subscription.origin.location,
            "page_limit": subscription.origin.page_limit,
            "labels": encode(subscription.labels),
            "excluded": sorted(subscription.excluded),
        }
        insert = self._database.insert(_table).values(id=subscription.id, **row)
        await self._database.write(insert.on_conflict_do_update(index_elements=["id"], set_=row))

    async def drop_unused(self) -> None:
        """A removed thread's row stays, or its next reply would have it learnt again."""
        used = exists().where(schema.documents.c.origin_id == _table.c.id)
        await self._database.write(delete(_table).where(~used, _table.c.kind != THREAD))

    async def drop(self, subscription: Subscription) -> None:
        await self._database.write(delete(_table).where(_table.c.id == subscription.id))

    async def _where(
        self, *conditions: ColumnElement[bool], limit: int | None = None
    ) -> list[Subscription]:
        query = select(_table).where(*conditions).order_by(_table.c.id).limit(limit)
        rows = await self._database.rows(query)
        return [
            Subscription(
                id=row["id"],
                owner=row["owner"],
                scope=row["scope"],
                origin=Origin(row["kind"], row["location"], row["page_limit"]),
                labels=decode(Labels, row["labels"]),
                excluded=frozenset(row["excluded"]),
            )
            for row in rows
        ]


def _digest(source: str) -> str:
    return hashlib.sha256(source.encode(errors="replace")).hexdigest()[:16]
