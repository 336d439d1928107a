"""`footnote serve` and `footnote worker`: starting and stopping the parts in order."""

import asyncio
import gc
import logging
import signal
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial

from bot.engine import Engine
from bot.errors import BotError
from bot.jobs.schedule import Chore, Schedule
from bot.upkeep import chores
from handlers.slack.api import SLACK_ERRORS, SlackApi, open_session
from handlers.slack.app import build_app, dispatch, register_tasks
from handlers.slack.credentials import (
    Identity,
    SlackUnreachableError,
    check_app_token,
    identify,
    scope_advice,
)
from handlers.slack.directory import REFRESH_SECONDS
from handlers.slack.endpoints import PortTakenError, listening
from handlers.slack.review import wiring as review
from handlers.slack.socket_mode import SocketMode
from handlers.slack.work.following import notice_missed_conversions
from handlers.slack.work.rechecking import rechecking_chore
from handlers.slack.workspace import Workspace

log = logging.getLogger(__name__)

# Docker kills a container ten seconds after its SIGTERM.
_GRACE_SECONDS = 7.0
_SIGN_IN_AGAIN_SECONDS = 5.0
_SIGNED_IN = "signed in to Slack"
_HOUR = 3600
# While its row lasts, a job stops a repeat of its event, and its receipt's buttons work.
_KEEP_JOBS_SECONDS = 30 * 24 * _HOUR


@dataclass(slots=True)
class Server:
    workspace: Workspace
    port: int = 0
    not_ready: str | None = "loading the models"
    socket: SocketMode | None = None

    async def why_not_ready(self) -> str | None:
        if self.not_ready:
            return self.not_ready
        if self.socket and not self.socket.is_connected:
            return "not connected to Slack"
        index = self.workspace.engine.index
        try:
            if not await index.is_whole():
                return "rebuilding the index"
            await index.current()
        except BotError as error:
            return type(error).__name__
        return None


async def serve_until_stopped(engine: Engine, *, worker: bool = False) -> None:
    async def serve() -> None:
        async with serving(engine, worker=worker):
            _keep_collections_short()
            await asyncio.Future()

    def stop() -> None:
        log.info("stopping")
        task.cancel()

    task = asyncio.create_task(serve())
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop)
    with suppress(asyncio.CancelledError):
        await task


@asynccontextmanager
async def serving(
    engine: Engine, grace_seconds: float = _GRACE_SECONDS, *, worker: bool = False
) -> AsyncIterator[Server]:
    """Requests are accepted from the start, and worked on once the models are loaded.

    A worker takes no requests: it only does the jobs that servers accept.
    """
    settings = engine.settings
    assert settings.slack_bot_token is not None
    async with AsyncExitStack() as closing:
        session = await closing.enter_async_context(open_session())
        api = SlackApi(settings.slack_bot_token.get_secret_value(), settings.slack_api_url, session)
        identity, role = await _sign_in(engine, api, worker)
        workspace = Workspace(engine, api, identity)
        if workspace.identity.missing_scopes:
            log.error("%s", scope_advice(workspace.identity))
        closing.push_async_callback(workspace.close, grace_seconds)
        register_tasks(workspace)
        schedule = Schedule(workspace.jobs, [*chores(engine), *_own_chores(workspace)])
        server = Server(workspace)
        await (_show_health if worker else _take_requests)(server, closing)
        await _warm_up(workspace)
        workspace.jobs.start()
        workspace.spawn(schedule.keep())
        server.not_ready = None
        log.info("ready in %s (%s)", workspace.identity.team_name, role)
        try:
            yield server
        finally:
            server.not_ready = "stopping"


async def _sign_in(engine: Engine, api: SlackApi, worker: bool) -> tuple[Identity, str]:
    """A restart waits out an outage. A first start stops, since its settings may be wrong."""
    state = engine.records.state
    while True:
        try:
            identity = await identify(api)
            role = "as a worker" if worker else await check_app_token(engine.settings)
        except SlackUnreachableError as error:
            if not await state.get(_SIGNED_IN, bool):
                raise
            log.warning("%s I'll keep trying.", error)
            await asyncio.sleep(_SIGN_IN_AGAIN_SECONDS)
        else:
            await state.set_once(_SIGNED_IN, True)
            return identity, role


def _keep_collections_short() -> None:
    """Acks wait while garbage is sought, and what is loaded by now never becomes garbage."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(5_000)


def _own_chores(workspace: Workspace) -> list[Chore]:
    engine = workspace.engine
    return [
        Chore("directory", REFRESH_SECONDS, lambda: workspace.directory.refresh(60)),
        Chore("conversions", 60, lambda: notice_missed_conversions(workspace)),
        Chore("old jobs", _HOUR, lambda: engine.records.jobs.expire(_KEEP_JOBS_SECONDS)),
        Chore("old tallies", _HOUR, engine.limits.expire),
        rechecking_chore(workspace),
        *review.chores(workspace),
    ]


async def _warm_up(workspace: Workspace) -> None:
    await workspace.engine.restore_lost_index()
    await workspace.engine.index.current()
    await workspace.engine.warm_up()
    # Questions ask again for what they need.
    with suppress(*SLACK_ERRORS):
        await workspace.directory.refresh()


async def _take_requests(server: Server, closing: AsyncExitStack) -> None:
    workspace = server.workspace
    settings, take = workspace.engine.settings, partial(dispatch, build_app(workspace))
    endpoints = listening(
        workspace, server.why_not_ready, None if settings.slack_app_token else take
    )
    server.port = await closing.enter_async_context(endpoints)
    if token := settings.slack_app_token:
        api = SlackApi(token.get_secret_value(), settings.slack_api_url, workspace.api.session)
        server.socket = SocketMode(api, take)
        closing.push_async_callback(_end, workspace.spawn(server.socket.keep_connected()))


async def _show_health(server: Server, closing: AsyncExitStack) -> None:
    """A worker beside `serve` shares its settings, and so its port."""
    try:
        endpoints = listening(server.workspace, server.why_not_ready, None)
        server.port = await closing.enter_async_context(endpoints)
    except PortTakenError as error:
        log.warning("%s Until then this worker has no health checks or metrics.", error)


async def _end(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])
