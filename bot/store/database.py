"""Statements, transactions and locks, the same on SQLite and PostgreSQL."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Collection, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from typing import Any, Self, TypeVar

from sqlalchemy import Connection, Executable, RowMapping, Table, func, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.settings import Settings
from bot.store import schema
from bot.store.connecting import Connections, StoreUnavailableError, make_data_folder
from bot.store.locks import Locks
from bot.store.migrations.upgrade import FORMAT, stored_format, upgrade

__all__ = ["Database", "StoreUnavailableError", "in_batches"]

log = logging.getLogger(__name__)

T = TypeVar("T")

# Both databases limit the parameters of one statement.
_MOST_PARAMETERS = 5_000
# A table can't be read while it is rewritten, so questions wait meanwhile.
_MOST_REWRITTEN_BYTES = 256 * 2**20


def in_batches(values: Collection[T], size: int = _MOST_PARAMETERS) -> Iterator[list[T]]:
    listed = list(values)
    for start in range(0, len(listed), size):
        yield listed[start : start + size]


class Database:
    def __init__(self, settings: Settings) -> None:
        self._connections = Connections(settings)
        self.is_sqlite = self._connections.is_sqlite
        self._locks = Locks(self._connections, settings.data / "locks")
        # SQLite's own writers wait by sleeping, which would delay acks in a burst.
        self._turn_to_write = asyncio.Lock() if self.is_sqlite else nullcontext()
        # All but urgent writers wait here first, so only one of them is ever ahead of those.
        self._line = asyncio.Lock() if self.is_sqlite else nullcontext()

    @classmethod
    async def open(cls, settings: Settings) -> Self:
        """Records in an older format are brought up to date, and a newer one is refused."""
        make_data_folder(settings.data)
        database = cls(settings)
        try:
            await database._migrate()
        except BaseException:
            await database.close()
            raise
        return database

    async def close(self) -> None:
        await self._connections.close()

    async def rows(self, statement: Executable) -> list[RowMapping]:
        return await self._connections.run(lambda each: list(each.execute(statement).mappings()))

    async def scalars(self, statement: Executable) -> list[Any]:
        return await self._connections.run(lambda each: list(each.scalars(statement)))

    async def write(self, statement: Executable, *, urgent: bool = False) -> int:
        """Commit one statement, and say how many rows it touched."""
        async with nullcontext() if urgent else self._line, self._turn_to_write:
            await self._locks.confirm()
            return await self._connections.run(lambda each: each.execute(statement).rowcount)

    async def commit(self, work: Callable[[Connection], T]) -> T:
        """Do `work` as one transaction. On SQLite it runs in a thread, in one go.

        Acks wait for the transaction ahead of them, so it must not wait for a busy event loop.
        """
        if not self.is_sqlite:
            async with self.transaction() as connection:
                return await connection.run_sync(work)

        def whole(connection: Connection) -> T:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            result = work(connection)
            connection.commit()
            return result

        async with self._line, self._turn_to_write:
            return await self._connections.run(whole)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[AsyncConnection]:
        """For work that awaits something else meanwhile. Otherwise, `commit` is quicker."""
        async with self._line, self._turn_to_write, self._connection() as connection:
            if self.is_sqlite:
                await connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            await self._locks.confirm()
            await connection.commit()

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[AsyncConnection]:
        """Every read sees the records as they were at the first. Writers carry on meanwhile."""
        async with self._connection() as connection:
            if self.is_sqlite:
                await connection.exec_driver_sql("BEGIN")
            else:
                await connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    def insert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An insert that takes `on_conflict_do_nothing` and `on_conflict_do_update`."""
        return sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)

    def lock(self, name: str) -> AbstractAsyncContextManager[None]:
        """Exclude every other task and process. A task that loses its lock commits nothing more."""
        return self._locks.hold(name)

    async def scrub(self) -> None:
        """Take deleted rows out of the database's files."""
        if self.is_sqlite:
            await self._empty_log()
        else:
            for table in schema.metadata.sorted_tables:
                await self._rewrite(table)

    async def _empty_log(self) -> None:
        """SQLite zeroes what is deleted, but its log holds the pages as they were before."""
        async with self._turn_to_write, self._connection() as connection:
            busy = (await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")).scalar()
        if busy:
            raise StoreUnavailableError(
                "Another program is reading the records, so I couldn't finish erasing. "
                "Close it, then try again."
            )

    async def _rewrite(self, table: Table) -> None:
        """A table that is too large or too busy is left to PostgreSQL's own vacuuming."""
        [size] = await self.scalars(
            select(func.pg_total_relation_size(func.to_regclass(table.name)))
        )
        if size > _MOST_REWRITTEN_BYTES:
            log.warning("the table %s is too large to rewrite while serving", table.name)
            return
        async with self._connection() as connection:
            await connection.execution_options(isolation_level="AUTOCOMMIT")
            await connection.exec_driver_sql("SET lock_timeout = '1s'")
            try:
                await connection.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {table.name}")
            except DBAPIError as error:
                if getattr(error.orig, "sqlstate", None) != "55P03":  # lock_not_available
                    raise
                log.warning("the table %s is in use, so it was not rewritten", table.name)
            finally:
                # The pool must not hand out a connection with that timeout.
                await connection.invalidate()

    async def _migrate(self) -> None:
        async with self.lock("format"):
            if await self._connections.run(stored_format) != FORMAT:
                await self.commit(upgrade)

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[AsyncConnection]:
        async with self._connections.borrow() as connection:
            with self._connections.explained():
                yield connection
