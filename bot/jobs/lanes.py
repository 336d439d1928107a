"""Jobs in flight in this process, a bounded number to a lane."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from bot.jobs.job import Lane
from bot.jobs.stopping import stop

log = logging.getLogger(__name__)

# Questions mostly wait, for Slack and for the chat model. The models' own pool bounds the CPU.
WIDTH = {Lane.QUESTIONS: 16, Lane.LIBRARY: 4, Lane.CHORES: 4}
# The longest that one suspect runs before the next may join it.
_ALONE_SECONDS = 10.0


class Lanes:
    def __init__(self, run: Callable[[str, bool], Awaitable[None]]) -> None:
        self._run = run
        self._slots = {lane: asyncio.Semaphore(width) for lane, width in WIDTH.items()}
        self._held: dict[str, asyncio.Task[None]] = {}
        self._lineup = asyncio.Lock()
        self._last_suspect: asyncio.Task[None] | None = None
        self._closing = False

    def start(self, lane: Lane, job_id: str, *, suspect: bool = False) -> asyncio.Task[None]:
        """Run a job when its lane has room. Starting it again meanwhile does nothing more."""
        if job_id not in self._held:
            self._held[job_id] = asyncio.create_task(self._in_turn(lane, job_id, suspect))
        return self._held[job_id]

    async def close(self, grace_seconds: float) -> None:
        """Start nothing more, let what is running finish for a while, and hand over the rest."""
        self._closing = True
        if self._held:
            await asyncio.wait(self._held.values(), timeout=grace_seconds)
        await stop(self._held.values())

    async def _in_turn(self, lane: Lane, job_id: str, suspect: bool) -> None:
        try:
            if suspect:
                await self._after_other_suspects(job_id)
            async with self._slots[lane]:
                if not self._closing:
                    await self._run(job_id, suspect)
        except Exception:
            log.exception("job %s could not be run", job_id)
        finally:
            del self._held[job_id]

    async def _after_other_suspects(self, job_id: str) -> None:
        """Or every job that ran beside one that kills its worker would be set aside with it."""
        async with self._lineup:
            if self._last_suspect:
                await asyncio.wait([self._last_suspect], timeout=_ALONE_SECONDS)
            self._last_suspect = self._held[job_id]
