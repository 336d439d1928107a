"""Delivering the notices that the engine leaves, each to its recipient's DM."""

from contextlib import suppress

from bot.jobs.job import Job, Lane, Task
from bot.notices import NOTICE, Notice
from handlers.slack.api import SlackRefusedError
from handlers.slack.outlets import PostedMessage
from handlers.slack.views.blocks import notice
from handlers.slack.work.patience import waiting_for_readers
from handlers.slack.workspace import Workspace


def notice_task(workspace: Workspace) -> Task[Notice]:
    async def run(job: Job, left: Notice) -> None:
        with waiting_for_readers():
            actor = await workspace.readers.actor(left.recipient)
        if text := (left.text if all(map(actor.may_read, left.scopes)) else left.veiled):
            # Someone who was deactivated has no DM.
            with suppress(SlackRefusedError):
                await PostedMessage(workspace.api, job, "dm", left.recipient).show(notice(text))

    return Task(NOTICE, Lane.QUESTIONS, Notice, run)
