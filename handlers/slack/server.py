"""`footnote serve`: the transports, the health checks, and starting and stopping in order."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp

from bot.engine import Engine
from bot.errors import BotError
from bot.jobs.schedule import Chore, Schedule
from bot.upkeep import chores
from handlers.slack.api import SLACK_ERRORS, SlackApi, open_session, proxy_for
from handlers.slack.app import build_app, register_tasks
from handlers.slack.credentials import (
    check_app_token,
    identify,
    require_credentials,
    scope_advice,
)
from handlers.slack.directory import REFRESH_SECONDS
from handlers.slack.home import wiring as home
from handlers.slack.review import wiring as review
from handlers.slack.work.following import notice_missed_conversions
from handlers.slack.workspace import Workspace

log = logging.getLogger(__name__)

_GRACE_SECONDS = 8.0


@dataclass(slots=True)
class Server:
    workspace: Workspace
    app: AsyncApp
    port: int = 0
    warm: bool = False
    is_connected: Callable[[], Awaitable[bool]] | None = None

    async def why_not_ready(self) -> str | None:
        if not self.warm:
            return "loading the models"
        if self.is_connected and not await self.is_connected():
            return "not connected to Slack"
        try:
            await self.workspace.engine.index.current()
        except BotError as error:
            return type(error).__name__
        return None


async def serve_until_stopped(engine: Engine) -> None:
    stopped = asyncio.Event()
    loop = asyncio.get_running_loop()
    async with serving(engine):
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, stopped.set)
        await stopped.wait()
        log.info("stopping")


@asynccontextmanager
async def serving(engine: Engine, grace_seconds: float = _GRACE_SECONDS) -> AsyncIterator[Server]:
    """Requests are accepted from the start, and worked on once the models are loaded."""
    settings = engine.settings
    async with AsyncExitStack() as closing:
        session = await closing.enter_async_context(open_session())
        api = SlackApi(require_credentials(settings), settings.slack_api_url, session)
        workspace = Workspace(engine, api, await identify(api))
        if workspace.identity.missing_scopes:
            log.error("%s", scope_advice(workspace.identity))
        transport = await check_app_token(settings)
        closing.push_async_callback(workspace.close, grace_seconds)
        register_tasks(workspace)
        schedule = Schedule(workspace.jobs, [*chores(engine), *_slack_chores(workspace)])
        server = Server(workspace, build_app(workspace))
        await _listen(server, closing)
        if settings.slack_app_token:
            await _connect(server, settings.slack_app_token.get_secret_value(), closing)
        await _warm_up(workspace)
        workspace.jobs.start()
        workspace.spawn(schedule.keep())
        server.warm = True
        log.info("ready in %s (%s)", workspace.identity.team_name, transport)
        yield server
        server.warm = False


def _slack_chores(workspace: Workspace) -> list[Chore]:
    return [
        Chore("directory", REFRESH_SECONDS, lambda: workspace.directory.refresh(60)),
        Chore("conversions", 60, lambda: notice_missed_conversions(workspace)),
        *review.chores(workspace),
        *home.chores(workspace),
    ]


async def _warm_up(workspace: Workspace) -> None:
    await workspace.engine.index.current()
    await workspace.engine.warm_up()
    await workspace.engine.restore_lost_index()
    # Questions ask again for what they need.
    with suppress(*SLACK_ERRORS):
        await workspace.directory.refresh()


async def _listen(server: Server, closing: AsyncExitStack) -> None:
    settings = server.workspace.engine.settings

    async def events(request: web.Request) -> web.Response:
        try:
            parsed = await to_bolt_request(request)
        except (ValueError, AttributeError, TypeError):
            return web.Response(status=400, text="This is not a request from Slack.")
        return await to_aiohttp_response(await server.app.async_dispatch(parsed))

    async def healthz(_request: web.Request) -> web.Response:
        return web.Response(text="ok")

    async def readyz(_request: web.Request) -> web.Response:
        reason = await server.why_not_ready()
        return web.Response(status=503 if reason else 200, text=reason or "ready")

    async def metrics(_request: web.Request) -> web.Response:
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    site = web.Application()
    site.add_routes([web.get(f"/{check.__name__}", check) for check in (healthz, readyz, metrics)])
    if settings.slack_app_token is None:
        site.add_routes([web.post("/slack/events", events)])
    runner = web.AppRunner(site, access_log=None, shutdown_timeout=3)
    await runner.setup()
    closing.push_async_callback(runner.cleanup)
    try:
        await web.TCPSite(runner, settings.host, settings.port).start()
    except OSError as error:
        raise BotError(
            f"I can't listen on port {settings.port} ({error.strerror}). Set PORT to a free one."
        ) from None
    server.port = runner.addresses[0][1]


async def _connect(server: Server, app_token: str, closing: AsyncExitStack) -> None:
    api = server.workspace.api
    handler = AsyncSocketModeHandler(server.app, app_token, web_client=api.client, ping_interval=5)
    handler.client.proxy = proxy_for(api.client.base_url)
    closing.push_async_callback(handler.client.close)
    await handler.client.connect()  # type: ignore[no-untyped-call]
    server.is_connected = handler.client.is_connected
