"""The record of each answer: how it was made, for whom, and where it was posted."""

from collections.abc import AsyncIterator, Callable, Collection
from dataclasses import replace
from datetime import datetime
from functools import partial

from sqlalchemy import ColumnElement, Connection, Executable, delete, exists, func, insert, select

from bot.access import Audience
from bot.answering.answer import Question, Trace
from bot.answering.draft import Draft
from bot.retrieval.query import Query
from bot.store import schema
from bot.store.codec import decode, encode
from bot.store.database import Database, in_batches

EXPIRED = "(this question has expired)"

_table = schema.traces
_links = schema.trace_documents
# A longer transaction, or decoding more in one go, would delay acks.
_REWRITES_AT_ONCE = 50
_READS_AT_ONCE = 20


def is_expired(trace: Trace) -> bool:
    return trace.answer.question.text == EXPIRED and not trace.answer.text


class Traces:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def save(self, trace: Trace) -> None:
        """Store a trace, in place of any with the same id."""
        trace_id = trace.answer.id
        drawn_on = {version.document_id for version in trace.answer.provenance.versions}
        cited = {passage.document.id for passage in trace.answer.cited}
        links = [
            {"trace_id": trace_id, "document_id": each, "cited": each in cited} for each in drawn_on
        ]
        storing = self._storing(trace)

        def store(connection: Connection) -> None:
            connection.execute(storing)
            connection.execute(delete(_links).where(_links.c.trace_id == trace_id))
            if links:
                connection.execute(insert(_links), links)

        await self._database.commit(store)

    async def get(self, trace_id: str) -> Trace | None:
        return next(iter(await self._where(_table.c.id == trace_id)), None)

    async def posted_as(self, conversation: str, message: str) -> Trace | None:
        found = await self._where(_posted(conversation, message))
        return next(iter(found), None)

    async def in_thread(self, conversation: str, thread: str) -> list[Trace]:
        """The thread's answers, oldest first, with the one whose copy starts it, if any."""
        asked_here = (_table.c.conversation == conversation) & (_table.c.thread == thread)
        return await self._where((asked_here | _posted(conversation, thread)) & ~_table.c.expired)

    async def latest(self, limit: int) -> list[Trace]:
        newest = select(_table.c.id).order_by(_table.c.created_at.desc()).limit(limit)
        return await self._where(_table.c.id.in_(newest))

    async def refusals(self, since: datetime, limit: int) -> list[Trace]:
        """The latest questions that were declined, newest first."""
        recent = _table.c.created_at >= since.timestamp()
        declined = select(_table.c.id).where(recent, _table.c.declined, ~_table.c.expired)
        newest = declined.where(_is_first_answer()).order_by(_table.c.created_at.desc())
        return (await self._where(_table.c.id.in_(newest.limit(limit))))[::-1]

    async def posted_citing(
        self, document_ids: Collection[str], since: datetime
    ) -> AsyncIterator[Trace]:
        """The traces that cite these documents and stand as a message."""
        posted = _table.c.posted_as.is_not(None), _table.c.created_at >= since.timestamp()
        found: set[str] = set()
        for batch in in_batches(document_ids):
            citing = select(_links.c.trace_id).where(
                _links.c.document_id.in_(batch), _links.c.cited
            )
            found.update(await self._ids(_table.c.id.in_(citing), *posted))
        for batch in in_batches(found, _READS_AT_ONCE):
            for trace in await self._where(_table.c.id.in_(batch)):
                yield trace

    async def counts_since(self, moment: datetime, audience: Audience | None) -> tuple[int, int]:
        """The questions that the audience may read, or else all, and how many were declined."""
        groups = (_table.c.scopes, _table.c.declined)
        query = select(*groups, func.count().label("traces")).group_by(*groups)
        rows = await self._database.rows(
            query.where(_table.c.created_at >= moment.timestamp(), _is_first_answer())
        )
        rows = [r for r in rows if not audience or audience.scopes.issuperset(r["scopes"].split())]
        return sum(r["traces"] for r in rows), sum(r["traces"] for r in rows if r["declined"])

    async def removed_documents(self) -> list[str]:
        """The ids of the documents that are gone, and that some trace may still quote."""
        is_there = exists().where(schema.documents.c.id == _links.c.document_id)
        query = select(_links.c.document_id).distinct().where(~is_there)
        return await self._database.scalars(query)

    async def erase_quotes(self, document_ids: Collection[str]) -> None:
        """From the traces that drew on any of these documents, through history too."""
        for batch in in_batches(document_ids):
            query = select(_links.c.trace_id).distinct().where(_links.c.document_id.in_(batch))
            await self._rewrite(
                await self._database.scalars(query), _without_documents, unlink=True
            )

    async def expire(self, before: datetime) -> None:
        """Erase all their text. What stays lets an answer be flagged, and says who may see it."""
        old = ~_table.c.expired, _table.c.created_at < before.timestamp()
        await self._rewrite(await self._ids(*old), _without_text, unlink=True)

    async def count_of(self, asker: str) -> int:
        return len(await self._ids(_table.c.asker == asker, _is_first_answer()))

    async def following(self, asker: str) -> list[str]:
        """The ids of the answers to other people, in the threads where this person asked."""
        theirs = _table.alias()
        earlier = exists().where(
            theirs.c.asker == asker,
            theirs.c.conversation == _table.c.conversation,
            theirs.c.thread == _table.c.thread,
        )
        return await self._ids(_table.c.asker != asker, earlier)

    async def drop_history(self, trace_ids: Collection[str]) -> None:
        await self._rewrite(trace_ids, _without_history, unlink=False)

    async def forget(self, asker: str) -> None:
        theirs = select(_table.c.id).where(_table.c.asker == asker)

        def erase(connection: Connection) -> None:
            connection.execute(delete(_links).where(_links.c.trace_id.in_(theirs)))
            connection.execute(delete(_table).where(_table.c.asker == asker))

        await self._database.commit(erase)

    async def _rewrite(
        self, trace_ids: Collection[str], change: Callable[[Trace], Trace], *, unlink: bool
    ) -> None:
        def rewrite(batch: list[str], connection: Connection) -> None:
            query = select(_table.c.trace).where(_table.c.id.in_(batch), ~_table.c.expired)
            for data in connection.scalars(query.with_for_update()).all():
                connection.execute(self._storing(change(decode(Trace, data))))
            if unlink:
                connection.execute(delete(_links).where(_links.c.trace_id.in_(batch)))

        for batch in in_batches(trace_ids, _REWRITES_AT_ONCE):
            await self._database.commit(partial(rewrite, batch))

    def _storing(self, trace: Trace) -> Executable:
        row = {
            "created_at": trace.created_at.timestamp(),
            "asker": trace.asker,
            "private": trace.private,
            "declined": trace.answer.abstained,
            "conversation": trace.place.conversation,
            "thread": trace.place.thread,
            "posted_in": trace.posted_in,
            "posted_as": trace.posted_as,
            "scopes": " ".join(sorted(trace.scopes)),
            "expired": is_expired(trace),
            "trace": encode(trace),
        }
        upsert = self._database.insert(_table).values(id=trace.answer.id, **row)
        return upsert.on_conflict_do_update(index_elements=["id"], set_=row)

    async def _ids(self, *conditions: ColumnElement[bool]) -> list[str]:
        return await self._database.scalars(select(_table.c.id).where(*conditions))

    async def _where(self, condition: ColumnElement[bool]) -> list[Trace]:
        query = select(_table.c.trace).where(condition).order_by(_table.c.created_at)
        return [decode(Trace, data) for data in await self._database.scalars(query)]


def _posted(conversation: str, message: str) -> ColumnElement[bool]:
    return (_table.c.posted_in == conversation) & (_table.c.posted_as == message)


def _is_first_answer() -> ColumnElement[bool]:
    """A preview's id has a suffix, and so has a private or corrected answer to a question."""
    return ~_table.c.id.contains("-")


def _without_documents(trace: Trace) -> Trace:
    return replace(trace, answer=trace.answer.erased())


def _without_text(trace: Trace) -> Trace:
    erased = trace.answer.erased()
    question = Question(EXPIRED, provenance=erased.provenance)
    draft = Draft("", erased.draft.manner)
    bare = replace(erased, question=question, query=Query(""), draft=draft, settings={})
    return replace(trace, answer=bare)


def _without_history(trace: Trace) -> Trace:
    question = replace(trace.answer.question, history=())
    query = Query(question.text, tags=question.tags)
    return replace(trace, answer=replace(trace.answer, question=question, query=query))
