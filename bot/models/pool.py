"""The bounded threads that local models run in."""

import asyncio
import itertools
import os
import queue
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from bot.request import current_request

T = TypeVar("T")

_QUESTION, _BACKGROUND, _STOP = range(3)
_MOST_THREADS = 8
_NICENESS = 5


def default_threads() -> int:
    """OMP_NUM_THREADS if it is set, and otherwise the cores that this process may use."""
    limit = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if limit.isdecimal() and int(limit) > 0:
        return int(limit)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)


@dataclass(frozen=True, slots=True, order=True)
class _Job:
    priority: int
    began: float
    """The oldest request goes first, so that a burst's answers don't all come at its end."""
    arrival: int
    call: Callable[[], Any] | None = field(compare=False)
    future: "Future[Any]" = field(compare=False, default_factory=Future)


class ModelPool:
    """Runs blocking calls on a few threads, questions ahead of background work.

    A running call is never interrupted, so background work must come in small pieces.
    """

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._jobs: queue.PriorityQueue[_Job] = queue.PriorityQueue()
        self._arrivals = itertools.count()
        self._workers: list[threading.Thread] = []
        self._closed = False
        self._is_serving = False

    async def run(self, fn: Callable[..., T], *args: object, background: bool = False) -> T:
        if self._closed:
            raise RuntimeError("The model pool is closed.")
        if len(self._workers) < self.threads:
            self._workers.append(threading.Thread(target=self._work, name="model", daemon=True))
            self._workers[-1].start()
        request = current_request()
        self._is_serving |= request is not None
        # Additions take turns instead, or a short one would wait for the whole of a long one.
        began = request.started_at if request and not background else time.monotonic()
        priority = _BACKGROUND if background else _QUESTION
        job = _Job(priority, began, next(self._arrivals), partial(fn, *args))
        self._jobs.put(job)
        result: T = await asyncio.wrap_future(job.future)
        return result

    def close(self) -> None:
        """Cancel what is waiting, and let the calls in progress finish."""
        self._closed = True
        for _ in self._workers:
            self._jobs.put(_Job(_STOP, 0.0, next(self._arrivals), None))
        while self._workers:
            self._workers.pop().join()

    def _work(self) -> None:
        gave_way = False
        while (job := self._jobs.get()).call is not None:
            if self._is_serving and not gave_way:
                gave_way = True
                _give_way()
            if self._closed:
                job.future.cancel()
            elif job.future.set_running_or_notify_cancel():
                try:
                    job.future.set_result(job.call())
                except BaseException as error:
                    job.future.set_exception(error)


def _give_way() -> None:
    """So that a server's acks never wait for a core. Only Linux can do this for a thread."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(_NICENESS)
