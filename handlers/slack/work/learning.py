"""`/footnote learn`: keeping a channel's answered threads as documents."""

from dataclasses import dataclass

from bot.access import channel_scope
from bot.channels import Learning
from bot.errors import BotError
from bot.jobs.job import Job, Lane, Task
from bot.library.rights import Actor, check_may_add
from bot.store.origins import THREAD
from bot.words import count
from handlers.slack.outlets import PostedMessage, PrivateReply
from handlers.slack.pace import Allowance
from handlers.slack.readers import is_dm
from handlers.slack.views.blocks import Message, context, notice, section
from handlers.slack.views.scopes import NOT_INVITED, readers_of
from handlers.slack.work.following import THREADS_LOCK, learn_thread
from handlers.slack.work.patience import sender_of
from handlers.slack.work.progress import LiveMessage
from handlers.slack.workspace import Workspace

# Of Slack's 50 a minute; follow-ups in cold threads need the rest.
_READS_A_MINUTE = 40
_PROGRESS_EDITS_A_MINUTE = 4
_PROGRESS_EVERY_SECONDS = 15.0


@dataclass(frozen=True, slots=True)
class Learn:
    channel: str
    response_url: str
    undo: bool = False


async def _unlearn(workspace: Workspace, channel: str, actor_id: str) -> None:
    records, owner = workspace.engine.records, channel_scope(channel)
    async with records.database.lock(THREADS_LOCK):
        await workspace.engine.channels.stop_learning(channel)
        ids = [document.id for document in await records.documents.owned_by(owner)]
        await workspace.engine.manager.withdraw(ids, actor_id, "its channel was unlearnt")
        for subscription in await records.origins.within(THREAD, f"{channel}/"):
            if subscription.owner == owner:
                await records.origins.drop(subscription)


def learning_task(workspace: Workspace) -> Task[Learn]:
    reads, edits = Allowance(_READS_A_MINUTE), Allowance(_PROGRESS_EDITS_A_MINUTE)

    async def run(job: Job, request: Learn) -> None:
        actor = await sender_of(job, workspace.readers, request.channel)
        announcement = PostedMessage(workspace.api, job, "announcement", request.channel)
        if request.undo:
            await _undo(workspace, job, request.channel, actor, announcement)
        else:
            await _Backfill(workspace, job, request.channel, announcement, reads, edits).run(actor)

    async def report(job: Job, request: Learn, failure: str) -> None:
        await PrivateReply(workspace.api, job, response_url=request.response_url).show(
            notice(failure)
        )

    return Task("learning", Lane.LIBRARY, Learn, run, report)


async def _undo(
    workspace: Workspace, job: Job, channel: str, actor: Actor, announcement: PostedMessage
) -> None:
    if not job.progress.get("allowed"):
        learning = await workspace.engine.channels.learning(channel)
        if learning is None:
            raise BotError("I'm not learning this channel. /footnote learn starts that.")
        if actor.id != learning.started_by and not actor.reviewer:
            raise BotError("Only the person who started it, or a reviewer, can undo that.")
        await job.remember(allowed=True)
    await _unlearn(workspace, channel, actor.id)
    await announcement.show(notice("I've stopped learning this channel, and removed its threads."))


@dataclass(frozen=True, slots=True)
class _Backfill:
    workspace: Workspace
    job: Job
    channel: str
    announcement: PostedMessage
    reads: Allowance
    edits: Allowance

    async def run(self, actor: Actor) -> None:
        channels = self.workspace.engine.channels
        learning = await channels.learning(self.channel) or Learning(actor.id)
        await self._authorise(actor)
        scope = await self.workspace.readers.default_scope(self.channel, learning.started_by)
        readers = readers_of(scope)
        if not self.job.progress.get("begun"):
            # People are told before anything of theirs is read.
            await self.announcement.show(_announcement(readers, "Reading the threads so far…"))
            await channels.start_learning(self.channel, learning)
            await self.job.remember(begun=True)
        async with LiveMessage(
            self.announcement, self.edits, every_seconds=_PROGRESS_EVERY_SECONDS
        ) as live:
            # A cursor is good only with the same bounds, so these stay as this attempt found them.
            latest, cursor = self.job.progress.get("latest"), None
            while await channels.learning(self.channel) and (
                cursor := await self._read_page(latest, cursor)
            ):
                read = count(self.job.progress.get("threads", 0), "thread")
                live.offer(_announcement(readers, f"Read {read} so far…"))
        if await channels.learning(self.channel):
            documents = self.workspace.engine.records.documents
            learnt = len(await documents.owned_by(channel_scope(self.channel)))
            done = f"Learnt {count(learnt, 'answered thread')}. I'll follow new ones from here."
            await self.announcement.show(_announcement(readers, done))

    async def _authorise(self, actor: Actor) -> None:
        if is_dm(self.channel):
            raise BotError("I learn channels, not DMs. Run this in a channel that I'm in.")
        readers = self.workspace.readers
        if not await readers.has_bot(self.channel):
            raise BotError(NOT_INVITED)
        scope = await readers.default_scope(self.channel, actor.id)
        check_may_add(actor, scope, self.workspace.engine.settings)

    async def _read_page(self, latest: str | None, cursor: str | None) -> str | None:
        """Go back one page, and give the cursor of the next. Even an empty page may have one."""
        await self.reads.wait_and_spend()
        page = await self.workspace.api.read(
            "conversations.history", channel=self.channel, latest=latest, cursor=cursor, limit=200
        )
        for message in page["messages"]:
            if message.get("reply_count"):
                await self.reads.wait_and_spend()
                await learn_thread(self.workspace, self.channel, message["ts"])
                threads = self.job.progress.get("threads", 0) + 1
                await self.job.remember(latest=message["ts"], threads=threads)
        if page["messages"]:
            await self.job.remember(latest=page["messages"][-1]["ts"])
        return (page.get("response_metadata") or {}).get("next_cursor") or None


def _announcement(readers: str, state: str) -> Message:
    text = (
        "I'm now learning this channel: I keep its answered threads, follow their edits and "
        f"deletions, and cite them in answers for {readers}. `/footnote unlearn` undoes this."
    )
    return Message("I'm now learning this channel.", [section(text), context(state)])
