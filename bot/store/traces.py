"""The record of each answer: how it was made, for whom, and where it was posted."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import ColumnElement, delete, insert, select

from bot.answering.answer import Trace
from bot.store import schema
from bot.store.codec import decode, encode
from bot.store.database import Database, in_batches

_table = schema.traces
_links = schema.trace_documents


class Traces:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def save(self, trace: Trace) -> None:
        """Store a trace, in place of any with the same id."""
        trace_id = trace.answer.id
        row = {
            "created_at": trace.created_at.timestamp(),
            "asker": trace.asker,
            "private": trace.private,
            "declined": trace.answer.abstained,
            "conversation": trace.place.conversation,
            "thread": trace.place.thread,
            "posted_in": trace.posted_in,
            "posted_as": trace.posted_as,
            "trace": encode(trace),
        }
        upsert = self._database.insert(_table).values(id=trace_id, **row)
        drawn_on = {version.document_id for version in trace.answer.provenance.versions}
        async with self._database.transaction() as connection:
            await connection.execute(upsert.on_conflict_do_update(index_elements=["id"], set_=row))
            await connection.execute(delete(_links).where(_links.c.trace_id == trace_id))
            if drawn_on:
                links = [{"trace_id": trace_id, "document_id": each} for each in drawn_on]
                await connection.execute(insert(_links), links)

    async def get(self, trace_id: str) -> Trace | None:
        return next(iter(await self._where(_table.c.id == trace_id)), None)

    async def posted_as(self, conversation: str, message: str) -> Trace | None:
        found = await self._where(_posted(conversation, message))
        return next(iter(found), None)

    async def in_thread(self, conversation: str, thread: str) -> list[Trace]:
        """The thread's answers, oldest first, with the one whose copy starts it, if any."""
        asked_here = (_table.c.conversation == conversation) & (_table.c.thread == thread)
        return await self._where(asked_here | _posted(conversation, thread))

    async def drawing_on(self, document_ids: Collection[str]) -> list[str]:
        """The ids of the traces that drew on any of these documents, through history too."""
        found: set[str] = set()
        for batch in in_batches(document_ids):
            query = select(_links.c.trace_id).where(_links.c.document_id.in_(batch))
            found.update(await self._database.scalars(query))
        return sorted(found)

    async def since(self, moment: datetime) -> list[Trace]:
        return await self._where(_table.c.created_at >= moment.timestamp())

    async def _where(self, condition: ColumnElement[bool]) -> list[Trace]:
        query = select(_table.c.trace).where(condition).order_by(_table.c.created_at)
        return [decode(Trace, data) for data in await self._database.scalars(query)]


def _posted(conversation: str, message: str) -> ColumnElement[bool]:
    return (_table.c.posted_in == conversation) & (_table.c.posted_as == message)
