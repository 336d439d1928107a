"""The forms, buttons and shortcut that add and change documents."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from slack_bolt.async_app import AsyncAck, AsyncApp

from bot.access import Scope, channel_scope, parse_scope, user_scope
from bot.errors import BotError
from bot.library.finding import NoSuchDocumentError
from bot.library.rights import MEMBERS_ONLY
from bot.store.origins import Labels
from handlers.slack.api import Payload
from handlers.slack.listeners.interactions import Gesture
from handlers.slack.messages import as_plain, only_urls, unquoted, written
from handlers.slack.readers import ReadersUnknownError, is_dm
from handlers.slack.sources.threads import ThreadAddress
from handlers.slack.views.document_forms import ADD_FORM, CHANGE_FORM, add_form, change_form
from handlers.slack.views.forms import entered
from handlers.slack.views.receipts import CHANGE_SCOPE, REPLACE
from handlers.slack.work.additions import Add
from handlers.slack.work.changes import Change, Replace, referred_to
from handlers.slack.workspace import Workspace

ADD_SHORTCUT = "add_to_footnote"

# A trigger lasts three seconds, and opening the form takes some of them.
_LOOKUP_SECONDS = 1.5


def register_documents(app: AsyncApp, workspace: Workspace) -> None:
    @app.view(ADD_FORM)
    async def take_add_form(ack: AsyncAck, body: Payload, view: Payload) -> None:
        values = entered(view)
        request = _addition(values, view["private_metadata"])
        if values.get("urls") and not request.urls:
            errors = {"urls": "Write whole addresses, such as https://example.com/handbook."}
        elif not (request.urls or request.files or request.note):
            errors = {"note": "Choose a file, give an address, or write a note."}
        else:
            await workspace.jobs.accept(request, key=view["id"], sender=body["user"]["id"])
            await ack()
            return
        await ack(response_action="errors", errors=errors)

    @app.action(CHANGE_SCOPE)
    async def take_change_click(ack: AsyncAck, body: Payload) -> None:
        await workspace.promptly(offer_change_form(workspace, Gesture.of(body)))
        await ack()

    @app.view(CHANGE_FORM)
    async def take_change_form(ack: AsyncAck, body: Payload, view: Payload) -> None:
        values = entered(view)
        reference, _, channel = view["private_metadata"].partition(" ")
        official = bool(values["official"]) if "official" in values else None
        change = Change(reference, channel or None, _scope(values), values.get("expires"), official)
        await workspace.jobs.accept(change, key=view["id"], sender=body["user"]["id"])
        await ack()

    @app.action(REPLACE)
    async def take_replacement(ack: AsyncAck, body: Payload) -> None:
        click = Gesture.of(body)
        new_id, _, old_id = click.value.partition(" ")
        request = Replace(new_id, old_id, click.response_url)
        await workspace.jobs.accept(request, key=click.trigger_id, sender=click.user)
        await ack()

    @app.message_shortcut(ADD_SHORTCUT)
    async def take_shortcut(ack: AsyncAck, body: Payload) -> None:
        shortcut, channel, raw = Gesture.of(body), body["channel"]["id"], body["message"]
        message = written(raw, channel)
        thread = raw.get("thread_ts") or raw["ts"]
        address = ThreadAddress(channel, thread, message.ts if message else thread)
        only_files = message and message.files and not message.text and not raw.get("reply_count")
        request = Add(
            channel,
            files=message.files if message else (),
            thread=None if only_files else address,
            response_url=shortcut.response_url,
            message=message,
        )
        await workspace.jobs.accept(request, key=shortcut.trigger_id, sender=shortcut.user)
        await ack()


async def offer_add_form(workspace: Workspace, gesture: Gesture) -> None:
    """If Slack is slow to say who is here, the form starts from the narrowest readers."""
    user, channel = gesture.user, gesture.channel or ""
    scope = channel_scope(channel) if channel and not is_dm(channel) else user_scope(user)
    member = True
    with suppress(TimeoutError, ReadersUnknownError):
        async with asyncio.timeout(_LOOKUP_SECONDS):
            member = (await workspace.readers.actor(user, with_conversations=False)).member
            scope = await workspace.readers.default_scope(channel, user) if channel else scope
    if member:
        await gesture.offer(workspace, add_form(user, channel, scope))
    else:
        await gesture.tell(workspace.api, MEMBERS_ONLY)


async def offer_change_form(
    workspace: Workspace, gesture: Gesture, name: str | None = None
) -> None:
    """For the named document, or else those that the pressed button stands for."""
    try:
        actor = await workspace.readers.actor(gesture.user)
        if name is not None:
            (name,) = await as_plain([unquoted(name)], workspace.directory)
            gesture = replace(gesture, value=(await workspace.engine.finder.find(name, actor)).id)
        documents = await referred_to(workspace.engine, gesture.value)
        first = next((d for d in documents if actor.may_read(d.scope)), None)
        if first is None:
            raise NoSuchDocumentError
        if not (actor.may_change(first) or actor.may_review(first)):
            raise BotError("Only its owner or a reviewer can change that.")
    except BotError as error:
        await gesture.tell(workspace.api, str(error))
        return
    await gesture.offer(workspace, change_form(actor, gesture.channel, gesture.value, first))


def _addition(values: Payload, channel: str) -> Add:
    tags = tuple(tag.strip() for tag in (values.get("tags") or "").split(",") if tag.strip())
    return Add(
        channel,
        urls=only_urls(_as_markup(values.get("urls") or "")),
        crawl=bool(values.get("crawl")),
        note=_as_markup(values.get("note") or ""),
        files=tuple(values.get("files") or ()),
        scope=_scope(values),
        labels=Labels(tags or None, values.get("expires")),
    )


def _as_markup(typed: str) -> str:
    """A form's text arrives as it was typed, unlike a message's."""
    return typed.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _scope(values: Payload) -> Scope | None:
    if conversation := values.get("conversation"):
        return channel_scope(conversation)
    return parse_scope(values["scope"]) if values.get("scope") else None
