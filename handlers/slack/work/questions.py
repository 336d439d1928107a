"""A question in a message: one reply in its thread, and perhaps a second for the asker alone."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from bot.access import Audience
from bot.answering.answer import Answer, Place, Question, Trace
from bot.conversation import is_complaint, is_follow_up
from bot.jobs.job import Job, Lane, Task
from bot.retrieval.passage import Passage
from handlers.slack.api import SlackRefusedError
from handlers.slack.home.agent_view import session_status
from handlers.slack.messages import Written
from handlers.slack.outlets import PostedMessage, PrivateReply, whisper
from handlers.slack.pace import Allowance
from handlers.slack.readers import is_dm
from handlers.slack.views.answers import WORKING, answer_message, progress_message
from handlers.slack.views.blocks import notice
from handlers.slack.views.help import help_message
from handlers.slack.views.text import line
from handlers.slack.work.progress import LiveMessage
from handlers.slack.work.settling import settle
from handlers.slack.work.thread_context import read_thread
from handlers.slack.work.venue import Venue, channel_venue, private_venue, tag_notices
from handlers.slack.workspace import Workspace

# Of the 50 edits a minute that Slack allows a workspace; final answers need the rest.
_PROGRESS_EDITS_A_MINUTE = 15
_ASKING_FOR_HELP = ("", "help", "add", "add this", "list", "status", "what can you do")
_PARTIAL = "I couldn't read all of this thread, so I may have missed some of its context."
_UNREAD_FILES = (
    "I didn't read the attached file. To have me use it, send it again and say “add this”."
)
_NO_DOCUMENTS = (
    "I have no documents to use here yet. /footnote add adds some, and /footnote status says "
    "which kinds I may use here."
)
_PLEASE_FLAG = "Sorry about that. Press Flag answer under it, so that a reviewer can correct it."
_UNPROMPTED = "I answered without being mentioned, because the documents seem to cover this."
_WITHDRAWN = "The documents have changed, and I'm no longer sure of an answer."
_ONLY_YOU = "Only you can see this. It draws on documents that not everyone here may read."
_SWITCHED_OFF = (
    "A reviewer has switched me off in this conversation. Send me a DM, or use /footnote ask."
)


@dataclass(frozen=True, slots=True)
class Asked:
    message: Written
    shared: bool = False
    """Whether the event said that the channel is shared with another organisation."""
    overheard: bool = False
    """It has no mention and is not a DM, so it may rightly get no reply."""


def question_task(workspace: Workspace) -> Task[Asked]:
    edits = Allowance(_PROGRESS_EDITS_A_MINUTE)

    async def run(job: Job, asked: Asked) -> None:
        async with session_status(workspace, asked.message):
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
        self._overheard = asked.overheard
        self._unprompted = asked.overheard and message.thread == message.ts
        self._edits = edits
        self._reply = PostedMessage(workspace.api, job, "reply", message.channel, message.thread)

    async def take(self) -> None:
        if not self._has_begun and not await self._is_wanted():
            return
        try:
            if self._reply.posted is None and not self._unprompted:
                await self._reply.hint(WORKING)
            self._thread = await read_thread(self._workspace, self._message)
            if self._thread.asked.text.casefold().rstrip("?!.") in _ASKING_FOR_HELP:
                await self._explain()
                return
            if self._thread.traces and is_complaint(self._thread.asked.text):
                await self._reply.show(notice(_PLEASE_FLAG))
                return
            trace = await self._answer_here()
        except SlackRefusedError as error:
            if not self._overheard:
                await self._tell_privately(
                    f"Slack wouldn't let me reply to your question ({error.code}). "
                    "Ask me here instead."
                )
            return
        if trace and not trace.private:
            await self._engine.channels.note_visit(self._message.channel, self._job.id)
            await self._answer_asker_alone(trace.answer)

    async def report(self, failure: str) -> None:
        """The channel's answer, once it is there, is never replaced by an error."""
        if not self._has_begun and (self._unprompted or not await self._is_wanted()):
            return
        if not self._job.progress.get("answered"):
            with suppress(SlackRefusedError):
                await self._reply.show(notice(failure))
                return
        await self._tell_privately(failure)

    @property
    def _has_begun(self) -> bool:
        return bool(self._job.progress.get("reply") or self._job.progress.get("follows_up"))

    async def _is_wanted(self) -> bool:
        message = self._message
        if (await self._engine.channels.get(message.channel)).off:
            if not self._overheard:
                await PrivateReply(
                    self._workspace.api,
                    self._job,
                    channel=message.channel,
                    thread=message.thread_ts,
                ).show(notice(_SWITCHED_OFF))
            return False
        if self._overheard and not self._unprompted:
            thread = await read_thread(self._workspace, message)
            is_whole = not thread.partial and thread.asked.id == message.ts
            if not (is_whole and is_follow_up(thread.asked, thread.before, thread.traces)):
                return False
            # The thread may have moved on by the time that this job is taken up again.
            await self._job.remember(follows_up=True)
        return True

    async def _explain(self) -> None:
        if not self._unprompted:
            how_to = help_message(self._engine.settings)
            await self._reply.show(notice(_UNREAD_FILES) if self._message.files else how_to)

    async def _tell_privately(self, text: str) -> None:
        await PrivateReply(self._workspace.api, self._job).show(notice(text))

    async def _question_for(self, audience: Audience) -> Question:
        tags = (await self._engine.channels.get(self._message.channel)).tags
        return await self._thread.question_for(audience, tags, self._engine.records.documents)

    def _place(self, venue: Venue) -> Place:
        message = self._message
        return Place(message.channel, venue.talk_scope, message.thread, self._thread.asked.id)

    async def _venue(self) -> Venue:
        message, readers = self._message, self._workspace.readers
        if is_dm(message.channel):
            return await private_venue(readers, message.user)
        return await channel_venue(readers, message.channel, message.user, shared=self._shared)

    async def _answer_here(self) -> Trace | None:
        job, private = self._job, is_dm(self._message.channel)
        if job.progress.get("answered"):
            return await self._engine.records.traces.get(job.id)
        write = self._write_if_confident if self._unprompted else self._write
        settled = await settle(
            self._engine, job.id, job.sender, self._place, self._venue, write, private=private
        )
        if settled is None:
            if self._has_begun:
                await self._reply.show(notice(_WITHDRAWN))
            return None
        trace, venue = settled
        notices = [
            *venue.notices,
            *([_NO_DOCUMENTS] if await self._has_nothing_for(trace.answer, venue) else []),
            *([_UNREAD_FILES] if self._message.files else []),
            *([_PARTIAL] if self._thread.partial else []),
            *([_UNPROMPTED] if self._unprompted else []),
            *tag_notices(trace.answer.question.tags, found=not trace.answer.abstained),
        ]
        await self._reply.show(answer_message(trace.answer, notices))
        await self._note_post(trace, self._reply)
        await job.remember(answered=True)
        return trace

    async def _has_nothing_for(self, answer: Answer, venue: Venue) -> bool:
        if not answer.abstained or answer.passages or venue.notices:
            return False
        return not venue.audience.scopes & await self._engine.records.documents.scopes_in_use()

    async def _write_if_confident(self, venue: Venue) -> Answer | None:
        question = await self._question_for(venue.audience)
        answer = await self._engine.answerer.answer(question, venue.audience)
        return answer if answer.draft.is_confident else None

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
