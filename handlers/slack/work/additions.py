"""Adding files, pages, notes and threads from Slack, and giving the receipt."""

from dataclasses import dataclass, field, replace

from bot.access import BROAD_SCOPES, Audience, Scope, channel_scope
from bot.documents.sources.source import Source
from bot.jobs.job import Job, Lane, Task
from bot.library.intake import Addition
from bot.library.receipt import Receipt, Status
from bot.library.rights import MEMBERS_ONLY, Actor, NotAllowedError, check_may_add
from bot.store.origins import Labels
from handlers.slack.home.showing import ShowHome
from handlers.slack.messages import Written, as_plain
from handlers.slack.outlets import Outlet, PostedMessage, PrivateReply
from handlers.slack.pace import Allowance
from handlers.slack.readers import is_dm
from handlers.slack.sources.files import SlackFile
from handlers.slack.sources.notes import Note
from handlers.slack.sources.threads import SlackThread, ThreadAddress
from handlers.slack.views.blocks import notice
from handlers.slack.views.receipts import reading_message, receipt_message
from handlers.slack.work.commands import describe_limits
from handlers.slack.work.following import notice_conversion
from handlers.slack.work.patience import can_wait, sender_of
from handlers.slack.work.progress import LiveMessage
from handlers.slack.workspace import Workspace

_PROGRESS_EDITS_A_MINUTE = 6
_PROGRESS_EVERY_SECONDS = 15.0


@dataclass(frozen=True, slots=True)
class Add:
    channel: str
    """Where the person was. Empty for App Home."""
    urls: tuple[str, ...] = ()
    crawl: bool = False
    note: str = ""
    """In Slack's markup."""
    files: tuple[str, ...] = ()
    thread: ThreadAddress | None = None
    scope: Scope | None = None
    """If none was chosen, the conversation's default."""
    labels: Labels = field(default_factory=Labels)
    response_url: str | None = None
    message: Written | None = None
    """The one that asked for this, or that the shortcut was used on."""


def addition_task(workspace: Workspace) -> Task[Add]:
    edits = Allowance(_PROGRESS_EDITS_A_MINUTE)

    async def run(job: Job, request: Add) -> None:
        outlet = _outlet(workspace, job, request)
        actor, scope = await _authorise(workspace, job, request)
        if not request.response_url:
            await outlet.hint(reading_message(0))
        addition = Addition(actor.id, scope, request.labels)
        receipts: list[Receipt] = []
        async with LiveMessage(outlet, edits, every_seconds=_PROGRESS_EVERY_SECONDS) as live:
            for source in await _sources(workspace, job, request):
                async for receipt in workspace.engine.adder.add(source, addition):
                    receipts.append(_over_all_attempts(receipt, job))
                    live.offer(reading_message(len(receipts)))
        if request.thread and scope in BROAD_SCOPES:
            await notice_conversion(workspace, request.channel)
        added = [receipt.document for receipt in receipts if receipt.document]
        await job.remember(documents=[document.id for document in added])
        older = await workspace.engine.finder.like(added[0], actor) if len(added) == 1 else []
        limit = await describe_limits(workspace, request.channel, actor.id) if added else None
        await outlet.show(receipt_message(receipts, job.id, [limit] if limit else [], older))
        if not request.channel:
            await workspace.jobs.accept(ShowHome(), key=job.id, sender=job.sender)

    async def report(job: Job, request: Add, failure: str) -> None:
        await _outlet(workspace, job, request).show(notice(failure))

    return Task("addition", Lane.LIBRARY, Add, run, report)


def _over_all_attempts(receipt: Receipt, job: Job) -> Receipt:
    """A job that is taken up again finds what it has added itself unchanged."""
    document = receipt.document
    if document and document.updated_at.timestamp() > job.accepted_at:
        return replace(receipt, status=Status.ADDED if document.version == 1 else Status.UPDATED)
    return receipt


def _outlet(workspace: Workspace, job: Job, request: Add) -> Outlet:
    """A receipt may name other documents, so only its owner sees it."""
    api, message = workspace.api, request.message
    if request.response_url or message is None:
        return PrivateReply(api, job, response_url=request.response_url)
    if is_dm(message.channel):
        return PostedMessage(api, job, "reply", message.channel, message.thread)
    return PrivateReply(api, job, channel=message.channel, thread=message.thread_ts)


async def _authorise(workspace: Workspace, job: Job, request: Add) -> tuple[Actor, Scope]:
    actor = await sender_of(job, workspace.readers, request.channel)
    if not actor.member:
        raise NotAllowedError(MEMBERS_ONLY)
    scope = request.scope or await workspace.readers.default_scope(request.channel, actor.id)
    # They are in the conversation that they wrote from, even one that the bot can't see into.
    here = Audience(actor.audience.scopes | {channel_scope(request.channel)})
    check_may_add(replace(actor, audience=here), scope, workspace.engine.settings)
    return actor, scope


async def _sources(workspace: Workspace, job: Job, request: Add) -> list[Source]:
    opener = workspace.engine.sources
    sources = [opener.from_url(url, crawl=request.crawl) for url in request.urls]
    sources += [SlackFile(workspace, file, can_wait=can_wait(job)) for file in request.files]
    if request.note:
        (text,) = await as_plain([request.note], workspace.directory)
        names = await workspace.directory.names([job.sender])
        sources.append(Note(text, names.get(job.sender, job.sender)))
    if request.thread:
        sources.append(SlackThread(workspace, request.thread, in_hand=request.message))
    return sources
