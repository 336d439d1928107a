"""Drawing a person's App Home, from what they may read at that moment."""

from bot.documents.document import REVIEWERS
from bot.jobs.job import Job, Lane, RetryLaterError, Task
from bot.library.adding import can_refresh
from bot.library.rights import Actor
from bot.stats import stats_for
from bot.store.records import Records
from handlers.slack.api import SlackRefusedError
from handlers.slack.home.showing import ShowHome
from handlers.slack.home.view import (
    PAGE_SIZE,
    OwnDocuments,
    home_view,
    library_blocks,
    own_blocks,
    reviewer_blocks,
)
from handlers.slack.readers import ReadersUnknownError
from handlers.slack.review.lists import review_blocks
from handlers.slack.views.blocks import Block
from handlers.slack.views.library import page_count
from handlers.slack.workspace import Workspace


def home_task(workspace: Workspace) -> Task[ShowHome]:
    async def run(job: Job, request: ShowHome) -> None:
        await show_home(workspace, job.sender, request.page)

    async def report(job: Job, request: ShowHome, failure: str) -> None:
        await _publish(workspace, job.sender, [], failure, request.page)

    return Task("home", Lane.QUESTIONS, ShowHome, run, report)


async def show_home(workspace: Workspace, user: str, page: int, remark: str = "") -> None:
    try:
        body, page = await _body(workspace, user, page)
    except ReadersUnknownError as error:
        # Slack would otherwise keep showing the last view, with what may since be closed.
        body, remark = [], remark or str(error)
    await _publish(workspace, user, body, remark, page)


async def _body(workspace: Workspace, user: str, page: int) -> tuple[list[Block], int]:
    """With the page that it shows, which is the last if there are no longer so many."""
    engine, actor = workspace.engine, await workspace.readers.actor(user)
    totals = await engine.records.documents.totals(actor.audience)
    body = library_blocks(totals, may_add=actor.member)
    if actor.reviewer:
        body += reviewer_blocks(await stats_for(engine, actor))
    body += await review_blocks(workspace, actor)
    own = await _own_documents(engine.records, actor, page)
    if actor.member or own.total:
        body += own_blocks(own, may_change=actor.member)
    # Their access may have changed while all that was gathered.
    if await workspace.readers.actor(user) != actor:
        raise RetryLaterError(0)
    return body, own.page


async def _own_documents(records: Records, actor: Actor, page: int) -> OwnDocuments:
    owners = (actor.id, REVIEWERS) if actor.reviewer else (actor.id,)
    totals = await records.documents.totals(actor.audience, *owners)
    pages = page_count(totals, PAGE_SIZE)
    page = max(1, min(page, pages))
    listed = await records.documents.page(
        actor.audience, (page - 1) * PAGE_SIZE, PAGE_SIZE, *owners
    )
    refreshable = [
        document.id
        for document in listed
        if (subscription := await records.origins.of_document(document.id))
        if can_refresh(subscription)
    ]
    return OwnDocuments(listed, refreshable, totals.documents, page, pages)


async def _publish(
    workspace: Workspace, user: str, body: list[Block], remark: str, page: int
) -> None:
    view = home_view(body, workspace.engine.settings, remark, page)
    try:
        await workspace.api.call("views.publish", user_id=user, view=view)
    except SlackRefusedError as error:
        # An operator may have turned the Home tab off.
        if error.code != "not_enabled":
            raise
