"""A message with what came before it in its thread, and the question that they make."""

from dataclasses import dataclass

from bot.access import Audience
from bot.answering.answer import Question, Trace
from bot.answering.history import Said, history_of
from bot.conversation import points_above, up_to_question
from bot.store.documents import Documents
from handlers.slack.messages import Written, as_plain, names_someone, without_mention
from handlers.slack.workspace import Workspace


@dataclass(frozen=True, slots=True)
class ThreadContext:
    asked: Said
    """The question. Its text is empty if there is none."""
    before: tuple[Said, ...]
    traces: tuple[Trace, ...]
    forwarded: str
    partial: bool

    async def question_for(
        self, audience: Audience, tags: tuple[str, ...], documents: Documents
    ) -> Question:
        history = await history_of(self.before, self.traces, audience, documents)
        return Question(
            self.asked.text, history.exchanges, history.provenance, self.forwarded, tags
        )


async def read_thread(workspace: Workspace, message: Written) -> ThreadContext:
    earlier = await workspace.threads.before(message)
    traces = await workspace.engine.records.traces.in_thread(message.channel, message.thread)
    said = [
        # The copy of a private answer starts a thread whose question was asked elsewhere.
        Said(trace.place.message, trace.asker, trace.answer.question.text)
        for trace in traces
        if trace.place.conversation != message.channel and trace.place.message
    ]
    said += earlier.said
    bare = without_mention(message.text, workspace.identity.user_id)
    text, forwarded = await as_plain([bare, message.forwarded], workspace.directory)
    if not points_above(text):
        said.append(Said(message.ts, message.user, text, names_someone(bare)))
    elif forwarded:
        said.append(Said(message.ts, message.user, forwarded))
        forwarded = ""
    else:
        said = up_to_question(said) or [Said(message.ts, message.user, "")]
    return ThreadContext(said[-1], tuple(said[:-1]), tuple(traces), forwarded, earlier.partial)
