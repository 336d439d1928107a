"""An expired trace has no text. When its answer is flagged, Slack may still show some."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from bot.answering.answer import Trace
from bot.documents.readers.slack_markup import plain_text
from bot.retrieval.query import Query
from bot.store.traces import is_expired
from handlers.slack.api import SLACK_ERRORS, Payload
from handlers.slack.messages import as_plain, well_formed, without_mention, written
from handlers.slack.workspace import Workspace

# The case is saved before the ack, which Slack awaits for three seconds.
_PATIENCE_SECONDS = 1.5


async def recollect(workspace: Workspace, trace: Trace, body: Payload) -> Trace:
    """The trace, with the question and the answer as they stand in Slack if it has expired."""
    if not is_expired(trace):
        return trace
    answer = trace.answer
    if asked := await _question(workspace, trace):
        question = replace(answer.question, text=asked)
        answer = replace(answer, question=question, query=Query(asked))
    drawn_on = {version.document_id for version in answer.provenance.versions}
    # A purge would never come back for the words of a document that is already gone.
    if len(await workspace.engine.records.documents.by_ids(drawn_on)) == len(drawn_on):
        message = body.get("message") or {}
        if message.get("ts") == trace.posted_as:
            shown = plain_text(well_formed(message.get("text") or ""), {})
            answer = replace(answer, draft=replace(answer.draft, text=shown))
    return replace(trace, answer=answer)


async def _question(workspace: Workspace, trace: Trace) -> str | None:
    place = trace.place
    if place.thread is None or place.message is None:
        return None
    window = {"oldest": place.message, "latest": place.message, "inclusive": "true"}
    with suppress(TimeoutError, *SLACK_ERRORS):
        async with asyncio.timeout(_PATIENCE_SECONDS):
            page = await workspace.api.read(
                "conversations.replies",
                patience_seconds=0,
                channel=place.conversation,
                ts=place.thread,
                **window,
            )
        for item in page["messages"]:
            if (message := written(item, place.conversation)) and message.ts == place.message:
                bare = without_mention(message.text, workspace.identity.user_id)
                return (await as_plain([bare], workspace.directory))[0]
    return None
