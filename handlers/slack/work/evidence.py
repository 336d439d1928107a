"""The "Show sources" button."""

from dataclasses import dataclass

from bot.errors import BotError
from bot.jobs.job import Job, Lane, Task
from handlers.slack.outlets import PrivateReply
from handlers.slack.views.blocks import notice
from handlers.slack.views.passages import evidence_message
from handlers.slack.workspace import Workspace


@dataclass(frozen=True, slots=True)
class ShowSources:
    answer_id: str
    response_url: str
    thread: str | None


def evidence_task(workspace: Workspace) -> Task[ShowSources]:
    records = workspace.engine.records

    def reply(job: Job, request: ShowSources) -> PrivateReply:
        url, thread = request.response_url, request.thread
        return PrivateReply(workspace.api, job, response_url=url, thread=thread)

    async def run(job: Job, request: ShowSources) -> None:
        trace = await records.traces.get(request.answer_id)
        if trace is None:
            raise BotError("I no longer have that answer's sources. Ask the question again.")
        versions = {each.document.id: each.document.version for each in trace.answer.cited}
        audience = await workspace.readers.alone(job.sender)
        current = await records.documents.readable(versions, audience)
        still_open = [each.id for each in current.values() if each.version == versions[each.id]]
        await reply(job, request).show(evidence_message(trace.answer, still_open))

    async def report(job: Job, request: ShowSources, failure: str) -> None:
        await reply(job, request).show(notice(failure))

    return Task("sources", Lane.QUESTIONS, ShowSources, run, report)
