"""What a server does by itself, from time to time."""

import logging
from collections import Counter
from datetime import UTC, datetime, timedelta

from bot.engine import Engine
from bot.ids import new_id
from bot.jobs.schedule import Chore, ChoreDue
from bot.operations.departures import hand_over_documents
from bot.operations.forgetting import FORGOTTEN_COUNTER
from bot.operations.purging import purge
from bot.store.codec import encode
from bot.store.jobs import Jobs

log = logging.getLogger(__name__)

_DEPARTURES = "departures"
_MINUTE = 60
_HOUR = 3600


def chores(engine: Engine) -> list[Chore]:
    settings = engine.settings
    return [
        Chore("sync", settings.sync_hours * _HOUR, lambda: _sync(engine)),
        Chore("purge", settings.purge_hours * _HOUR, lambda: purge(engine)),
        Chore("mend", _HOUR, engine.rebuilder.mend),
        Chore("expire", _HOUR, lambda: expire(engine)),
        Chore(_DEPARTURES, 10 * _MINUTE, lambda: hand_over_documents(engine)),
        Chore("watch", _MINUTE, _Watch(engine).look),
    ]


async def note_departure(jobs: Jobs) -> None:
    """Have the documents handed over now, and not at the chore's next turn."""
    await jobs.accept(f"chore:{new_id()}", "chore", "footnote", encode(ChoreDue(_DEPARTURES)))


async def expire(engine: Engine) -> None:
    now, settings = datetime.now(UTC), engine.settings
    await engine.records.traces.expire(now - timedelta(days=settings.trace_days))
    await engine.records.audit.expire(now - timedelta(days=settings.audit_days))


async def _sync(engine: Engine) -> None:
    outcomes: Counter[str] = Counter()
    for subscription in await engine.adder.refreshable():
        async for receipt in engine.adder.refresh(subscription):
            outcomes[receipt.status.value] += 1
    if outcomes:
        log.info("refreshed sources: %s", dict(outcomes))


class _Watch:
    """Catches up with what happened outside this process."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._forgotten = 0

    async def look(self) -> None:
        [forgotten] = await self._engine.records.state.counts(FORGOTTEN_COUNTER)
        if forgotten != self._forgotten:
            await self._engine.cache.clear("")
            self._forgotten = forgotten
        await self._engine.index.restore()
