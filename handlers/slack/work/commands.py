"""The slash commands that look things up. Only their sender sees the reply."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from bot.answering.answer import Answer, Place, Question
from bot.errors import BotError
from bot.jobs.job import Job, Lane, Task
from handlers.slack.home.settings import describe_settings
from handlers.slack.messages import as_plain, unquoted
from handlers.slack.outlets import PrivateReply
from handlers.slack.readers import ReadersUnknownError, is_dm
from handlers.slack.review.lists import flags_command
from handlers.slack.views.answers import answer_message
from handlers.slack.views.blocks import Message, notice
from handlers.slack.views.library import PAGE_SIZE, list_message, page_count, status_message
from handlers.slack.views.passages import search_message
from handlers.slack.views.scopes import NOT_INVITED, limit_of
from handlers.slack.views.text import line
from handlers.slack.work.preview import parse_preview, preview_venue
from handlers.slack.work.removing import remove_once
from handlers.slack.work.settling import settle
from handlers.slack.work.venue import Venue, private_venue, tag_notices
from handlers.slack.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Command:
    verb: str
    argument: str
    """In Slack's markup."""
    user: str
    channel: str
    response_url: str


Verb = Callable[[Workspace, Job, Command], Awaitable[Message]]

_EXAMPLE = "How much leave do I get?"
_NO_LIMITS = (
    "Everyone here is a full member, so my replies here use the documents for the workspace, "
    "the company, everyone, and this conversation."
)


def command_task(workspace: Workspace) -> Task[Command]:
    def reply(job: Job, command: Command) -> PrivateReply:
        return PrivateReply(workspace.api, job, response_url=command.response_url)

    async def run(job: Job, command: Command) -> None:
        await reply(job, command).show(await VERBS[command.verb](workspace, job, command))

    async def report(job: Job, command: Command, failure: str) -> None:
        await reply(job, command).show(notice(failure))

    return Task("command", Lane.QUESTIONS, Command, run, report)


async def _argument(workspace: Workspace, command: Command, example: str) -> str:
    (text,) = await as_plain([command.argument], workspace.directory)
    if not text:
        raise BotError(f"Say more, like this: /footnote {command.verb} {example}")
    return text


async def _question(
    workspace: Workspace, command: Command, example: str, channel: str | None
) -> Question:
    """Restricted to the tags of `channel`, if it has any."""
    tags = (await workspace.engine.channels.get(channel)).tags if channel else ()
    return Question(await _argument(workspace, command, example), tags=tags)


async def _ask(workspace: Workspace, job: Job, command: Command) -> Message:
    question = await _question(workspace, command, _EXAMPLE, command.channel)
    venue_now = partial(private_venue, workspace.readers, command.user)
    return await _answer(workspace, job.id, command, question, venue_now, "You asked")


async def _preview(workspace: Workspace, job: Job, command: Command) -> Message:
    preview = parse_preview(command.argument, command.channel)
    venue_now = partial(preview_venue, workspace, command.user, preview.channel)
    asking = replace(command, argument=preview.question)
    question = await _question(workspace, asking, f"guest {_EXAMPLE}", preview.channel)
    whose = f"<#{preview.channel}>" if preview.channel else "a guest"
    # With a suffix, the trace counts neither as a question nor as a gap.
    trace_id, heading = f"{job.id}-preview", f"A preview for {whose}"
    return await _answer(workspace, trace_id, command, question, venue_now, heading)


async def _answer(
    workspace: Workspace,
    trace_id: str,
    command: Command,
    question: Question,
    venue_now: Callable[[], Awaitable[Venue]],
    heading: str,
) -> Message:
    async def write(venue: Venue) -> Answer:
        return await workspace.engine.answerer.answer(question, venue.audience)

    def place(venue: Venue) -> Place:
        return Place(command.channel, venue.talk_scope)

    settled = await settle(
        workspace.engine, trace_id, command.user, place, venue_now, write, private=True
    )
    assert settled is not None
    trace, venue = settled
    notices = [*venue.notices, *tag_notices(question.tags, found=not trace.answer.abstained)]
    heading = f"{heading}: {line(question.text, 300)}"
    return answer_message(trace.answer, notices, heading, private=True)


async def _search(workspace: Workspace, _job: Job, command: Command) -> Message:
    question = await _question(workspace, command, "parental leave", command.channel)
    venue = await private_venue(workspace.readers, command.user)
    found = (await workspace.engine.answerer.search(question, venue.audience)).retrieval.passages
    # The search took time, in which the person may have left a channel.
    venue = await private_venue(workspace.readers, command.user)
    passages = [each for each in found if each.document.scope in venue.audience.scopes]
    return search_message(passages, [*venue.notices, *tag_notices(question.tags, found=False)])


async def _list(workspace: Workspace, _job: Job, command: Command) -> Message:
    if command.argument and not command.argument.isdecimal():
        raise BotError(
            "Give a page number, like this: /footnote list 2. "
            "To find a document, use /footnote search."
        )
    documents = workspace.engine.records.documents
    audience = await workspace.readers.alone(command.user)
    totals = await documents.totals(audience)
    page = max(1, min(int(command.argument[:9] or 1), page_count(totals, PAGE_SIZE)))
    listed = await documents.page(audience, (page - 1) * PAGE_SIZE, PAGE_SIZE)
    return list_message(listed, totals, page)


async def _status(workspace: Workspace, _job: Job, command: Command) -> Message:
    engine = workspace.engine
    totals = await engine.records.documents.totals(await workspace.readers.alone(command.user))
    if is_dm(command.channel):
        here = ["In a DM with me, I answer from all that you may read."]
    else:
        limits = await describe_limits(workspace, command.channel, command.user)
        settings = await engine.channels.get(command.channel)
        here = [limits or _NO_LIMITS, await describe_settings(workspace, settings)]
    return status_message(totals, engine.settings, engine.chat is not None, here)


async def _remove(workspace: Workspace, job: Job, command: Command) -> Message:
    name = await _argument(workspace, command, "a title, an address or an id")
    actor = await workspace.readers.actor(command.user)
    document = await remove_once(workspace.engine, job, unquoted(name), actor)
    shown = f"“{document.title}”" if document and actor.may_read(document.scope) else "it"
    return notice(f"I removed {shown}. No answer will use it again.")


async def _flags(workspace: Workspace, _job: Job, command: Command) -> Message:
    return await flags_command(workspace, command.user, command.channel, command.argument)


async def describe_limits(workspace: Workspace, channel: str, user: str) -> str | None:
    """What keeps the bot from answering fully in a conversation, if anything does."""
    if not channel or is_dm(channel):
        return None
    try:
        if not await workspace.readers.has_bot(channel):
            return NOT_INVITED
        return limit_of(await workspace.readers.conversation(channel, user))
    except ReadersUnknownError as error:
        return str(error)


VERBS: dict[str, Verb] = {
    "ask": _ask,
    "preview": _preview,
    "search": _search,
    "list": _list,
    "status": _status,
    "remove": _remove,
    "flags": _flags,
}
