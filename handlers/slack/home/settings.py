"""`/footnote settings`: offering the form, saving it, and saying what is set."""

import asyncio
from contextlib import suppress

from slack_bolt.async_app import AsyncAck, AsyncApp

from bot.channels import ChannelSettings
from bot.errors import BotError
from bot.library.rights import NotAllowedError
from bot.people import Standing
from bot.words import count
from handlers.slack.api import SLACK_ERRORS, Payload
from handlers.slack.home.settings_form import SETTINGS_FORM, entered_settings, settings_form
from handlers.slack.listeners.interactions import Gesture
from handlers.slack.outlets import whisper
from handlers.slack.readers import ReadersUnknownError, is_dm
from handlers.slack.views.blocks import notice
from handlers.slack.views.forms import entered
from handlers.slack.views.scopes import NOT_INVITED
from handlers.slack.workspace import Workspace

# The form must open within three seconds, with the user groups or without.
_GROUPS_SECONDS = 1.0


def register_settings(app: AsyncApp, workspace: Workspace) -> None:
    channels = workspace.engine.channels

    @app.view(SETTINGS_FORM)
    async def take_settings(ack: AsyncAck, body: Payload, view: Payload) -> None:
        user, channel = body["user"]["id"], view["private_metadata"]
        await _authorise(workspace, user, channel)
        settings = entered_settings(entered(view), await channels.get(channel))
        if errors := await _unfit_people(workspace, settings):
            await ack(response_action="errors", errors=errors)
            return
        await channels.set(channel, settings)
        await workspace.promptly(_confirm(workspace, user, channel, settings))
        await ack()


async def offer_settings_form(workspace: Workspace, gesture: Gesture) -> None:
    channel = gesture.channel or ""
    groups = workspace.spawn(_user_groups(workspace))
    try:
        await _authorise(workspace, gesture.user, channel)
        form = settings_form(channel, await workspace.engine.channels.get(channel), await groups)
        await gesture.offer(workspace, form)
    except BotError as error:
        await gesture.tell(workspace.api, str(error))


async def describe_settings(workspace: Workspace, settings: ChannelSettings) -> str:
    """In plain text, with names in place of mentions."""
    if settings.off:
        return "I'm switched off here. A reviewer can change that with /footnote settings."
    names = await workspace.directory.names({*settings.experts, *settings.reviewers})
    experts = [names.get(user, user) for user in settings.experts]
    experts += [count(len(settings.expert_groups), "user group")] if settings.expert_groups else []
    reviewers = [names.get(user, user) for user in settings.reviewers]
    sentences = {
        "Here I answer when I'm mentioned.": True,
        "The person who asked can follow up without a mention.": settings.follow_ups,
        "I also answer new questions unprompted, when I'm confident.": settings.unprompted,
        f"I search only documents tagged {' or '.join(settings.tags)}.": settings.tags,
        f"Experts: {', '.join(experts)}.": experts,
        f"This channel's own reviewers: {', '.join(reviewers)}.": reviewers,
    }
    return " ".join(sentence for sentence, holds in sentences.items() if holds)


async def _authorise(workspace: Workspace, user: str, channel: str) -> None:
    if is_dm(channel):
        raise BotError("Settings belong to a channel. Run /footnote settings in that channel.")
    if not await workspace.readers.has_bot(channel):
        raise BotError(NOT_INVITED)
    if not await workspace.engine.channels.may_set_up(channel, await workspace.readers.actor(user)):
        raise NotAllowedError(
            "Only reviewers who are in this channel can change its settings. "
            "/footnote status shows them."
        )


async def _user_groups(workspace: Workspace) -> dict[str, str]:
    """A free plan has none, and refuses the call."""
    with suppress(TimeoutError, *SLACK_ERRORS):
        async with asyncio.timeout(_GROUPS_SECONDS):
            listed = await workspace.api.read("usergroups.list", patience_seconds=0)
            return {each["id"]: each["handle"] or each["name"] for each in listed["usergroups"]}
    return {}


async def _unfit_people(workspace: Workspace, settings: ChannelSettings) -> dict[str, str]:
    try:
        people = await workspace.directory.people({*settings.experts, *settings.reviewers})
    except SLACK_ERRORS as error:
        raise ReadersUnknownError(error) from None
    errors = {}
    if any(people[u].standing in (Standing.BOT, Standing.DEACTIVATED) for u in settings.experts):
        errors["experts"] = "An app or a deactivated person can't be an expert. Take them out."
    if any(people[u].standing is not Standing.MEMBER for u in settings.reviewers):
        errors["reviewers"] = "Only full members can review. Take the others out."
    return errors


async def _confirm(
    workspace: Workspace, user: str, channel: str, settings: ChannelSettings
) -> None:
    text = f"Saved. {await describe_settings(workspace, settings)}"
    if unused := await _unused_tags(workspace, channel, settings):
        text += (
            f"\nNo document that I may use here is tagged {' or '.join(unused)} yet. "
            "The form of /footnote add takes tags."
        )
    with suppress(*SLACK_ERRORS):
        await whisper(workspace.api, channel, user, notice(text), None)


async def _unused_tags(workspace: Workspace, channel: str, settings: ChannelSettings) -> list[str]:
    """One mistyped tag would leave the channel with no answers, and nobody would know why."""
    if settings.tags:
        with suppress(ReadersUnknownError):
            documents = workspace.engine.records.documents
            used = {
                tag.casefold()
                for scope in (await workspace.readers.conversation(channel)).audience.scopes
                for document in await documents.in_scope(scope)
                for tag in document.tags
            }
            return [tag for tag in settings.tags if tag not in used]
    return []
