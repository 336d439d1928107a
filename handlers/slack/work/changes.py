"""Changing documents from a receipt or a form: their readers, their dates, their successor."""

from dataclasses import dataclass

from bot.access import Scope
from bot.documents.document import Document
from bot.engine import Engine
from bot.jobs.job import Job, Lane, Task
from bot.library.finding import NoSuchDocumentError
from bot.library.rights import Actor
from bot.words import count
from handlers.slack.home.showing import ShowHome
from handlers.slack.outlets import PrivateReply
from handlers.slack.views.blocks import Message, notice, section
from handlers.slack.views.scopes import readers_of
from handlers.slack.views.text import line
from handlers.slack.work.patience import sender_of
from handlers.slack.work.removing import remove_once
from handlers.slack.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Change:
    reference: str
    """A document's id, or that of the job which added several."""
    channel: str | None
    scope: Scope | None
    expires: str | None
    official: bool | None


@dataclass(frozen=True, slots=True)
class Replace:
    new_id: str
    old_id: str
    response_url: str | None


async def referred_to(engine: Engine, reference: str) -> list[Document]:
    ids = (await engine.records.jobs.progress_of(reference)).get("documents", [reference])
    return await engine.records.documents.by_ids(ids)


def change_task(workspace: Workspace) -> Task[Change]:
    def reply(job: Job, change: Change) -> PrivateReply:
        return PrivateReply(workspace.api, job, channel=change.channel)

    async def run(job: Job, change: Change) -> None:
        await _apply(workspace.engine, change, await sender_of(job, workspace.readers))
        await reply(job, change).show(
            _confirmation(await referred_to(workspace.engine, change.reference))
        )
        if change.channel is None:
            await workspace.jobs.accept(ShowHome(), key=job.id, sender=job.sender)

    async def report(job: Job, change: Change, failure: str) -> None:
        await reply(job, change).show(notice(failure))

    return Task("change", Lane.QUESTIONS, Change, run, report)


def replacement_task(workspace: Workspace) -> Task[Replace]:
    async def tell(job: Job, request: Replace, text: str) -> None:
        await PrivateReply(workspace.api, job, response_url=request.response_url).show(notice(text))

    async def run(job: Job, request: Replace) -> None:
        actor = await sender_of(job, workspace.readers)
        new = await workspace.engine.finder.find(request.new_id, actor)
        await remove_once(workspace.engine, job, request.old_id, actor)
        await tell(job, request, f"I removed the older one. Answers now use “{new.title}”.")

    return Task("replacement", Lane.QUESTIONS, Replace, run, tell)


async def _apply(engine: Engine, change: Change, actor: Actor) -> None:
    documents = await referred_to(engine, change.reference)
    if not documents or not all(actor.may_read(each.scope) for each in documents):
        raise NoSuchDocumentError
    if change.scope and (ids := [d.id for d in documents if d.scope != change.scope]):
        await engine.manager.rescope(ids, change.scope, actor)
    if ids := [each.id for each in documents if each.expires != change.expires]:
        await engine.manager.set_expiry(ids, change.expires, actor)
    if change.official is not None and (
        ids := [each.id for each in documents if each.official != change.official]
    ):
        await engine.manager.set_official(ids, change.official, actor)


def _confirmation(documents: list[Document]) -> Message:
    if not documents:
        raise NoSuchDocumentError
    first = documents[0]
    subject = line(first.title, 150) if len(documents) == 1 else count(len(documents), "document")
    facts = [
        f"readable by {readers_of(first.scope)}",
        *([f"used until {first.expires}"] if first.expires else []),
        *(["official"] if first.official else []),
    ]
    return Message("Saved.", [section(f"*Saved* {subject}\n{' · '.join(facts)}")])
