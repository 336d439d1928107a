"""Handing job ids to whichever replica has room, through pydocket on Redis."""

import asyncio
import logging
from datetime import timedelta

from docket import Docket, Worker
from redis.exceptions import RedisError

from bot.jobs.job import Lane
from bot.jobs.lanes import WIDTH, Lanes
from bot.metrics import ERRORS

log = logging.getLogger(__name__)

_PUSH_SECONDS = 1.0
_RECONNECT_SECONDS = 2.0


class SharedQueue:
    """One lane's queue. It carries only ids: an id that it loses is found again by the sweep."""

    def __init__(self, url: str, namespace: str, lane: Lane, lanes: Lanes) -> None:
        self._url = url
        self._name = f"footnote:{namespace}:{lane}"
        self._lane = lane
        self._lanes = lanes
        self._docket: Docket | None = None

    async def push(self, job_id: str) -> bool:
        """Whether Redis took it."""
        if self._docket is None:
            return False
        try:
            async with asyncio.timeout(_PUSH_SECONDS):
                await self._docket.add(self.deliver, key=job_id)(job_id)
        except (RedisError, OSError):
            ERRORS.labels("redis").inc()
            return False
        return True

    async def deliver(self, job_id: str) -> None:
        await asyncio.wait([self._lanes.start(self._lane, job_id)])

    async def consume(self) -> None:
        """Take jobs until cancelled, through any outage."""
        while True:
            try:
                await self._consume_until_failure()
            except Exception as error:
                log.warning("the %s queue is unavailable (%s)", self._lane, type(error).__name__)
            await asyncio.sleep(_RECONNECT_SECONDS)

    async def _consume_until_failure(self) -> None:
        async with Docket(self._name, self._url, execution_ttl=timedelta(0)) as docket:
            docket.register(self.deliver)
            worker = Worker(
                docket,
                concurrency=WIDTH[self._lane],
                redelivery_timeout=timedelta(seconds=30),
                reconnection_delay=timedelta(seconds=_RECONNECT_SECONDS),
            )
            async with worker:
                self._docket = docket
                try:
                    await worker.run_forever()
                finally:
                    self._docket = None
