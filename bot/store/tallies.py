"""Counts that every replica shares, each for a window of time."""

import time
from collections.abc import Mapping

from sqlalchemy import Connection, delete, select

from bot.store import schema
from bot.store.database import Database, in_batches
from bot.store.state import State

_table = schema.counters
_PREFIX = "tally:"


class Tallies:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._state = State(database)

    async def read(self, names: list[str], until: int) -> tuple[int, ...]:
        return await self._state.counts(*(_key(name, until) for name in names))

    async def add(self, amount: int, most: Mapping[str, int], until: int) -> str | None:
        """Add to every named count, or to none: then give the first that would pass its most.

        A most of 0 is no bound.
        """

        def add_to_all(connection: Connection) -> str | None:
            for name, bound in most.items():
                adding = self._state.incrementing(_key(name, until), amount)
                total = connection.execute(adding).scalar_one()
                if 0 < bound < total:
                    connection.rollback()
                    return name
            return None

        return await self._database.commit(add_to_all)

    async def expire(self) -> None:
        query = select(_table.c.key).where(_table.c.key.startswith(_PREFIX))
        keys = await self._database.scalars(query)
        for past in in_batches([key for key in keys if int(key.split(":")[1]) < time.time()]):
            await self._database.write(delete(_table).where(_table.c.key.in_(past)))


def _key(name: str, until: int) -> str:
    return f"{_PREFIX}{until}:{name}"
