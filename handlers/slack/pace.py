"""Keeping within Slack's rate limits, and spending them on final answers first."""

import asyncio
import time
from collections import deque

# Slack allows a workspace 50 edits a minute. A placeholder costs one later, and progress one now.
_HINTS_A_MINUTE = 40


class Allowance:
    """At most so many calls in any minute."""

    def __init__(self, calls_a_minute: int) -> None:
        self._calls: deque[float] = deque(maxlen=calls_a_minute)

    def seconds_to_wait(self) -> float:
        full = len(self._calls) == self._calls.maxlen
        return max(0.0, self._calls[0] + 60 - time.monotonic()) if full else 0.0

    def spend(self) -> None:
        self._calls.append(time.monotonic())

    async def wait_and_spend(self) -> None:
        while seconds := self.seconds_to_wait():  # noqa: ASYNC110
            await asyncio.sleep(seconds)
        self.spend()


class Pace:
    """What this process has learnt from Slack's 429s."""

    def __init__(self) -> None:
        self._closed_until: dict[tuple[str, str | None], float] = {}
        self._hints = Allowance(_HINTS_A_MINUTE)
        self._no_hints_until = 0.0

    def seconds_to_wait(self, method: str, channel: str | None) -> float:
        return max(0.0, self._closed_until.get(_limit_on(method, channel), 0) - time.monotonic())

    def note_limit(self, method: str, channel: str | None, seconds: float) -> None:
        now = time.monotonic()
        self._closed_until[_limit_on(method, channel)] = now + seconds
        if method == "chat.update":
            # Other replicas spend the same edits, and a 429 is the only sign of it.
            self._no_hints_until = now + seconds + 60

    def take_hint(self) -> bool:
        """Whether there is an edit to spare for something that isn't a final answer."""
        if self._hints.seconds_to_wait() or time.monotonic() < self._no_hints_until:
            return False
        self._hints.spend()
        return True


def _limit_on(method: str, channel: str | None) -> tuple[str, str | None]:
    """Posts are limited in each channel, and every other method in the workspace."""
    return method, channel if method == "chat.postMessage" else None
