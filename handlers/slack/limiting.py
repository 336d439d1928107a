"""Which jobs count towards a person's limits."""

from dataclasses import replace
from typing import Any

from bot.jobs.job import Job, Task
from bot.limits import Limits, Use
from handlers.slack.home.managing import Refresh
from handlers.slack.work.additions import Add
from handlers.slack.work.commands import Command
from handlers.slack.work.learning import Learn
from handlers.slack.work.questions import Asked


def limited(task: Task[Any], limits: Limits) -> Task[Any]:
    """The same task, refused when its sender is over a limit. A job counts once."""

    async def run(job: Job, request: object) -> None:
        if (use := _use_of(request)) and not job.progress.get("admitted"):
            await limits.admit(use, job.sender)
            await job.remember(admitted=True)
        await task.run(job, request)

    return replace(task, run=run)


def _use_of(request: object) -> Use | None:
    match request:
        case Asked() | Command(verb="ask" | "search" | "preview"):
            return Use.QUESTION
        case Add() | Learn(undo=False) | Refresh():
            return Use.ADDITION
    return None
