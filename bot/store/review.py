"""What review asks of the traces and the audit trail."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import func, select

from bot.answering.answer import Trace
from bot.store import schema
from bot.store.codec import decode
from bot.store.database import Database, in_batches

_traces = schema.traces


async def refusals(database: Database, since: datetime, most: int) -> list[Trace]:
    """Newest first. Previews, whose ids have a suffix, are nobody's questions."""
    query = select(_traces.c.trace).where(_traces.c.declined, ~_traces.c.expired)
    query = query.where(_traces.c.created_at >= since.timestamp(), ~_traces.c.id.contains("-"))
    found = await database.scalars(query.order_by(_traces.c.created_at.desc()).limit(most))
    return [decode(Trace, data) for data in found]


async def changed_documents(database: Database, after: int) -> tuple[list[str], int]:
    """The ids of the documents in the audit trail after an entry, and the last entry's number."""
    audit = schema.audit
    query = select(audit.c.document_id, func.max(audit.c.id).label("last"))
    rows = await database.rows(query.where(audit.c.id > after).group_by(audit.c.document_id))
    return [row["document_id"] for row in rows], max((row["last"] for row in rows), default=after)


async def posted_answers(
    database: Database, document_ids: Collection[str], since: datetime
) -> set[str]:
    """The ids of the traces that drew on these documents and still stand as a message."""
    links, found = schema.trace_documents, set()
    recent = select(_traces.c.id).join(links, links.c.trace_id == _traces.c.id)
    recent = recent.where(_traces.c.created_at >= since.timestamp())
    recent = recent.where(_traces.c.posted_as.is_not(None))
    for batch in in_batches(document_ids):
        found.update(await database.scalars(recent.where(links.c.document_id.in_(batch))))
    return found
