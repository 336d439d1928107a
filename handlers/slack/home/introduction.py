"""Saying hello in a channel, the first time that the bot is invited there."""

from contextlib import suppress
from dataclasses import dataclass

from bot.jobs.job import Job, Lane, Task
from handlers.slack.api import SlackRefusedError
from handlers.slack.outlets import PostedMessage
from handlers.slack.views.help import INTRODUCTION
from handlers.slack.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Invited:
    channel: str


def introduction_task(workspace: Workspace) -> Task[Invited]:
    async def run(job: Job, invited: Invited) -> None:
        channels = workspace.engine.channels
        is_off = (await channels.get(invited.channel)).off
        if not is_off and await channels.note_visit(invited.channel, job.id):
            with suppress(SlackRefusedError):
                await PostedMessage(workspace.api, job, "hello", invited.channel).show(INTRODUCTION)

    return Task("introduction", Lane.QUESTIONS, Invited, run)
