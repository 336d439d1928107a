"""App Home's Refresh and Remove. The outcome appears at the top of the redrawn view."""

from dataclasses import dataclass
from typing import Any

from bot.errors import BotError
from bot.jobs.job import Job, Lane, Task
from bot.library.adding import can_refresh
from bot.library.receipt import Receipt, Status
from bot.library.rights import NotAllowedError
from handlers.slack.home.drawing import show_home
from handlers.slack.views.receipts import tally
from handlers.slack.work.removing import remove_once
from handlers.slack.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Refresh:
    document_id: str
    page: int


@dataclass(frozen=True, slots=True)
class Remove:
    document_id: str
    page: int


def managing_tasks(workspace: Workspace) -> list[Task[Any]]:
    engine = workspace.engine

    async def refresh(job: Job, request: Refresh) -> None:
        actor = await workspace.readers.actor(job.sender)
        document = await engine.finder.find(request.document_id, actor)
        subscription = await engine.records.origins.of_document(document.id)
        if not actor.may_change(document):
            raise NotAllowedError("Only its owner can refresh that.")
        if subscription is None or not can_refresh(subscription):
            raise BotError("That document has no address to read again. Add it anew.")
        await show_home(workspace, job.sender, request.page, "Refreshing…")
        receipts = [receipt async for receipt in engine.adder.refresh(subscription)]
        await show_home(workspace, job.sender, request.page, _outcome(receipts))

    async def remove(job: Job, request: Remove) -> None:
        actor = await workspace.readers.actor(job.sender)
        await remove_once(engine, job, request.document_id, actor)
        await show_home(
            workspace, job.sender, request.page, "Removed. No answer will use it again."
        )

    async def report(job: Job, request: Refresh | Remove, failure: str) -> None:
        await show_home(workspace, job.sender, request.page, failure)

    return [
        Task("refresh", Lane.LIBRARY, Refresh, refresh, report),
        Task("removal", Lane.QUESTIONS, Remove, remove, report),
    ]


def _outcome(receipts: list[Receipt]) -> str:
    """It names no document: a site's other pages may have been given to other readers since."""
    if len(receipts) == 1 and receipts[0].status is Status.FAILED:
        return f"I couldn't refresh it, and kept the last good copy. {receipts[0].error}"
    return f"Refreshed: {tally(receipts) or 'nothing new'}."
