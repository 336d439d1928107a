"""What listens on PORT: Slack's requests over HTTP, the health checks and the metrics."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request

from bot.errors import BotError
from bot.metrics import QUEUE_DEPTH
from bot.store.database import StoreUnavailableError
from handlers.slack.socket_mode import Dispatch
from handlers.slack.workspace import Workspace


class PortTakenError(BotError):
    def __init__(self, port: int, reason: str | None) -> None:
        super().__init__(f"I can't listen on port {port} ({reason}). Set PORT to a free one.")


@asynccontextmanager
async def listening(
    workspace: Workspace,
    why_not_ready: Callable[[], Awaitable[str | None]],
    dispatch: Dispatch | None,
) -> AsyncIterator[int]:
    """Gives the port. With no `dispatch`, nothing is taken from Slack."""

    async def events(request: web.Request) -> web.Response:
        assert dispatch is not None
        try:
            parsed = await to_bolt_request(request)
        except (ValueError, AttributeError, TypeError, LookupError):
            return web.Response(status=400, text="This is not a request from Slack.")
        return await to_aiohttp_response(await dispatch(parsed))

    async def healthz(_request: web.Request) -> web.Response:
        return web.Response(text="ok")

    async def readyz(_request: web.Request) -> web.Response:
        reason = await why_not_ready()
        return web.Response(status=503 if reason else 200, text=reason or "ready")

    async def metrics(_request: web.Request) -> web.Response:
        # The other figures matter most just when the records are down.
        with suppress(StoreUnavailableError):
            for lane, depth in (await workspace.jobs.depths()).items():
                QUEUE_DEPTH.labels(lane).set(depth)
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    site = web.Application()
    site.add_routes([web.get(f"/{check.__name__}", check) for check in (healthz, readyz, metrics)])
    if dispatch:
        site.add_routes([web.post("/slack/events", events)])
    settings = workspace.engine.settings
    runner = web.AppRunner(site, access_log=None, shutdown_timeout=3)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, settings.host, settings.port, backlog=1024).start()
        except OSError as error:
            raise PortTakenError(settings.port, error.strerror) from None
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()
