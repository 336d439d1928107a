"""A mention or a DM: one reply in its thread, and perhaps a second for the asker alone."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from bot.access import Audience
from bot.answering.answer import Answer, Place, Question, Trace
from bot.answering.history import Said, history_of
from bot.jobs.job import Job, Lane, Task
from bot.retrieval.passage import Passage
from handlers.slack.api import SlackRefusedError
from handlers.slack.messages import Written, as_plain, without_mention
from handlers.slack.outlets import PostedMessage, PrivateReply, whisper
from handlers.slack.readers import is_dm
from handlers.slack.views.answers import WORKING, answer_message, progress_message
from handlers.slack.views.blocks import notice
from handlers.slack.views.library import HELP
from handlers.slack.views.text import line
from handlers.slack.work.progress import Allowance, LiveMessage
from handlers.slack.work.settling import settle
from handlers.slack.work.venue import Venue, channel_venue, private_venue
from handlers.slack.workspace import Workspace

# Of the 50 edits a minute that Slack allows a workspace; final answers need the rest.
_PROGRESS_EDITS_A_MINUTE = 15
_PARTIAL = "I couldn't read all of this thread, so I may have missed some of its context."
_UNREAD_FILES = (
    "I didn't read the attached file. To have me use it, send it again and say “add this”."
)
_ONLY_YOU = "Only you can see this. It draws on documents that not everyone here may read."


@dataclass(frozen=True, slots=True)
class Asked:
    message: Written
    shared: bool = False
    """Whether the event said that the channel is shared with another organisation."""


def question_task(workspace: Workspace) -> Task[Asked]:
    edits = Allowance(_PROGRESS_EDITS_A_MINUTE)

    async def run(job: Job, asked: Asked) -> None:
        await _Turn(workspace, job, asked, edits).take()

    async def report(job: Job, asked: Asked, failure: str) -> None:
        await _Turn(workspace, job, asked, edits).report(failure)

    return Task("question", Lane.QUESTIONS, Asked, run, report)


class _Turn:
    def __init__(self, workspace: Workspace, job: Job, asked: Asked, edits: Allowance) -> None:
        self._workspace = workspace
        self._engine = workspace.engine
        self._job = job
        self._message = message = asked.message
        self._shared = asked.shared
        self._edits = edits
        self._reply = PostedMessage(workspace.api, job, "reply", message.channel, message.thread)
        self._notices = [_UNREAD_FILES] if message.files else []
        self._said: list[Said] = []
        self._traces: list[Trace] = []

    async def take(self) -> None:
        try:
            if not self._job.progress.get("answered") and self._reply.posted is None:
                await self._reply.hint(WORKING)
            await self._read_thread()
            if not self._said[-1].text or self._said[-1].text.casefold() == "help":
                await self._reply.show(HELP)
                return
            trace = await self._answer_here()
        except SlackRefusedError as error:
            await self._tell_privately(
                f"Slack wouldn't let me reply to your question ({error.code}). Ask me here instead."
            )
            return
        if trace and not trace.private:
            await self._answer_asker_alone(trace.answer)

    async def report(self, failure: str) -> None:
        """The channel's answer, once it is there, is never replaced by an error."""
        if not self._job.progress.get("answered"):
            with suppress(SlackRefusedError):
                await self._reply.show(notice(failure))
                return
        await self._tell_privately(failure)

    async def _tell_privately(self, text: str) -> None:
        await PrivateReply(self._workspace.api, self._job).show(notice(text))

    async def _read_thread(self) -> None:
        """The last of `_said` is then the question."""
        message, workspace = self._message, self._workspace
        earlier = await workspace.threads.before(message)
        self._notices += [_PARTIAL] if earlier.partial else []
        self._traces = await self._engine.records.traces.in_thread(message.channel, message.thread)
        self._said = [
            # The copy of a private answer starts a thread whose question was asked elsewhere.
            Said(trace.place.message, trace.asker, trace.answer.question.text)
            for trace in self._traces
            if trace.place.conversation != message.channel and trace.place.message
        ]
        self._said += earlier.said
        bare = without_mention(message.text, workspace.identity.user_id)
        text, self._forwarded = await as_plain([bare, message.forwarded], workspace.directory)
        if not text and self._forwarded:
            text, self._forwarded = self._forwarded, ""
        # A bare mention asks for an answer to the message above it.
        if text or not self._said:
            self._said.append(Said(message.ts, message.user, text))

    async def _question_for(self, audience: Audience) -> Question:
        *before, asked = self._said
        history = await history_of(before, self._traces, audience, self._engine.records.documents)
        return Question(asked.text, history.exchanges, history.provenance, self._forwarded)

    def _place(self, venue: Venue) -> Place:
        message = self._message
        return Place(message.channel, venue.talk_scope, message.thread, self._said[-1].id)

    async def _venue(self) -> Venue:
        message, readers = self._message, self._workspace.readers
        if is_dm(message.channel):
            return await private_venue(readers, message.user)
        return await channel_venue(readers, message.channel, message.user, shared=self._shared)

    async def _answer_here(self) -> Trace | None:
        job, private = self._job, is_dm(self._message.channel)
        if job.progress.get("answered"):
            return await self._engine.records.traces.get(job.id)
        settled = await settle(
            self._engine, job.id, job.sender, self._place, self._venue, self._write, private=private
        )
        assert settled is not None
        trace, venue = settled
        await self._reply.show(answer_message(trace.answer, [*venue.notices, *self._notices]))
        await self._note_post(trace, self._reply)
        await job.remember(answered=True)
        return trace

    async def _write(self, venue: Venue) -> Answer:
        question = await self._question_for(venue.audience)
        drawn_on = question.provenance

        async def may_show() -> bool:
            audience = (await self._venue()).audience
            return await self._engine.records.documents.usable(drawn_on, audience)

        async def on_progress(text: str, passages: tuple[Passage, ...]) -> None:
            nonlocal drawn_on
            for passage in passages:
                drawn_on |= passage.document.provenance
            live.offer(progress_message(text, passages))

        async with LiveMessage(self._reply, self._edits, may_show) as live:
            return await self._engine.answerer.answer(question, venue.audience, on_progress)

    async def _answer_asker_alone(self, shared: Answer) -> None:
        job, message, api = self._job, self._message, self._workspace.api
        in_use = await self._engine.records.documents.scopes_in_use()
        if in_use <= shared.audience.scopes:
            return

        async def write(venue: Venue) -> Answer | None:
            if not in_use & (venue.audience.scopes - shared.audience.scopes):
                return None
            question = await self._question_for(venue.audience)
            return await self._engine.answerer.answer_beyond(question, venue.audience, shared)

        venue_now = partial(private_venue, self._workspace.readers, message.user)
        settled = await settle(
            self._engine, f"{job.id}-2", job.sender, self._place, venue_now, write, private=True
        )
        if settled is None:
            return
        trace = settled[0]
        if not job.progress.get("whispered"):
            with suppress(SlackRefusedError):
                shown = answer_message(trace.answer, heading=_ONLY_YOU)
                await whisper(api, message.channel, message.user, shown, message.thread)
            await job.remember(whispered=True)
        # Slack doesn't keep ephemeral messages.
        asked = line(trace.answer.question.text, 300)
        copy = PostedMessage(api, job, "copy", message.user)
        heading = f"You asked in <#{message.channel}>: {asked}"
        with suppress(SlackRefusedError):
            await copy.show(answer_message(trace.answer, heading=heading))
            await self._note_post(trace, copy)

    async def _note_post(self, trace: Trace, post: PostedMessage) -> None:
        if post.posted:
            channel, ts = post.posted
            await self._engine.records.traces.save(replace(trace, posted_in=channel, posted_as=ts))
