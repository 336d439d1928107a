"""Noticing what happened elsewhere: edited cases, changed documents, a new day or index."""

import logging

from bot.ids import new_id
from bot.review.edits import apply_edits
from bot.review.news import FlagNews
from bot.review.replays import replay_due
from bot.review.staleness import newly_stale, note_seen
from bot.review.verified import digest
from handlers.slack.review.amending import Amend
from handlers.slack.review.regressions import Replay, Suspended
from handlers.slack.workspace import Workspace

log = logging.getLogger(__name__)

WATCH_SECONDS = 20


async def watch(workspace: Workspace) -> None:
    engine = workspace.engine

    async def accept(request: object, key: str) -> None:
        await workspace.jobs.accept(request, key=key, sender="footnote")

    edits = await apply_edits(engine)
    for case_id in edits.applied:
        await accept(FlagNews(case_id), new_id())
    if edits.problems:
        log.warning("an edited case has no effect; `footnote flags` says why")
    stale, last = await newly_stale(engine)
    for trace_id, how in stale.items():
        await accept(Amend(trace_id), f"{trace_id}:{how}")
    await note_seen(engine, last)
    for standing in await engine.verified.suspended():
        document_id = standing.verified.document.id
        await accept(Suspended(document_id), f"{document_id}:{digest(repr(standing.changed))}")
    if run := await replay_due(engine):
        await accept(Replay(), run)
