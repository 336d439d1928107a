"""Noticing edits and deletions whose events never came, as when the bot was down."""

from bot.jobs.schedule import Chore
from bot.store.origins import THREAD, Subscription
from handlers.slack.api import SlackRefusedError
from handlers.slack.sources.files import FILE
from handlers.slack.sources.threads import ThreadAddress
from handlers.slack.work.following import learn_thread, withdraw_deleted
from handlers.slack.workspace import Workspace

_EVERY_SECONDS = 300
# Slack allows 50 thread reads a minute, and follow-ups need most of them.
_AT_A_TIME = 15
_CURSOR = "rechecked up to"


def rechecking_chore(workspace: Workspace) -> Chore:
    every = _EVERY_SECONDS if workspace.engine.settings.sync_hours else 0
    return Chore("recheck", every, lambda: recheck_saved(workspace))


async def recheck_saved(workspace: Workspace) -> None:
    """Look again at the next few files and threads, so that each has its turn."""
    records = workspace.engine.records
    cursor = await records.state.get(_CURSOR, str) or ""
    due = await records.origins.after(cursor, (FILE, THREAD), _AT_A_TIME)
    await records.state.set(_CURSOR, due[-1].id if len(due) == _AT_A_TIME else "")
    for subscription in due:
        await _recheck(workspace, subscription)


async def _recheck(workspace: Workspace, subscription: Subscription) -> None:
    origin = subscription.origin
    if origin.kind == THREAD:
        address = ThreadAddress.of(origin)
        await learn_thread(workspace, address.channel, address.thread)
        return
    try:
        await workspace.api.read("files.info", file=origin.location)
    except SlackRefusedError as error:
        # `file_not_found` may only mean that the bot can no longer see it.
        if error.code == "file_deleted":
            await withdraw_deleted(workspace, FILE, origin.location)
