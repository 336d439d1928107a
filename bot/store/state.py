"""Small named values and counters that every process shares."""

from typing import Any, TypeVar

from sqlalchemy import Connection, Executable, delete, select
from sqlalchemy.sql.dml import ReturningInsert

from bot.store import schema
from bot.store.codec import decode, encode
from bot.store.database import Database

T = TypeVar("T")


class State:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, key: str, kind: type[T]) -> T | None:
        table = schema.state
        found = await self._database.scalars(select(table.c.value).where(table.c.key == key))
        return decode(kind, found[0]) if found else None

    async def under(self, prefix: str, kind: type[T]) -> dict[str, T]:
        """Every value whose key starts with `prefix`, by the rest of its key."""
        table = schema.state
        query = select(table).where(table.c.key.startswith(prefix, autoescape=True))
        rows = await self._database.rows(query)
        return {row["key"].removeprefix(prefix): decode(kind, row["value"]) for row in rows}

    async def set(self, key: str, value: object) -> None:
        await self._database.write(self.setting(key, value))

    async def set_once(self, key: str, value: object) -> bool:
        """Set a key that has no value yet, and say whether this call was the one to."""
        insert = self._database.insert(schema.state).values(key=key, value=encode(value))
        return await self._database.write(insert.on_conflict_do_nothing()) == 1

    async def delete(self, key: str) -> None:
        await self._database.write(delete(schema.state).where(schema.state.c.key == key))

    async def counts(self, *keys: str) -> tuple[int, ...]:
        table = schema.counters
        rows = await self._database.rows(select(table).where(table.c.key.in_(keys)))
        found = {row["key"]: row["value"] for row in rows}
        return tuple(found.get(key, 0) for key in keys)

    async def increment(self, *keys: str) -> None:
        def add_one(connection: Connection) -> None:
            for key in sorted(keys):
                connection.execute(self.incrementing(key))

        await self._database.commit(add_one)

    def setting(self, key: str, value: object) -> Executable:
        """`set`, as a statement for the caller's transaction."""
        changes: dict[str, Any] = {"value": encode(value)}
        insert = self._database.insert(schema.state).values(key=key, **changes)
        return insert.on_conflict_do_update(index_elements=["key"], set_=changes)

    def incrementing(self, key: str, amount: int = 1) -> ReturningInsert[int]:
        """A statement for the caller's transaction, which gives the new count."""
        table = schema.counters
        insert = self._database.insert(table).values(key=key, value=amount)
        adding = insert.on_conflict_do_update(
            index_elements=["key"], set_={"value": table.c.value + amount}
        )
        return adding.returning(table.c.value)
