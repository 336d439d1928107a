"""Getting a payload to the app, as a signed request or a Socket Mode envelope."""

import asyncio
import contextlib
import hashlib
import hmac
import json
import random
import time
import uuid
from dataclasses import dataclass
from urllib.parse import urlencode

import aiohttp
from aiohttp import web

from tests.fake_slack.model import APP_ID, SIGNING_SECRET


@dataclass(frozen=True)
class Ack:
    """`status` is 200 for an acked envelope, and None if nothing came back or nothing was sent.

    `ts` and `channel` name the message that the action made, if it made one.
    """

    status: int | None = None
    body: dict | str | None = None
    seconds: float = 0
    ts: str | None = None
    channel: str | None = None
    sent: bool = True

    @property
    def ok(self):
        return self.status is not None and 200 <= self.status < 300


class Sockets:
    """The app's Socket Mode connections. Each envelope goes to any one of them."""

    def __init__(self):
        self.answer_pings = True
        self.refusals = 0
        self._tickets = set()
        self._open = {}
        self._awaited = {}
        self._random = random.Random(0)

    @property
    def count(self):
        return len(self._open)

    def drop(self):
        """Cut every connection, with no goodbye."""
        for transport in self._open.values():
            transport.abort()
        self._open.clear()

    async def refresh(self):
        """Ask the app to reconnect, as Slack does every few hours."""
        for socket in list(self._open):
            await socket.send_json({"type": "disconnect", "reason": "refresh_requested"})

    def ticket(self):
        ticket = uuid.uuid4().hex
        self._tickets.add(ticket)
        return ticket

    async def accept(self, request):
        """A URL works once. The next `refusals` connections fail, and spend theirs."""
        if request.query.get("ticket") not in self._tickets:
            raise web.HTTPUnauthorized
        self._tickets.remove(request.query["ticket"])
        if self.refusals:
            self.refusals -= 1
            raise web.HTTPServiceUnavailable
        socket = web.WebSocketResponse(autoping=False)
        await socket.prepare(request)
        self._open[socket] = request.transport
        try:
            with contextlib.suppress(ConnectionError):
                hello = {"num_connections": self.count, "connection_info": {"app_id": APP_ID}}
                await socket.send_json({"type": "hello", **hello})
                async for frame in socket:
                    await self._receive(socket, frame)
        finally:
            self._open.pop(socket, None)
        return socket

    async def send(self, kind, payload, retry):
        envelope = {"envelope_id": str(uuid.uuid4()), "type": kind, "payload": payload}
        envelope["accepts_response_payload"] = kind != "events_api"
        if kind == "events_api":
            envelope |= {"retry_attempt": retry, "retry_reason": "timeout" if retry else ""}
        if not self._open:
            raise ConnectionError("no socket is open")
        ack = self._awaited[envelope["envelope_id"]] = asyncio.Future()
        try:
            await self._random.choice(list(self._open)).send_json(envelope)
            return 200, await ack
        finally:
            del self._awaited[envelope["envelope_id"]]

    async def _receive(self, socket, frame):
        if frame.type == aiohttp.WSMsgType.PING and self.answer_pings:
            await socket.pong(frame.data)
        elif frame.type == aiohttp.WSMsgType.TEXT:
            reply = frame.json()
            ack = self._awaited.get(reply.get("envelope_id"))
            if ack is not None and not ack.done():
                ack.set_result(reply.get("payload"))


async def post_signed(session, base_url, kind, payload, retry):
    if kind == "events_api":
        body, content_type = json.dumps(payload), "application/json"
    else:
        form = payload if kind == "slash_commands" else {"payload": json.dumps(payload)}
        body, content_type = urlencode(form), "application/x-www-form-urlencoded"
    now = str(int(time.time()))
    digest = hmac.new(SIGNING_SECRET.encode(), f"v0:{now}:{body}".encode(), hashlib.sha256)
    headers = {
        "Content-Type": content_type,
        "X-Slack-Request-Timestamp": now,
        "X-Slack-Signature": f"v0={digest.hexdigest()}",
    }
    if retry:
        headers |= {"X-Slack-Retry-Num": str(retry), "X-Slack-Retry-Reason": "http_timeout"}
    async with session.post(f"{base_url}/slack/events", data=body, headers=headers) as response:
        text = await response.text()
    is_json = text and response.content_type == "application/json"
    return response.status, json.loads(text) if is_json else text or None


class Delivery:
    def __init__(self, events):
        self.events = None if events is None else set(events)
        self.ack_seconds = 3.0
        # Seconds before each new try of an unacked event. Slack's are (0, 60, 300).
        self.retry_delays = ()
        self.acks = []
        self.sockets = Sockets()
        self._base_urls = ()
        self._redeliveries = set()
        self._session = None
        self._random = random.Random(0)

    def deliver_to(self, *base_urls):
        """Use HTTP, to any one of these replicas each time. With none, use Socket Mode."""
        self._base_urls = [url.rstrip("/") for url in base_urls]

    async def deliver(self, kind, payload, retry=0):
        started, status, body = time.monotonic(), None, None
        with contextlib.suppress(TimeoutError, ConnectionError, aiohttp.ClientError):
            async with asyncio.timeout(self.ack_seconds):
                if self._base_urls:
                    url = self._random.choice(self._base_urls)
                    status, body = await post_signed(self._session, url, kind, payload, retry)
                else:
                    status, body = await self.sockets.send(kind, payload, retry)
        self.acks.append(Ack(status, body, time.monotonic() - started))
        return self.acks[-1]

    async def deliver_event(self, envelope, retry):
        ack = await self.deliver("events_api", envelope, retry)
        if not ack.ok and self.retry_delays:
            task = asyncio.create_task(self._redeliver(envelope))
            self._redeliveries.add(task)
            task.add_done_callback(self._redeliveries.discard)
        return ack

    async def redelivered(self):
        """Wait until every event is acked or has had all its tries."""
        await asyncio.gather(*self._redeliveries)

    async def _redeliver(self, envelope):
        for retry, seconds in enumerate(self.retry_delays, start=1):
            await asyncio.sleep(seconds)
            if (await self.deliver("events_api", envelope, retry)).ok:
                return

    def _start_delivery(self):
        connector = aiohttp.TCPConnector(force_close=True, limit=0)
        self._session = aiohttp.ClientSession(connector=connector)

    async def _stop_delivery(self):
        for task in self._redeliveries:
            task.cancel()
        await asyncio.gather(*self._redeliveries, return_exceptions=True)
        self.sockets.drop()
        await self._session.close()
