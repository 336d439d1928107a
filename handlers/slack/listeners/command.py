"""The slash command."""

from slack_bolt.async_app import AsyncAck, AsyncApp

from bot.conversation import is_question
from handlers.slack.api import Payload
from handlers.slack.home.settings import offer_settings_form
from handlers.slack.listeners.documents import offer_add_form, offer_change_form
from handlers.slack.listeners.interactions import Gesture
from handlers.slack.messages import only_urls, well_formed
from handlers.slack.outlets import ephemeral
from handlers.slack.views.answers import WORKING
from handlers.slack.views.blocks import Message, notice, section
from handlers.slack.views.help import help_message
from handlers.slack.views.receipts import reading_message
from handlers.slack.views.text import line
from handlers.slack.work.additions import Add
from handlers.slack.work.commands import VERBS, Command
from handlers.slack.work.learning import Learn
from handlers.slack.workspace import Workspace

COMMAND = "/footnote"

_OTHER_VERBS = ("add", "edit", "learn", "unlearn", "settings", "help")


def register_command(app: AsyncApp, workspace: Workspace) -> None:
    @app.command(COMMAND)
    async def take_command(ack: AsyncAck, command: Payload) -> None:
        verb, argument = _parse(well_formed(command.get("text") or ""))
        reply = await _dispatch(workspace, command, verb, argument)
        await (ack(ephemeral(reply)) if reply else ack())


async def _dispatch(
    workspace: Workspace, payload: Payload, verb: str, argument: str
) -> Message | None:
    """Start the work, and give what to show at once."""
    user, channel, url = payload["user_id"], payload["channel_id"], payload["response_url"]

    async def accept(request: object) -> None:
        await workspace.jobs.accept(request, key=payload["trigger_id"], sender=user)

    if verb == "add" and not argument:
        await workspace.promptly(offer_add_form(workspace, Gesture.of(payload)))
    elif verb == "add":
        await accept(_addition(argument, channel, url))
        return reading_message(0)
    elif verb == "edit" and argument:
        await workspace.promptly(offer_change_form(workspace, Gesture.of(payload), argument))
    elif verb == "edit":
        return notice("Say which one, like this: /footnote edit a title, an address or an id")
    elif verb in ("learn", "unlearn"):
        if argument.casefold() not in ("", "stop", "undo", "off"):
            return notice("Use /footnote learn or /footnote unlearn, in the channel itself.")
        await accept(Learn(channel, url, undo=verb == "unlearn" or bool(argument)))
    elif verb == "settings":
        await workspace.promptly(offer_settings_form(workspace, Gesture.of(payload)))
    elif verb in VERBS:
        await accept(Command(verb, argument, user, channel, url))
        return WORKING if verb in ("ask", "search", "preview") else None
    else:
        return _help(workspace, verb)
    return None


def _help(workspace: Workspace, verb: str) -> Message:
    how_to = help_message(workspace.engine.settings)
    if verb in ("", "help"):
        return how_to
    unknown = (
        f"I have no “{line(verb, 60)}” command. To ask a question, start with `/footnote ask`."
    )
    return Message(unknown, [section(unknown), *how_to.blocks])


def _addition(argument: str, channel: str, response_url: str) -> Add:
    word, rest = _first_word(argument)
    if word == "site" and (sites := only_urls(rest)):
        return Add(channel, urls=sites, crawl=True, response_url=response_url)
    urls = only_urls(argument)
    return Add(channel, urls=urls, note="" if urls else argument, response_url=response_url)


def _parse(text: str) -> tuple[str, str]:
    """A question needs no `ask` in front of it."""
    verb, argument = _first_word(text)
    if verb not in (*VERBS, *_OTHER_VERBS) and argument and is_question(text):
        return "ask", text.strip()
    return verb, argument


def _first_word(text: str) -> tuple[str, str]:
    word, rest, *_ = [*text.split(maxsplit=1), "", ""]
    return word.casefold(), rest.strip()
