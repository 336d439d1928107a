"""What Slack's agent view shows besides messages. It is all ornament, so a failure is let pass."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bot.words import clip
from handlers.slack.api import SLACK_ERRORS
from handlers.slack.messages import Written
from handlers.slack.readers import ReadersUnknownError, is_dm
from handlers.slack.views.text import line
from handlers.slack.workspace import Workspace

# Slack shows four prompts at most, and one is for help.
_DOCUMENTS_SUGGESTED = 3


@asynccontextmanager
async def session_status(workspace: Workspace, message: Written) -> AsyncIterator[None]:
    """Show the thread as busy until the block ends, however it ends."""

    async def set_status(status: str) -> None:
        if workspace.identity.agent_view and is_dm(message.channel):
            session = {"channel_id": message.channel, "thread_ts": message.thread}
            with suppress(*SLACK_ERRORS):
                await workspace.api.call("agents.sessions.setStatus", status=status, **session)

    await set_status("processing")
    try:
        yield
    finally:
        await set_status("active")


async def suggest_prompts(workspace: Workspace, user: str, channel: str) -> None:
    """Questions about the newest documents that this person may read."""
    titles = []
    with suppress(ReadersUnknownError):
        audience = await workspace.readers.alone(user)
        newest = await workspace.engine.records.documents.page(audience, 0, _DOCUMENTS_SUGGESTED)
        titles = [document.title for document in newest if document.title.strip()]
    prompts = [
        {"title": clip(title, 60), "message": f"Tell me about {line(title, 150)}"}
        for title in dict.fromkeys(titles)
    ]
    prompts.append({"title": "How to use Footnote", "message": "help"})
    with suppress(*SLACK_ERRORS):
        await workspace.api.call(
            "assistant.threads.setSuggestedPrompts", channel_id=channel, prompts=prompts
        )
