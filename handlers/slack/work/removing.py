"""Removing the document that someone named, in a job that may be run again."""

from bot.documents.document import Document
from bot.engine import Engine
from bot.jobs.job import Job
from bot.library.rights import Actor


async def remove_once(engine: Engine, job: Job, name: str, actor: Actor) -> Document | None:
    """None if an earlier attempt removed it. By then the name may fit another document."""
    if chosen := job.progress.get("removing"):
        document = next(iter(await engine.records.documents.by_ids([chosen])), None)
    else:
        document = await engine.finder.find(name, actor, to_remove=True)
        await job.remember(removing=document.id)
    if document:
        await engine.manager.remove([document.id], actor)
    return document
