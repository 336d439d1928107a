"""Failures to order, and Slack's rate tiers."""

import asyncio
import math
import time
from collections import defaultdict, deque
from dataclasses import dataclass

from tests.fake_slack.web_api import CALLS_A_MINUTE

# About one post a second in a channel, in bursts of this many.
POST_BURST = 5


@dataclass
class Fault:
    method: str = "*"
    times: int | None = None
    error: str | None = None
    status: int = 200
    retry_after: int = 1
    seconds: float = 0
    loses_response: bool = False
    release: asyncio.Event | None = None

    async def wait(self):
        await (self.release.wait() if self.release else asyncio.sleep(self.seconds))


class Faults:
    """`method` is a Web API method, "response_url", "download" or "*".

    A fault hits the next `times` calls, or with `times=None` every call until `clear()`.
    Each is returned, and setting its `times` to 0 ends that one alone.
    """

    def __init__(self):
        self._waiting = []

    def fail(self, method, error="internal_error", *, status=200, retry_after=1, times=1):
        """Answer `ok: false`; or with `status`, a 429 or a 5xx. The call has no effect."""
        error = "ratelimited" if status == 429 else error
        return self._add(Fault(method, times, error, status, retry_after))

    def delay(self, method, seconds, *, times=1):
        """Wait, then carry the call out."""
        return self._add(Fault(method, times, seconds=seconds))

    def hold(self, method):
        """Keep the next call waiting, even if its caller dies, until the fault's `release` is set.

        The fault's `times` is 0 once the call has arrived.
        """
        return self._add(Fault(method, 1, release=asyncio.Event()))

    def lose_response(self, method, *, status=None, times=1):
        """Carry the call out, then cut the connection, or answer with a 5xx `status`."""
        return self._add(Fault(method, times, status=status or 200, loses_response=True))

    def clear(self):
        self._waiting.clear()

    def take(self, method):
        for fault in self._waiting:
            if fault.method in (method, "*") and fault.times != 0:
                fault.times = fault.times and fault.times - 1
                return fault
        return Fault()

    def _add(self, fault):
        self._waiting.append(fault)
        return fault


class RateTiers:
    def __init__(self):
        self._recent = defaultdict(deque)

    def seconds_to_wait(self, method, channel, window_seconds):
        """Count a call, and give 0 if it is allowed. Slack's window is 60 seconds."""
        allowed, key = CALLS_A_MINUTE.get(method), method
        if method == "chat.postMessage":
            allowed, key = POST_BURST, (method, channel)
            window_seconds *= POST_BURST / 60
        if allowed is None:
            return 0
        recent, now = self._recent[key], time.monotonic()
        while recent and recent[0] <= now - window_seconds:
            recent.popleft()
        if len(recent) >= allowed:
            return math.ceil(recent[0] + window_seconds - now)
        recent.append(now)
        return 0
