"""What a server does by itself, from time to time."""

import logging
from collections import Counter

from bot.engine import Engine
from bot.jobs.schedule import Chore

log = logging.getLogger(__name__)

_HOUR = 3600


def chores(engine: Engine) -> list[Chore]:
    settings = engine.settings
    return [
        Chore("sync", settings.sync_hours * _HOUR, lambda: _sync(engine)),
        Chore("purge", settings.purge_hours * _HOUR, engine.purge),
        Chore("mend", _HOUR, engine.rebuilder.mend),
    ]


async def _sync(engine: Engine) -> None:
    outcomes: Counter[str] = Counter()
    for subscription in await engine.adder.refreshable():
        async for receipt in engine.adder.refresh(subscription):
            outcomes[receipt.status.value] += 1
    if outcomes:
        log.info("refreshed sources: %s", dict(outcomes))
