"""The Bolt app: its listeners, its jobs, and the one place where their errors are shown."""

import logging
import os
from contextlib import suppress

from slack_bolt import BoltResponse
from slack_bolt.async_app import AsyncApp, AsyncBoltRequest
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.error import BoltUnhandledRequestError

from bot.errors import BotError
from bot.ids import new_id
from bot.jobs.runner import apology
from bot.metrics import ACK_SECONDS, ERRORS, REFUSALS
from bot.request import Request, current_request, handling
from bot.store.database import StoreUnavailableError
from handlers.slack.api import SLACK_ERRORS, Payload
from handlers.slack.home import wiring as home
from handlers.slack.limiting import limited
from handlers.slack.listeners.answers import register_answers
from handlers.slack.listeners.changes import register_changes
from handlers.slack.listeners.command import register_command
from handlers.slack.listeners.documents import register_documents
from handlers.slack.listeners.interactions import Gesture
from handlers.slack.listeners.messages import register_messages
from handlers.slack.outlets import ephemeral, whisper
from handlers.slack.readers import is_dm
from handlers.slack.review import wiring as review
from handlers.slack.views.blocks import notice
from handlers.slack.work.additions import addition_task
from handlers.slack.work.changes import change_task, replacement_task
from handlers.slack.work.commands import command_task
from handlers.slack.work.evidence import evidence_task
from handlers.slack.work.following import following_tasks
from handlers.slack.work.learning import learning_task
from handlers.slack.work.notices import notice_task
from handlers.slack.work.questions import question_task
from handlers.slack.workspace import Workspace

log = logging.getLogger(__name__)

_LISTENERS = (
    register_messages,
    register_changes,
    register_command,
    register_documents,
    register_answers,
    review.register,
    home.register,
)
_TASKS = (
    question_task,
    command_task,
    evidence_task,
    addition_task,
    change_task,
    replacement_task,
    learning_task,
    notice_task,
)

_NOT_TAKEN = (
    "I can't use my records just now, so I couldn't take your message. Slack will send it to me "
    "again. If I haven't replied in six minutes, tell whoever runs Footnote."
)


def register_tasks(workspace: Workspace) -> None:
    several = (*following_tasks(workspace), *review.tasks(workspace), *home.tasks(workspace))
    for task in (*(make(workspace) for make in _TASKS), *several):
        workspace.jobs.register(limited(task, workspace.engine.limits))


def build_app(workspace: Workspace) -> AsyncApp:
    identity, secret = workspace.identity, workspace.engine.settings.slack_signing_secret

    async def authorize() -> AuthorizeResult:
        return AuthorizeResult(
            enterprise_id=identity.enterprise_id,
            team_id=identity.team_id,
            bot_user_id=identity.user_id,
            bot_id=identity.bot_id,
            bot_token=workspace.api.client.token,
        )

    # With this set beside a client secret, Bolt would switch to OAuth by itself.
    os.environ.pop("SLACK_CLIENT_ID", None)
    quiet = logging.getLogger("slack_bolt.footnote")
    quiet.setLevel(logging.ERROR)
    app = AsyncApp(
        logger=quiet,
        signing_secret=secret.get_secret_value() if secret else "",
        request_verification_enabled=secret is not None,
        authorize=authorize,
        # So that nothing is acknowledged before it is committed.
        process_before_response=True,
        raise_error_for_unhandled_request=True,
    )
    for register in _LISTENERS:
        register(app, workspace)

    @app.error
    async def show_error(error: Exception, request: AsyncBoltRequest) -> BoltResponse:
        return _response_to(error, request, workspace)

    return app


async def dispatch(app: AsyncApp, request: AsyncBoltRequest) -> BoltResponse:
    with handling(Request(new_id(), request.context.user_id)), ACK_SECONDS.time():
        return await app.async_dispatch(request)


def _response_to(error: Exception, request: AsyncBoltRequest, workspace: Workspace) -> BoltResponse:
    if isinstance(error, BoltUnhandledRequestError):
        return BoltResponse(status=200)
    body, text = request.body, _explained(error)
    if "event" in body:
        is_first_try = request.headers.get("x-slack-retry-num", ["0"])[0] == "0"
        if isinstance(error, StoreUnavailableError) and is_first_try:
            workspace.spawn(_say_not_taken(workspace, body["event"]))
        # No ack, so Slack sends the event again. Nothing else is ever sent again.
        return BoltResponse(status=503)
    if "command" in body:
        return BoltResponse(status=200, body=ephemeral(notice(text)))
    if body.get("type") == "view_submission":
        # The form stays open, with all that was typed.
        fields = [b["block_id"] for b in body["view"]["blocks"] if b["type"] == "input"]
        errors = dict.fromkeys(fields[-1:], text)
        return BoltResponse(status=200, body={"response_action": "errors", "errors": errors})
    workspace.spawn(Gesture.of(body).tell(workspace.api, text))
    return BoltResponse(status=200)


def _explained(error: Exception) -> str:
    if isinstance(error, BotError):
        REFUSALS.labels("request").inc()
        log.warning("a request was refused (%s)", type(error).__name__)
        return str(error)
    ERRORS.labels("unexpected").inc()
    log.error("a request failed", exc_info=error)
    request = current_request()
    assert request is not None
    return apology(request.id)


async def _say_not_taken(workspace: Workspace, event: Payload) -> None:
    kind, channel = event.get("type"), event.get("channel", "")
    is_for_us = kind == "app_mention" or (kind == "message" and is_dm(channel))
    if is_for_us and event.get("user") and not event.get("bot_id"):
        with suppress(*SLACK_ERRORS):
            message = notice(_NOT_TAKEN)
            await whisper(workspace.api, channel, event["user"], message, event.get("thread_ts"))
