"""Editing an old reply, which notifies nobody: with its correction, or to say that it is stale."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from bot.access import Audience
from bot.answering.answer import Answer, Question, Trace
from bot.jobs.job import Job, Lane, RetryLaterError, Task
from bot.retrieval.query import Query
from bot.review.staleness import Staleness
from bot.store.traces import is_expired
from handlers.slack.outlets import edit
from handlers.slack.readers import ReadersUnknownError
from handlers.slack.views.answers import answer_message
from handlers.slack.views.blocks import Message, notice
from handlers.slack.views.text import line
from handlers.slack.workspace import Workspace

_FIX = "-fix"
_CORRECTED = "*Corrected.* This replaces an answer that was flagged."
_CHANGED = "*This answer may be out of date:* a passage that it relied on has changed. Ask again."
_TAKEN_DOWN = (
    "This answer may be out of date, and a document that it drew on is no longer available here, "
    "so I have taken its text down. Ask again."
)


@dataclass(frozen=True, slots=True)
class Amend:
    """Give an old reply its correction or, failing that, a note that it is stale."""

    trace_id: str
    stale: Staleness | None = None


def amend_task(workspace: Workspace) -> Task[Amend]:
    records = workspace.engine.records

    async def run(_job: Job, request: Amend) -> None:
        async with records.database.lock("amending"):
            flagged = await records.traces.get(request.trace_id)
            shown = await records.traces.get(request.trace_id + _FIX) or flagged
            if not (flagged and shown and shown.posted_in and shown.posted_as):
                return
            if correction := await _correction(workspace, flagged):
                # A trace of its own lets it be flagged, and follow-ups build on it.
                shown = replace(shown, answer=correction, created_at=datetime.now(UTC))
                await records.traces.save(shown)
                await records.traces.save(replace(flagged, posted_in=None, posted_as=None))
                await _edit(workspace, shown, _message(shown, _CORRECTED))
            elif request.stale and shown is flagged:
                stays = request.stale is Staleness.CHANGED and await _may_repeat(workspace, shown)
                message = _message(shown, _CHANGED) if stays else notice(_TAKEN_DOWN)
                await _edit(workspace, shown, message)

    return Task("amend", Lane.LIBRARY, Amend, run)


async def _correction(workspace: Workspace, flagged: Trace) -> Answer | None:
    """Only if all who can read the reply now may read it."""
    engine, answer = workspace.engine, flagged.answer
    verified = await engine.verified.written_for(answer.id)
    if verified is None or (audience := await _readers(workspace, flagged)) is None:
        return None
    standing = await engine.verified.standing(verified)
    if not await engine.verified.is_usable(standing, audience):
        return None
    if is_expired(flagged):
        answer = replace(answer, question=Question(verified.question))
    answer = replace(answer, query=Query(answer.question.text))
    return replace(engine.answerer.correct(answer, standing, audience), id=answer.id + _FIX)


async def _may_repeat(workspace: Workspace, trace: Trace) -> bool:
    """An edit sends the whole answer again, to whoever reads there now."""
    cited, audience = trace.answer.cited, await _readers(workspace, trace)
    ids = {each.document.id for each in cited}
    now = await workspace.engine.records.documents.by_ids(ids)
    scopes = trace.answer.provenance.scopes | {each.scope for each in now}
    return bool(audience and cited and len(now) == len(ids) and scopes <= audience.scopes)


async def _readers(workspace: Workspace, trace: Trace) -> Audience | None:
    try:
        if trace.private:
            return (await workspace.readers.actor(trace.asker)).audience
        return (await workspace.readers.conversation(trace.place.conversation)).audience
    except ReadersUnknownError as error:
        if error.not_in_conversation:
            return None
        raise RetryLaterError(30) from None


def _message(trace: Trace, heading: str) -> Message:
    if trace.posted_in != trace.place.conversation:
        asked = line(trace.answer.question.text, 300)
        heading += f"\nYou asked in <#{trace.place.conversation}>: {asked}"
    return answer_message(trace.answer, heading=heading)


async def _edit(workspace: Workspace, trace: Trace, message: Message) -> None:
    await edit(workspace.api, trace.posted_in or "", trace.posted_as or "", message)
