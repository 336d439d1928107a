"""Telling whoever flags a private question who would see it."""

import asyncio
from contextlib import suppress

from bot.evaluation.case import Case
from bot.review.channel import review_channel
from handlers.slack.api import SLACK_ERRORS, Payload
from handlers.slack.review.reviewers import workspace_reviewers
from handlers.slack.views.flag_form import flag_form
from handlers.slack.views.text import line
from handlers.slack.workspace import Workspace

# The form's trigger lasts three seconds.
_LOOKUP_SECONDS = 0.7
_MOST_NAMES = 20


async def form_for(workspace: Workspace, case: Case) -> Payload:
    if not case.is_personal:
        return flag_form(case.id)
    readers = "the workspace's admins and Footnote's other reviewers"
    with suppress(TimeoutError, *SLACK_ERRORS):
        async with asyncio.timeout(_LOOKUP_SECONDS):
            users = await workspace_reviewers(workspace)
            names = await workspace.directory.names(users)
        if names and len(names) == len(users) <= _MOST_NAMES:
            readers += f" ({', '.join(line(name, 60) for name in sorted(names.values()))})"
    if channel := await review_channel(workspace.engine.records):
        readers += f", and whoever can read <#{channel}>"
    return flag_form(case.id, readers, shared=case.shared)
