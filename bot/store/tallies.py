"""Counts that every replica shares, each for a window of time."""

import time
from collections.abc import Mapping

from sqlalchemy import delete, select

from bot.store import schema
from bot.store.database import Database, in_batches

_table = schema.counters
_PREFIX = "tally:"


class Tallies:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def read(self, names: list[str], until: int) -> list[int]:
        keys = [_key(name, until) for name in names]
        rows = await self._database.rows(select(_table).where(_table.c.key.in_(keys)))
        found = {row["key"]: row["value"] for row in rows}
        return [found.get(key, 0) for key in keys]

    async def add(self, amount: int, most: Mapping[str, int], until: int) -> str | None:
        """Add to every named count, or to none: then give the first that would pass its most.

        A most of 0 is no bound.
        """
        async with self._database.transaction() as connection:
            for name, bound in most.items():
                insert = self._database.insert(_table).values(key=_key(name, until), value=amount)
                adding = insert.on_conflict_do_update(
                    index_elements=["key"], set_={"value": _table.c.value + amount}
                )
                total = (await connection.execute(adding.returning(_table.c.value))).scalar_one()
                if 0 < bound < total:
                    await connection.rollback()
                    return name
        return None

    async def expire(self) -> None:
        query = select(_table.c.key).where(_table.c.key.startswith(_PREFIX))
        keys = await self._database.scalars(query)
        for past in in_batches([key for key in keys if int(key.split(":")[1]) < time.time()]):
            await self._database.write(delete(_table).where(_table.c.key.in_(past)))


def _key(name: str, until: int) -> str:
    return f"{_PREFIX}{until}:{name}"
