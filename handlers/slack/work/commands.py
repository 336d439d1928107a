"""The slash commands that look things up. Only their sender sees the reply."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from bot.answering.answer import Answer, Place, Question
from bot.errors import BotError
from bot.jobs.job import Job, Lane, Task
from bot.words import clip, count
from handlers.slack.messages import as_plain
from handlers.slack.outlets import PrivateReply
from handlers.slack.readers import ReadersUnknownError, is_dm
from handlers.slack.views.answers import answer_message
from handlers.slack.views.blocks import Message, notice
from handlers.slack.views.library import PAGE_SIZE, list_message, status_message
from handlers.slack.views.passages import search_message
from handlers.slack.views.scopes import NOT_INVITED, limit_of
from handlers.slack.views.text import line
from handlers.slack.work.settling import settle
from handlers.slack.work.venue import Venue, private_venue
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


async def _ask(workspace: Workspace, job: Job, command: Command) -> Message:
    question = Question(await _argument(workspace, command, "How much leave do I get?"))

    async def write(venue: Venue) -> Answer:
        return await workspace.engine.answerer.answer(question, venue.audience)

    def place(venue: Venue) -> Place:
        return Place(command.channel, venue.talk_scope)

    venue_now = partial(private_venue, workspace.readers, command.user)
    settled = await settle(
        workspace.engine, job.id, command.user, place, venue_now, write, private=True
    )
    assert settled is not None
    trace, venue = settled
    return answer_message(trace.answer, venue.notices, f"You asked: {line(question.text, 300)}")


async def _search(workspace: Workspace, _job: Job, command: Command) -> Message:
    question = Question(await _argument(workspace, command, "parental leave"))
    venue = await private_venue(workspace.readers, command.user)
    found = await workspace.engine.answerer.search(question, venue.audience)
    return search_message(found.retrieval.passages, venue.notices)


async def _list(workspace: Workspace, _job: Job, command: Command) -> Message:
    documents = workspace.engine.records.documents
    audience = await workspace.readers.alone(command.user)
    totals = await documents.totals(audience)
    wanted = int(command.argument[:9]) if command.argument.isdecimal() else 1
    page = max(1, min(wanted, -(-totals.documents // PAGE_SIZE)))
    listed = await documents.page(audience, (page - 1) * PAGE_SIZE, PAGE_SIZE)
    return list_message(listed, totals, page)


async def _status(workspace: Workspace, _job: Job, command: Command) -> Message:
    engine = workspace.engine
    totals = await engine.records.documents.totals(await workspace.readers.alone(command.user))
    here = await describe_limits(workspace, command.channel, command.user)
    if here is None and is_dm(command.channel):
        here = "In a DM with me, I answer from all that you may read."
    here = here or (
        "Everyone here is a full member, so my replies here use the documents for the workspace, "
        "the company, everyone, and this conversation."
    )
    return status_message(totals, engine.settings, engine.chat is not None, here)


async def _remove(workspace: Workspace, _job: Job, command: Command) -> Message:
    name = await _argument(workspace, command, "a title, an address or an id")
    actor = await workspace.readers.actor(command.user)
    document = await workspace.engine.finder.find(name.strip('`"“”'), actor)
    await workspace.engine.manager.remove([document.id], actor)
    shown = f"“{document.title}”" if actor.may_read(document.scope) else "your document"
    return notice(f"I removed {shown}. No answer will use it again.")


async def _flags(workspace: Workspace, _job: Job, command: Command) -> Message:
    actor = await workspace.readers.actor(command.user)
    cases = [
        case
        for case in (await workspace.engine.eval_set.load()).cases
        if case.status == "open" and all(map(actor.may_read, case.needs))
        if actor.reviewer or actor.id in case.flagged_by
    ]
    lines = [f"• {clip(case.question, 150)} ({case.id})" for case in cases[:PAGE_SIZE]]
    return notice("\n".join([f"{count(len(cases), 'open flag')} that you may see.", *lines]))


async def describe_limits(workspace: Workspace, channel: str, user: str) -> str | None:
    """What keeps the bot from answering fully in a conversation, if anything does."""
    if is_dm(channel):
        return None
    try:
        if not await workspace.readers.has_bot(channel):
            return NOT_INVITED
        return limit_of(await workspace.readers.conversation(channel, user))
    except ReadersUnknownError as error:
        return str(error)


VERBS: dict[str, Verb] = {
    "ask": _ask,
    "search": _search,
    "list": _list,
    "status": _status,
    "remove": _remove,
    "flags": _flags,
}
