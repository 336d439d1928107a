"""Mentions, DMs, and the other messages that keep threads and their documents current."""

import re

from slack_bolt.async_app import AsyncApp

from bot.conversation import asks_back, is_new_question, is_question, last_answer
from bot.documents.readers.slack_markup import plain_text
from handlers.slack.api import Payload
from handlers.slack.messages import Written, names_someone, only_urls, without_mention, written
from handlers.slack.readers import is_dm
from handlers.slack.sources.threads import ThreadAddress
from handlers.slack.work.additions import Add
from handlers.slack.work.following import (
    ChannelChanged,
    ThreadChanged,
    is_followed,
    keep_threads_inside,
)
from handlers.slack.work.questions import Asked
from handlers.slack.workspace import Workspace

_ADD_THIS = re.compile(
    r"(?:(?:can|could|would) you\s+)?(?:please\W+)?(?:add|save|remember)\b"
    r"(?:\s+(?:this|these|that|it)(?:\s+(?:file|doc|document|thread|page|link)s?)?)?"
    r"(?:\s+to footnote)?(?:\W+please)?[\s.:!?]*(?P<rest>.*)",
    re.IGNORECASE | re.DOTALL,
)
_ADD_IT = re.compile(r"\b(?:add|save|remember) (?:this|these|it|them)\W*(?:please\W*)?$", re.I)
# "add a user to Okta" is a search, so a note needs a clearer sign.
_NOTE = re.compile(
    r"(?:please\W+)?(?:remember that\s|(?:add|save|remember)(?: this| that| a note| note)?:)(.+)",
    re.IGNORECASE | re.DOTALL,
)


def register_messages(app: AsyncApp, workspace: Workspace) -> None:
    @app.event("app_mention")
    async def take_mention(event: Payload, body: Payload) -> None:
        if message := written(event, event["channel"]):
            await _accept(workspace, message, body)

    @app.event("message")
    async def take_message(event: Payload, body: Payload) -> None:
        channel = event["channel"]
        match event.get("subtype"):
            case "message_changed":
                await _note_edit(workspace, event)
            case "message_deleted":
                await _note_deletion(workspace, event, event["deleted_ts"])
            case "channel_convert_to_private" | "channel_convert_to_public" as subtype:
                await workspace.readers.note_change(channel)
                if subtype.endswith("private"):
                    changed = ChannelChanged(channel, "private")
                    await workspace.jobs.accept(changed, key=_key(event), sender="slack")
                    await workspace.promptly(keep_threads_inside(workspace, channel))
            case _ if message := written(event, channel):
                # A mention's twin is not claimed here, or its `app_mention` could be lost.
                if is_dm(channel):
                    await _accept(workspace, message, body)
                elif await _may_be_for_the_bot(workspace, message):
                    await _overhear(workspace, message, body)
                if message.thread_ts:
                    await workspace.threads.note(message)
                    await _follow(workspace, event, message.thread, has_replies=True)


async def _accept(workspace: Workspace, message: Written, body: Payload) -> None:
    """Retries, twins and edits of one message share a key, and so one job."""
    edited = "edited" in body["event"]
    if edited and await _is_answered(workspace, message):
        return
    addition = _addition(message, workspace.identity.user_id)
    # Where the bot is switched off, the question's job says so.
    if addition and (await workspace.engine.channels.get(message.channel)).off:
        addition = None
    request = addition or Asked(message, _is_shared(body))
    accepted = await workspace.jobs.accept(
        request, key=f"{message.channel}:{message.ts}", sender=message.user
    )
    if accepted and message.thread == message.ts and not edited:
        await workspace.threads.begin(message)
    elif accepted:
        await workspace.threads.note(message)


async def _overhear(workspace: Workspace, message: Written, body: Payload) -> None:
    """It has a key of its own: if it gets no reply, a mention edited into it still must."""
    request = Asked(message, _is_shared(body), overheard=True)
    key = f"{message.channel}:{message.ts}:overheard"
    await workspace.jobs.accept(request, key=key, sender=message.user)


async def _may_be_for_the_bot(workspace: Workspace, message: Written) -> bool:
    """A quick sifting, so that what people say to each other is never stored as a job."""
    if names_someone(message.text):
        return False
    settings = await workspace.engine.channels.get(message.channel)
    if settings.off:
        return False
    text = plain_text(message.text, {})
    if message.thread == message.ts:
        return settings.unprompted and is_new_question(text)
    traces = await workspace.engine.records.traces.in_thread(message.channel, message.thread)
    last = last_answer(traces)
    if last is None or last.asker != message.user:
        return False
    # A question back invites a reply, whatever the channel's settings.
    return asks_back(last) or (settings.follow_ups and is_question(text))


async def _is_answered(workspace: Workspace, message: Written) -> bool:
    traces = await workspace.engine.records.traces.in_thread(message.channel, message.thread)
    return any(trace.place.message == message.ts for trace in traces)


def _is_shared(body: Payload) -> bool:
    return bool(body.get("is_ext_shared_channel"))


def _addition(message: Written, bot_user: str) -> Add | None:
    text = without_mention(message.text, bot_user)
    request = _ADD_THIS.fullmatch(text)
    rest = request["rest"] if request else text
    opens_a_dm = is_dm(message.channel) and message.thread == message.ts
    urls = only_urls(rest) if request or (opens_a_dm and not message.forwarded) else ()
    # A file that comes with a question is there to be asked about, not kept.
    is_meant = request or is_dm(message.channel) or _ADD_IT.search(text)
    is_offered = is_meant and not is_question(rest)
    if urls or (message.files and is_offered):
        return Add(message.channel, urls=urls, files=message.files, message=message)
    if (note := _NOTE.fullmatch(text)) and note[1].strip() and not is_question(note[1]):
        return Add(message.channel, note=note[1].strip(), message=message)
    if request and not rest and message.thread != message.ts:
        address = ThreadAddress(message.channel, message.thread, message.thread)
        return Add(message.channel, thread=address, message=message)
    return None


async def _note_edit(workspace: Workspace, event: Payload) -> None:
    edited, previous = event["message"], event.get("previous_message") or {}
    if edited.get("subtype") == "tombstone":
        await _note_deletion(workspace, event, edited["ts"])
    elif message := written(edited, event["channel"]):
        await workspace.threads.note(message)
        if edited.get("text") != previous.get("text"):
            await _follow(workspace, event, message.thread, has_replies=bool(message.thread_ts))


async def _note_deletion(workspace: Workspace, event: Payload, ts: str) -> None:
    thread = (event.get("previous_message") or {}).get("thread_ts") or ts
    await workspace.threads.note_deletion(event["channel"], thread, ts)
    await _follow(workspace, event, thread, has_replies=False)


async def _follow(workspace: Workspace, event: Payload, thread: str, *, has_replies: bool) -> None:
    if await is_followed(workspace, event["channel"], thread, has_replies=has_replies):
        changed = ThreadChanged(event["channel"], thread)
        await workspace.jobs.accept(changed, key=_key(event), sender="slack")


def _key(event: Payload) -> str:
    return f"{event['channel']}:{event.get('event_ts') or event['ts']}:{event.get('subtype')}"
