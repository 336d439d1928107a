"""Telling reviewers that something which was fixed no longer is."""

from contextlib import suppress
from dataclasses import dataclass

from bot.evaluation.case import Case
from bot.jobs.job import Job, Lane, Task
from bot.review.desk import may_confirm
from bot.review.replays import LastReplay, last_replay, run_replay
from bot.review.sight import Viewer, sights
from bot.review.verified import Standing
from bot.words import count
from handlers.slack.api import SlackRefusedError
from handlers.slack.outlets import PostedMessage
from handlers.slack.readers import is_user
from handlers.slack.review.reviewers import every_reviewer, review_channel_viewer, viewer_of
from handlers.slack.review.steps import Verb, step_button
from handlers.slack.views.blocks import Message, fitted, section
from handlers.slack.views.text import line
from handlers.slack.work.patience import waiting_for_readers
from handlers.slack.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Replay:
    only: str | None = None
    """One case's id."""


@dataclass(frozen=True, slots=True)
class Suspended:
    document_id: str


def replay_task(workspace: Workspace) -> Task[Replay]:
    engine = workspace.engine

    async def run(job: Job, request: Replay) -> None:
        broken = await run_replay(engine, job.id, request.only)
        last = await last_replay(engine)

        async def tell(viewer: Viewer) -> list[Case]:
            theirs = [seen.case for seen in await sights(engine, viewer, broken)]
            is_told = theirs and await _post(workspace, job, viewer, _report(theirs, last))
            return theirs if is_told else []

        with waiting_for_readers():
            if broken and (channel := await review_channel_viewer(workspace)):
                posted = await tell(channel)
                broken = [case for case in broken if case not in posted]
            if broken:
                async for viewer in every_reviewer(workspace):
                    await tell(viewer)

    return Task("replay", Lane.LIBRARY, Replay, run)


def suspension_task(workspace: Workspace) -> Task[Suspended]:
    async def run(job: Job, request: Suspended) -> None:
        with waiting_for_readers():
            for standing in await workspace.engine.verified.suspended():
                if standing.verified.document.id == request.document_id:
                    await _ask_to_confirm(workspace, job, standing)

    return Task("suspension", Lane.LIBRARY, Suspended, run)


async def _ask_to_confirm(workspace: Workspace, job: Job, standing: Standing) -> None:
    """In the review channel, else its author, else every reviewer who may read it."""
    document = standing.verified.document
    text = (
        f"I suspended the verified answer to “{line(document.title, 300)}”, because one of its "
        "sources has changed or gone. I'll give it again once someone confirms it."
    )
    message = Message(text, [section(text, step_button("Check it", Verb.CONFIRM, document.id))])

    async def tell(viewer: Viewer | None) -> bool:
        if viewer is None or not may_confirm(viewer, standing):
            return False
        return await _post(workspace, job, viewer, message)

    if await tell(await review_channel_viewer(workspace)):
        return
    if is_user(document.owner) and await tell(await viewer_of(workspace, document.owner)):
        return
    async for viewer in every_reviewer(workspace):
        await tell(viewer)


async def _post(workspace: Workspace, job: Job, viewer: Viewer, message: Message) -> bool:
    with suppress(SlackRefusedError):
        await PostedMessage(workspace.api, job, viewer.actor.id, viewer.actor.id).show(message)
        return True
    return False


def _report(cases: list[Case], last: LastReplay) -> Message:
    heading = f"{count(len(cases), 'reviewed case')} passed before and failed in this replay."
    rows = [
        section(
            f"{'*Must pass:* ' if case.must_pass else ''}{line(case.question, 300)}\n"
            f"_{line(result.why, 200) if (result := last.results.get(case.id)) else ''}_ "
            f"(`{case.id}`)",
            step_button("Review", Verb.OPEN, case.id),
        )
        for case in sorted(cases, key=lambda case: not case.must_pass)
    ]
    body = [section(f"*{heading}*"), *rows]
    return Message(heading, fitted(body, [], "The others are in my Home tab."))
