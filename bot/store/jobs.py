"""Accepted work. A job is a row before anyone is told that it was accepted."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, case, delete, func, select, update

from bot.ids import new_id
from bot.store import schema
from bot.store.database import Database

_table = schema.jobs
_OPEN, _DONE, _SET_ASIDE = "open", "done", "set aside"
# A lease that ran out while someone held it is one more death.
_DEATHS = _table.c.deaths + case((_table.c.holder.is_(None), 0), else_=1)
_IS_SUSPECT = _DEATHS >= 2


@dataclass(frozen=True, slots=True)
class JobRow:
    id: str
    kind: str
    sender: str
    request: Any
    progress: Mapping[str, Any]
    deaths: int
    """How many times a worker vanished while it held this job."""
    holder: str
    accepted_at: float


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def accept(self, key: str, kind: str, sender: str, request: Any) -> str | None:
        """The new job's id, or None if there already is one with this key."""
        job_id, now = new_id(), time.time()
        insert = self._database.insert(_table).values(
            id=job_id,
            key=key,
            kind=kind,
            sender=sender,
            request=request,
            progress={},
            state=_OPEN,
            deaths=0,
            free_at=now,
            accepted_at=now,
        )
        # Slack is waiting for its ack.
        is_new = await self._database.write(insert.on_conflict_do_nothing(), urgent=True)
        return job_id if is_new else None

    async def claim(
        self, job_id: str, kinds: Collection[str], lease_seconds: float, *, suspect: bool
    ) -> JobRow | None:
        """Take a job that nobody holds, or whose holder's lease has run out.

        A suspect, which more than one worker has died with, goes only to a caller that expects one.
        """
        now, holder = time.time(), new_id()
        statement = (
            update(_table)
            .where(_table.c.id == job_id, _table.c.state == _OPEN, _table.c.free_at <= now)
            .where(_table.c.kind.in_(list(kinds)), *([] if suspect else [~_IS_SUSPECT]))
            .values(holder=holder, free_at=now + lease_seconds, deaths=_DEATHS)
            .returning(*(_table.c[name] for name in JobRow.__dataclass_fields__))
        )
        row = await self._database.commit(lambda each: each.execute(statement).mappings().first())
        return JobRow(**row) if row else None

    async def renew(self, job: JobRow, lease_seconds: float) -> bool:
        return await self._change(job, free_at=time.time() + lease_seconds)

    async def save_progress(self, job: JobRow, progress: Mapping[str, Any]) -> bool:
        return await self._change(job, progress=dict(progress))

    async def release(self, job: JobRow, delay_seconds: float) -> None:
        await self._change(job, holder=None, free_at=time.time() + delay_seconds)

    async def finish(self, job: JobRow, *, set_aside: bool = False) -> None:
        """Keep the key, which stops duplicates, and drop what the person wrote."""
        await self._change(job, state=_SET_ASIDE if set_aside else _DONE, request={}, holder=None)

    async def progress_of(self, job_id: str) -> Mapping[str, Any]:
        query = select(_table.c.progress).where(_table.c.id == job_id)
        return next(iter(await self._database.scalars(query)), {})

    async def waiting(self, kinds: Collection[str], free_for_seconds: float) -> dict[str, bool]:
        """Open jobs that nobody has held for a while, oldest first, and which are suspects."""
        free = _table.c.free_at <= time.time() - free_for_seconds
        query = select(_table.c.id, _IS_SUSPECT.label("suspect"))
        query = query.where(_is_open(), free, _table.c.kind.in_(kinds))
        rows = await self._database.rows(query.order_by(_table.c.accepted_at).limit(1_000))
        return {row["id"]: bool(row["suspect"]) for row in rows}

    async def open_by_kind(self) -> dict[str, int]:
        query = select(_table.c.kind, func.count().label("jobs")).where(_is_open())
        rows = await self._database.rows(query.group_by(_table.c.kind))
        return {row["kind"]: row["jobs"] for row in rows}

    async def expire(self, older_than_seconds: float) -> None:
        old = _table.c.accepted_at < time.time() - older_than_seconds
        await self._database.write(delete(_table).where(~_is_open(), old))

    async def forget(self, sender: str, *, dry_run: bool) -> int:
        """Drop one person's jobs, and count them. One that is running stops at its next step."""
        theirs = _table.c.sender == sender
        if dry_run:
            return len(await self._database.scalars(select(_table.c.id).where(theirs)))
        return await self._database.write(delete(_table).where(theirs))

    async def _change(self, job: JobRow, **values: Any) -> bool:
        held = (_table.c.id == job.id) & (_table.c.holder == job.holder)
        return await self._database.write(update(_table).where(held).values(values)) == 1


def _is_open() -> ColumnElement[bool]:
    return _table.c.state == _OPEN
