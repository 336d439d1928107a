"""Accepting work, and seeing that some worker gets to it."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any

from bot.jobs.job import Lane, Task
from bot.jobs.lanes import Lanes
from bot.jobs.runner import Runner
from bot.jobs.stopping import stop
from bot.settings import Settings
from bot.store.codec import encode
from bot.store.database import StoreUnavailableError
from bot.store.jobs import Jobs

if TYPE_CHECKING:
    from bot.jobs.shared_queue import SharedQueue

log = logging.getLogger(__name__)

SWEEP_SECONDS = 1.0


class JobQueue:
    def __init__(self, settings: Settings, jobs: Jobs, namespace: str) -> None:
        self._jobs = jobs
        self._tasks: dict[str, Task[Any]] = {}
        self._lanes = Lanes(Runner(jobs, self._tasks).run)
        self._shared: dict[Lane, SharedQueue] = {}
        self._background: set[asyncio.Task[None]] = set()
        self._started = False
        if settings.redis_url is not None:
            from bot.jobs import shared_queue

            url = settings.redis_url.get_secret_value()
            # A chore can wait for the sweep, or run where it fell due.
            for lane in (Lane.QUESTIONS, Lane.LIBRARY):
                self._shared[lane] = shared_queue.SharedQueue(url, namespace, lane, self._lanes)

    def register(self, task: Task[Any]) -> None:
        self._tasks[task.kind] = task

    async def accept(self, request: object, *, key: str, sender: str) -> bool:
        """Commit a job for the task that takes such requests. False if its key is a repeat."""
        task = next(task for task in self._tasks.values() if task.request_type is type(request))
        job_id = await self._jobs.accept(f"{task.kind}:{key}", task.kind, sender, encode(request))
        if job_id is None:
            return False
        log.debug("%s accepted as job %s", task.kind, job_id)
        if self._started:
            self._spawn(self._deliver(task.lane, job_id))
        return True

    async def depths(self) -> dict[Lane, int]:
        """How many jobs are unfinished in each lane, over all replicas."""
        by_kind = await self._jobs.open_by_kind()
        return {lane: sum(by_kind.get(kind, 0) for kind in self._kinds(lane)) for lane in Lane}

    def start(self) -> None:
        """Until now, what is accepted only waits."""
        self._started = True
        self._spawn(self._sweep())
        for shared in self._shared.values():
            self._spawn(shared.consume())

    async def close(self, grace_seconds: float) -> None:
        await self._lanes.close(grace_seconds)
        await stop(self._background)

    async def _deliver(self, lane: Lane, job_id: str) -> None:
        if lane not in self._shared or not await self._shared[lane].push(job_id):
            self._lanes.start(lane, job_id)

    async def _sweep(self) -> None:
        """Take up what a crash, a retry or a lost queue left open."""
        was_down = False
        while True:
            try:
                for lane in Lane:
                    waiting = await self._jobs.waiting(self._kinds(lane), SWEEP_SECONDS / 2)
                    for job_id, suspect in waiting.items():
                        self._lanes.start(lane, job_id, suspect=suspect)
                was_down = False
            except StoreUnavailableError as error:
                log.log(logging.DEBUG if was_down else logging.ERROR, "%s", error)
                was_down = True
            except Exception:
                log.exception("the sweep for waiting jobs failed")
            await asyncio.sleep(SWEEP_SECONDS)

    def _kinds(self, lane: Lane) -> list[str]:
        return [task.kind for task in self._tasks.values() if task.lane is lane]

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard)
