"""All that listeners and jobs work with."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from bot.engine import Engine
from bot.jobs.queue import JobQueue
from bot.jobs.stopping import stop
from handlers.slack.api import SLACK_ERRORS, Payload, SlackApi
from handlers.slack.credentials import Identity
from handlers.slack.directory import Directory
from handlers.slack.readers import Readers
from handlers.slack.threads import Threads

log = logging.getLogger(__name__)

# Slack gives up on an ack after three seconds.
_BEFORE_ACK_SECONDS = 1.5


class Workspace:
    def __init__(self, engine: Engine, api: SlackApi, identity: Identity) -> None:
        self.engine = engine
        self.api = api
        self.identity = identity
        self.directory = Directory(api, identity, engine.records)
        self.readers = Readers(api, self.directory, engine)
        self.threads = Threads(api, self.directory, engine, identity.user_id)
        self.jobs = JobQueue(engine.settings, engine.records.jobs, engine.installation)
        self._spawned: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """Run something that a crash may lose, without holding up an ack."""
        task = asyncio.create_task(work)
        self._spawned.add(task)
        task.add_done_callback(self._reap)
        return task

    async def promptly(self, work: Coroutine[Any, Any, Any]) -> None:
        """Finish before the ack if that can be done in time, and after it otherwise."""
        await asyncio.wait([self.spawn(work)], timeout=_BEFORE_ACK_SECONDS)

    async def open_form(self, trigger_id: str, view: Payload) -> bool:
        """Whether it opened. A trigger lasts three seconds."""
        try:
            await self.api.call("views.open", trigger_id=trigger_id, view=view)
        except SLACK_ERRORS as error:
            log.warning("a form could not be opened: %s", error.code)
            return False
        return True

    async def close(self, grace_seconds: float) -> None:
        await self.jobs.close(grace_seconds)
        await stop(self._spawned)

    def _reap(self, task: asyncio.Task[Any]) -> None:
        self._spawned.discard(task)
        if not task.cancelled() and task.exception():
            log.error("background work failed", exc_info=task.exception())
