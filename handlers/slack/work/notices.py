"""Delivering the notices that the engine leaves, each to its recipient's DM."""

from bot.jobs.job import Job, Lane, RetryLaterError, Task
from bot.notices import NOTICE, Notice
from handlers.slack.outlets import PostedMessage
from handlers.slack.readers import ReadersUnknownError
from handlers.slack.views.blocks import notice
from handlers.slack.workspace import Workspace


def notice_task(workspace: Workspace) -> Task[Notice]:
    async def run(job: Job, left: Notice) -> None:
        try:
            actor = await workspace.readers.actor(left.recipient)
        except ReadersUnknownError:
            raise RetryLaterError(60) from None
        if text := (left.text if all(map(actor.may_read, left.scopes)) else left.veiled):
            await PostedMessage(workspace.api, job, "dm", left.recipient).show(notice(text))

    return Task(NOTICE, Lane.QUESTIONS, Notice, run)
