"""The audit trail: who did what to which document. It holds a document's source, never its text."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, or_, select, update

from bot.store import schema
from bot.store.database import Database, in_batches

_table = schema.audit


@dataclass(frozen=True, slots=True)
class AuditEntry:
    at: datetime
    actor: str
    action: str
    document_id: str
    source: str
    detail: str


class Change(NamedTuple):
    actor: str
    action: str
    document_id: str
    source: str
    detail: str


def record(connection: Connection, changes: Sequence[Change]) -> None:
    """In the transaction that makes the changes, so that neither is stored without the other."""
    if changes:
        now = time.time()
        connection.execute(insert(_table), [{"at": now, **each._asdict()} for each in changes])


class Audit:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def note(self, actor: str, action: str, detail: str = "") -> None:
        """Something that was done to no document in particular."""
        change = Change(actor, action, "", "", detail)
        await self._database.commit(lambda connection: record(connection, [change]))

    async def latest(
        self, limit: int, *, names: Collection[str], actor: str | None, since: datetime | None
    ) -> list[AuditEntry]:
        """Oldest first. Any `names` are ids, sources or files' names of the documents wanted."""
        query = select(_table).order_by(_table.c.id.desc()).limit(limit)
        if names:
            named = or_(
                _table.c.document_id.in_(names),
                _table.c.source.in_(names),
                *(_table.c.source.endswith(f"/{name}", autoescape=True) for name in names),
            )
            query = query.where(_table.c.document_id.in_(select(_table.c.document_id).where(named)))
        if actor is not None:
            query = query.where(_table.c.actor == actor)
        if since is not None:
            query = query.where(_table.c.at >= since.timestamp())
        fields = [name for name in AuditEntry.__dataclass_fields__ if name != "at"]
        return [
            AuditEntry(datetime.fromtimestamp(row["at"], UTC), *(row[name] for name in fields))
            for row in reversed(await self._database.rows(query))
        ]

    async def changed_after(self, entry: int) -> tuple[set[str], int]:
        """The ids of the documents in the entries after this one, and the last entry's number."""
        query = select(_table.c.document_id, func.max(_table.c.id).label("last"))
        query = query.where(_table.c.id > entry).group_by(_table.c.document_id)
        rows = await self._database.rows(query)
        return {row["document_id"] for row in rows}, max((r["last"] for r in rows), default=entry)

    async def last_in_scope(self, scope: str) -> list[str]:
        """The ids of the documents whose last known scope this is, removed ones too."""
        placed = _table.c.action.in_(("added", "re-scoped"))
        ever = select(_table.c.document_id).where(placed, _table.c.detail.endswith(scope))
        query = select(_table).where(placed, _table.c.document_id.in_(ever)).order_by(_table.c.id)
        last = {row["document_id"]: row["detail"] for row in await self._database.rows(query)}
        return [document_id for document_id, detail in last.items() if detail.endswith(scope)]

    async def unname(self, document_ids: Collection[str]) -> None:
        for batch in in_batches(document_ids):
            theirs = _table.c.document_id.in_(batch)
            await self._database.write(update(_table).where(theirs).values(source=""))

    async def expire(self, before: datetime) -> None:
        await self._database.write(delete(_table).where(_table.c.at < before.timestamp()))
