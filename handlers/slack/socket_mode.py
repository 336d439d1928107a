"""Socket Mode: one live connection, replaced when it drops, goes quiet or is recalled.

The SDK's client retries a spent URL for ever, and calls a socket connected before it has heard
from it, so this speaks the protocol itself.
"""

import asyncio
import json
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import aiohttp
from slack_bolt import BoltResponse
from slack_bolt.async_app import AsyncBoltRequest

from bot.metrics import ERRORS
from handlers.slack.api import (
    Payload,
    SlackApi,
    SlackRefusedError,
    SlackUnavailableError,
    proxy_for,
)

log = logging.getLogger(__name__)

Dispatch = Callable[[AsyncBoltRequest], Awaitable[BoltResponse]]

PING_SECONDS = 3.0
_MISSED_PINGS = 4
_LONGEST_PAUSE_SECONDS = 30.0
# Slack waits this long for an ack, so nothing older is worth finishing.
_ACK_SECONDS = 3.0


class SocketMode:
    def __init__(self, api: SlackApi, dispatch: Dispatch) -> None:
        """`api` holds the app-level token."""
        self._api = api
        self._dispatch = dispatch
        self._connections: dict[_Connection, asyncio.Task[None]] = {}

    @property
    def is_connected(self) -> bool:
        return any(connection.is_alive for connection in self._connections)

    async def keep_connected(self) -> None:
        """Until cancelled. Requests that are under way then still get their acks."""
        pause = 0.0
        try:
            while True:
                started = time.monotonic()
                told_to_wait = await self._connect_once()
                lasted = time.monotonic() - started > _LONGEST_PAUSE_SECONDS
                pause = 0 if lasted else min(max(2 * pause, 0.25), _LONGEST_PAUSE_SECONDS / 3)
                await asyncio.sleep(max(pause, told_to_wait))
        finally:
            serving = list(self._connections.values())
            for task in serving:
                task.cancel()
            await asyncio.gather(*serving, return_exceptions=True)

    async def _connect_once(self) -> float:
        """Return when another connection is needed, with the seconds to wait before it."""
        try:
            # Each URL works once.
            url = (await self._api.call("apps.connections.open")).get("url", "")
            socket = await self._api.session.ws_connect(
                url,
                autoping=False,
                proxy=proxy_for(self._api.client.base_url),
                timeout=aiohttp.ClientWSTimeout(ws_close=1),
            )
        except SlackUnavailableError as error:
            log.warning("the socket could not be opened (%s)", error.code)
            return error.delay_seconds
        except SlackRefusedError as error:
            log.error("Slack refuses a socket (%s). Run `footnote doctor`.", error.code)
            return _LONGEST_PAUSE_SECONDS
        except (aiohttp.ClientError, TimeoutError) as error:
            ERRORS.labels("slack").inc()
            log.warning("the socket could not be opened (%s)", type(error).__name__)
            return 0
        connection = _Connection(socket, self._dispatch)
        task = self._connections[connection] = asyncio.create_task(connection.serve())
        task.add_done_callback(lambda _: self._connections.pop(connection))
        await connection.ending.wait()
        return 0


class _Connection:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse, dispatch: Dispatch) -> None:
        self.ending = asyncio.Event()
        self._socket = socket
        self._dispatch = dispatch
        self._has_answered = False
        self._unanswered_pings = 0
        self._handling: set[asyncio.Task[None]] = set()

    @property
    def is_alive(self) -> bool:
        return self._has_answered and self._unanswered_pings < _MISSED_PINGS

    async def serve(self) -> None:
        reading = asyncio.create_task(self._read())
        try:
            await self._ping_until_over(reading)
        except (aiohttp.ClientError, OSError) as error:
            log.warning("the socket failed (%s); reconnecting", type(error).__name__)
        finally:
            self._has_answered = False
            self.ending.set()
            reading.cancel()
            await asyncio.gather(reading, return_exceptions=True)
            if self._handling:
                await asyncio.wait(self._handling, timeout=_ACK_SECONDS)
            for task in self._handling:
                task.cancel()
            await self._socket.close()

    async def _ping_until_over(self, reading: asyncio.Task[None]) -> None:
        # Pings are counted, not timed, so that a pause of this process isn't blamed on Slack.
        while self._unanswered_pings < _MISSED_PINGS:
            # A recalled socket is read for one more round, while its successor opens.
            recalled = self.ending.is_set()
            self._unanswered_pings += 1
            await self._socket.ping()
            if (await asyncio.wait([reading], timeout=PING_SECONDS))[0] or recalled:
                log.info("the socket was closed or recalled; reconnecting")
                return
        ERRORS.labels("slack").inc()
        log.warning("the socket stopped answering pings; reconnecting")

    async def _read(self) -> None:
        async for frame in self._socket:
            if frame.type is aiohttp.WSMsgType.PING:
                await self._socket.pong(frame.data)
            elif frame.type is aiohttp.WSMsgType.PONG:
                self._has_answered, self._unanswered_pings = True, 0
            elif frame.type is aiohttp.WSMsgType.TEXT and frame.data.startswith("{"):
                self._take(frame.json())

    def _take(self, envelope: Payload) -> None:
        if envelope.get("type") == "disconnect":
            self.ending.set()
        elif "envelope_id" in envelope:
            task = asyncio.create_task(self._handle(envelope))
            self._handling.add(task)
            task.add_done_callback(self._handling.discard)

    async def _handle(self, envelope: Payload) -> None:
        retry = {"x-slack-retry-num": str(envelope.get("retry_attempt") or 0)}
        request = AsyncBoltRequest(mode="socket_mode", body=envelope["payload"], headers={**retry})
        response = await self._dispatch(request)
        if response.status != 200:
            return
        ack = {"envelope_id": envelope["envelope_id"]}
        if body := response.body:
            is_json = response.headers["content-type"][0].startswith("application/json")
            ack["payload"] = json.loads(body) if is_json else {"text": body}
        # Slack sends an event again if its ack is lost.
        with suppress(aiohttp.ClientError, OSError):
            await self._socket.send_json(ack)
