"""Noticing what happened elsewhere: edited cases, changed documents, a new day or index."""

import logging

from bot.ids import new_id
from bot.review.corrections import confine_to_sources
from bot.review.edits import apply_edits
from bot.review.news import FlagNews
from bot.review.replays import replay_due
from bot.review.staleness import STALE, Staleness, note_stale_answers
from bot.review.verified import digest
from handlers.slack.review.amending import Amend
from handlers.slack.review.flag_news import orphaned_cards
from handlers.slack.review.regressions import Replay, Suspended
from handlers.slack.workspace import Workspace

log = logging.getLogger(__name__)

WATCH_SECONDS = 20
# Slack allows a workspace 50 edits a minute, and new answers need most of them.
_NOTES_AT_A_TIME = 5


async def watch(workspace: Workspace) -> None:
    engine = workspace.engine

    async def accept(request: object, key: str) -> None:
        await workspace.jobs.accept(request, key=key, sender="footnote")

    edits = await apply_edits(engine)
    for case_id in edits.applied:
        await accept(FlagNews(case_id), new_id())
    if edits.problems:
        log.warning("an edited case has no effect; `footnote flags` says why")
    for case_id in await orphaned_cards(engine):
        await accept(FlagNews(case_id), f"{case_id}:erased")
    await confine_to_sources(engine)
    await note_stale_answers(engine)
    await _queue_notes(workspace)
    for standing in await engine.verified.suspended():
        document_id = standing.verified.document.id
        await accept(Suspended(document_id), f"{document_id}:{digest(repr(standing.changed))}")
    if run := await replay_due(engine):
        await accept(Replay(), run)


async def _queue_notes(workspace: Workspace) -> None:
    """An answer that already has its note takes no turn from one that hasn't."""
    state, queued = workspace.engine.records.state, 0
    for trace_id, how in (await state.under(STALE, Staleness)).items():
        key = f"{trace_id}:{how}"
        queued += await workspace.jobs.accept(Amend(trace_id, how), key=key, sender="footnote")
        await state.delete(STALE + trace_id)
        if queued == _NOTES_AT_A_TIME:
            return
