"""Recurring work. Each period is one job with its own key, so replicas don't repeat it."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from bot.errors import BotError
from bot.jobs.job import Job, Lane, Task
from bot.jobs.queue import JobQueue
from bot.metrics import ERRORS
from bot.store.database import StoreUnavailableError

log = logging.getLogger(__name__)

_LONGEST_NAP_SECONDS = 60.0


@dataclass(frozen=True, slots=True)
class Chore:
    name: str
    every_seconds: float
    run: Callable[[], Awaitable[object]]


@dataclass(frozen=True, slots=True)
class ChoreDue:
    name: str


class Schedule:
    def __init__(self, queue: JobQueue, chores: Sequence[Chore]) -> None:
        self._queue = queue
        self._chores = {chore.name: chore for chore in chores if chore.every_seconds > 0}
        self._running: set[str] = set()
        queue.register(Task("chore", Lane.CHORES, ChoreDue, self._do))

    async def keep(self) -> None:
        """Accept each chore once a period, until cancelled."""
        accepted: dict[str, int] = {}
        while True:
            for chore in self._chores.values():
                period = int(time.time() // chore.every_seconds)
                if accepted.get(chore.name) != period:
                    try:
                        key = f"{chore.name}:{period}"
                        await self._queue.accept(ChoreDue(chore.name), key=key, sender="footnote")
                        accepted[chore.name] = period
                    except StoreUnavailableError as error:
                        log.warning("%s", error)
            periods = (chore.every_seconds for chore in self._chores.values())
            await asyncio.sleep(min(_LONGEST_NAP_SECONDS, *periods))

    async def _do(self, _job: Job, due: ChoreDue) -> None:
        # One that outlasts its period must not fill the lane with copies of itself.
        if due.name in self._chores and due.name not in self._running:
            self._running.add(due.name)
            try:
                await self._chores[due.name].run()
            except StoreUnavailableError:
                raise
            except BotError as error:
                ERRORS.labels("upkeep").inc()
                log.error("the chore %s failed (%s)", due.name, type(error).__name__)
            finally:
                self._running.discard(due.name)
