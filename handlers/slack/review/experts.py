"""The "Ask a person" button."""

from dataclasses import dataclass

from bot.answering.answer import Trace
from bot.errors import BotError
from bot.jobs.job import Job, Lane, Task
from handlers.slack.listeners.interactions import Gesture
from handlers.slack.outlets import PostedMessage
from handlers.slack.views.blocks import Message, context, section
from handlers.slack.views.text import line
from handlers.slack.workspace import Workspace

_KEEP_IT = (
    "Once someone has replied, choose *Add to Footnote* in that reply's ⋮ menu, and I'll know the "
    "answer next time."
)


@dataclass(frozen=True, slots=True)
class AskExperts:
    channel: str
    thread: str


async def ask_experts(workspace: Workspace, click: Gesture, trace: Trace | None) -> None:
    if trace is None or trace.private or not trace.place.thread:
        raise BotError("I can only tag people under a question in a channel. Ask it there.")
    channel = trace.place.conversation
    if click.channel != channel:
        raise BotError("That button only works under its own answer.")
    if not await _tags(workspace, channel):
        raise BotError(
            "No experts are set for this conversation, so I have nobody to tag. Mention a "
            "colleague in the thread, or ask a reviewer to name some with /footnote settings."
        )
    request, key = AskExperts(channel, trace.place.thread), f"{channel}:{trace.place.message}"
    if not await workspace.jobs.accept(request, key=key, sender=click.user):
        raise BotError("The experts have already been asked about this question.")


def experts_task(workspace: Workspace) -> Task[AskExperts]:
    async def run(job: Job, request: AskExperts) -> None:
        tags = " ".join(await _tags(workspace, request.channel))
        name = (await workspace.directory.names([job.sender])).get(job.sender, "Someone")
        text = f"{tags} {line(name, 80)} would like a person to answer the question above."
        post = PostedMessage(workspace.api, job, "tags", request.channel, request.thread)
        await post.show(Message(text, [section(text), context(_KEEP_IT)]))

    return Task("ask experts", Lane.QUESTIONS, AskExperts, run)


async def _tags(workspace: Workspace, channel: str) -> list[str]:
    settings = await workspace.engine.channels.get(channel)
    groups = (f"<!subteam^{group}>" for group in settings.expert_groups)
    return [*(f"<@{user}>" for user in settings.experts), *groups]
