"""Keeping documents in step with Slack: edits, deletions, and channels that change."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from bot.access import BROAD_SCOPES, channel_scope
from bot.jobs.job import Job, Lane, Task
from bot.library.intake import Addition
from bot.library.receipt import Status
from bot.store.origins import THREAD
from bot.words import count
from handlers.slack.api import SlackRefusedError
from handlers.slack.outlets import PostedMessage
from handlers.slack.readers import ReadersUnknownError
from handlers.slack.sources.files import FILE
from handlers.slack.sources.threads import WAS_PUBLIC, SlackThread, ThreadAddress
from handlers.slack.views.blocks import notice
from handlers.slack.work.patience import waiting_for_readers
from handlers.slack.workspace import Workspace

THREADS_LOCK = "threads"


@dataclass(frozen=True, slots=True)
class ThreadChanged:
    channel: str
    thread: str


@dataclass(frozen=True, slots=True)
class FileDeleted:
    file: str


@dataclass(frozen=True, slots=True)
class ChannelChanged:
    channel: str
    how: Literal["private", "shared", "renumbered", "deleted"]
    new_id: str = ""


def following_tasks(workspace: Workspace) -> list[Task[Any]]:
    async def follow_thread(_job: Job, changed: ThreadChanged) -> None:
        with waiting_for_readers():
            await learn_thread(workspace, changed.channel, changed.thread)

    async def follow_file(_job: Job, deleted: FileDeleted) -> None:
        await withdraw_deleted(workspace, FILE, deleted.file)

    async def follow_channel(job: Job, changed: ChannelChanged) -> None:
        match changed.how:
            case "private":
                await keep_threads_inside(workspace, changed.channel)
            case "shared":
                await _warn_of_sharing(workspace, job, changed.channel)
            case "renumbered":
                await _renumber(workspace, changed.channel, changed.new_id)
            case "deleted":
                await workspace.engine.channels.stop_learning(changed.channel)
                await withdraw_deleted(workspace, THREAD, f"{changed.channel}/")

    return [
        Task("thread change", Lane.LIBRARY, ThreadChanged, follow_thread),
        Task("file deletion", Lane.QUESTIONS, FileDeleted, follow_file),
        Task("channel change", Lane.QUESTIONS, ChannelChanged, follow_channel),
    ]


async def is_followed(
    workspace: Workspace, channel: str, thread: str, *, has_replies: bool
) -> bool:
    if has_replies and await workspace.engine.channels.learning(channel):
        return True
    return bool(await workspace.engine.records.origins.within(THREAD, f"{channel}/{thread}/"))


async def learn_thread(workspace: Workspace, channel: str, thread: str) -> None:
    """Bring one thread's document up to date, or make it if the thread now has an answer."""
    engine, owner = workspace.engine, channel_scope(channel)
    # One reader at a time, so that an older reading can't be stored after a newer one.
    async with engine.records.database.lock(THREADS_LOCK):
        learning = await engine.channels.learning(channel)
        known = await engine.records.origins.within(THREAD, f"{channel}/{thread}/")
        for subscription in known:
            address, learnt = ThreadAddress.of(subscription.origin), subscription.owner == owner
            source = SlackThread(workspace, address, only_answered=learnt)
            async for receipt in engine.adder.refresh(subscription, source):
                if receipt.status is Status.WITHDRAWN:
                    await engine.records.origins.drop(subscription)
        if learning and not any(subscription.owner == owner for subscription in known):
            scope = await workspace.readers.default_scope(channel, learning.started_by)
            address = ThreadAddress(channel, thread, thread)
            source = SlackThread(workspace, address, only_answered=True)
            async for _ in engine.adder.add(source, Addition(owner, scope)):
                pass
            if scope in BROAD_SCOPES:
                await notice_conversion(workspace, channel)


async def keep_threads_inside(workspace: Workspace, channel: str) -> None:
    """A channel that has turned private takes its threads with it."""
    records = workspace.engine.records
    ids = [
        stored.document.id
        for subscription in await records.origins.within(THREAD, f"{channel}/")
        if subscription.scope in BROAD_SCOPES
        for stored in await records.documents.from_origin(subscription.id)
    ]
    if ids:
        await workspace.engine.manager.confine(ids, channel_scope(channel))
    await records.state.delete(WAS_PUBLIC + channel)


async def notice_missed_conversions(workspace: Workspace) -> None:
    """For an event that never came: look at each public channel that threads were saved from."""
    for channel in await workspace.engine.records.state.under(WAS_PUBLIC, bool):
        await notice_conversion(workspace, channel)


async def notice_conversion(workspace: Workspace, channel: str) -> None:
    """Also for a thread that was just stored: the event may have come while it was being read."""
    try:
        private = not (await workspace.readers.conversation(channel)).public
    except ReadersUnknownError as error:
        # A private channel that the bot isn't in looks like no channel at all.
        private = error.not_in_conversation
        if not private:
            await workspace.engine.records.state.set_once(WAS_PUBLIC + channel, True)
    if private:
        await keep_threads_inside(workspace, channel)


async def withdraw_deleted(workspace: Workspace, kind: str, location: str) -> None:
    origins, documents = workspace.engine.records.origins, workspace.engine.records.documents
    find = origins.within if location.endswith("/") else origins.at
    for subscription in await find(kind, location):
        ids = [stored.document.id for stored in await documents.from_origin(subscription.id)]
        await workspace.engine.manager.withdraw(ids, "footnote", "it was deleted in Slack")
        await origins.drop(subscription)


async def _warn_of_sharing(workspace: Workspace, job: Job, channel: str) -> None:
    if documents := await workspace.engine.records.documents.in_scope(channel_scope(channel)):
        text = (
            "This channel is now shared with another organisation. Its people can read my earlier "
            f"replies here, and ask about this channel's own {count(len(documents), 'document')}. "
            "To keep one from them, use /footnote edit or /footnote remove."
        )
        with suppress(SlackRefusedError):
            await PostedMessage(workspace.api, job, "warning", channel).show(notice(text))


async def _renumber(workspace: Workspace, old: str, new: str) -> None:
    """Slack gives a private channel a new id when it is first shared."""
    records, manager = workspace.engine.records, workspace.engine.manager
    if ids := [each.id for each in await records.documents.in_scope(channel_scope(old))]:
        await manager.confine(ids, channel_scope(new))
    await manager.hand_over(channel_scope(old), channel_scope(new))
    await workspace.engine.verified.rename_scope(channel_scope(old), channel_scope(new))
    await workspace.engine.eval_set.rename_scope(channel_scope(old), channel_scope(new))
    for subscription in await records.origins.within(THREAD, f"{old}/"):
        moved = replace(ThreadAddress.of(subscription.origin), channel=new)
        await records.origins.save(replace(subscription, origin=moved.origin))
    # Last, or a reply under the new id would have its thread learnt a second time.
    channels = workspace.engine.channels
    if learning := await channels.learning(old):
        await channels.start_learning(new, learning)
        await channels.stop_learning(old)
