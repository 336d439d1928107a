"""Connections, transactions and locks, the same on SQLite and PostgreSQL."""

import asyncio
import zlib
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

from filelock import FileLock, Timeout
from sqlalchemy import URL, Executable, RowMapping, Table, event, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.errors import BotError
from bot.settings import Settings
from bot.store.migrations.upgrade import FORMAT, stored_format, upgrade

T = TypeVar("T")

_LOCK_POLL_SECONDS = 0.05
# Both databases limit the parameters of one statement.
_MOST_PARAMETERS = 5_000


class StoreUnavailableError(BotError):
    """The records can't be read or written just now. Trying again later may work."""


def in_batches(values: Collection[T]) -> Iterator[list[T]]:
    listed = list(values)
    for start in range(0, len(listed), _MOST_PARAMETERS):
        yield listed[start : start + _MOST_PARAMETERS]


class Database:
    def __init__(self, settings: Settings) -> None:
        url = _url(settings)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self._folder = settings.data
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._engine = create_async_engine(
            url,
            hide_parameters=True,
            pool_pre_ping=not self.is_sqlite,
            connect_args={"timeout": 30 if self.is_sqlite else 5},
        )
        if self.is_sqlite:
            event.listen(self._engine.sync_engine, "connect", _prepare_sqlite)

    @classmethod
    async def open(cls, settings: Settings) -> Self:
        _make_folder(settings.data)
        database = cls(settings)
        try:
            await database._migrate()
        except BaseException:
            await database.close()
            raise
        return database

    async def close(self) -> None:
        await self._engine.dispose()

    async def rows(self, statement: Executable) -> list[RowMapping]:
        async with self._connection() as connection:
            return list((await connection.execute(statement)).mappings())

    async def scalars(self, statement: Executable) -> list[Any]:
        async with self._connection() as connection:
            return list(await connection.scalars(statement))

    async def write(self, statement: Executable) -> int:
        """Commit one statement, and say how many rows it touched."""
        async with self.transaction() as connection:
            return (await connection.execute(statement)).rowcount

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[AsyncConnection]:
        async with AsyncExitStack() as stack:
            if self.is_sqlite:
                # SQLite's own writers wait by sleeping, which would delay acks in a burst.
                await stack.enter_async_context(self._turns[""])
            connection = await stack.enter_async_context(self._connection())
            if self.is_sqlite:
                await connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            await connection.commit()

    def insert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An insert that takes `on_conflict_do_nothing` and `on_conflict_do_update`."""
        return sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)

    @asynccontextmanager
    async def lock(self, name: str) -> AsyncIterator[None]:
        """Exclude every other task and process that uses these records. A crash releases it."""
        hold = self._file_lock if self.is_sqlite else self._advisory_lock
        async with self._turns[name], hold(name):
            yield

    async def forget_old_pages(self) -> None:
        """Empty SQLite's write-ahead log, which holds deleted text until it is overwritten."""
        if self.is_sqlite:
            async with self._turns[""], self._connection() as connection:
                await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    async def _migrate(self) -> None:
        async with self.lock("format"):
            async with self._connection() as connection:
                if await connection.run_sync(stored_format) == FORMAT:
                    return
            async with self.transaction() as connection:
                await connection.run_sync(upgrade)

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[AsyncConnection]:
        with self._explained(OSError):
            connection = await self._engine.connect()
        try:
            with self._explained():
                yield connection
        finally:
            await asyncio.shield(connection.close())

    @contextmanager
    def _explained(self, *also: type[Exception]) -> Iterator[None]:
        expected: tuple[type[Exception], ...] = (DBAPIError, PoolTimeoutError, *also)
        try:
            yield
        except IntegrityError:
            raise
        except expected as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0] or "no answer"
            remedy = "the data folder's disk and permissions" if self.is_sqlite else "DATABASE_URL"
            raise StoreUnavailableError(
                f"I can't use the records ({cause}). Whoever runs Footnote should check {remedy}."
            ) from error

    @asynccontextmanager
    async def _file_lock(self, name: str) -> AsyncIterator[None]:
        lock = FileLock(self._folder / "locks" / name)
        while True:
            try:
                with self._explained(PermissionError):
                    lock.acquire(blocking=False)
                break
            except Timeout:
                await asyncio.sleep(_LOCK_POLL_SECONDS)
        try:
            yield
        finally:
            lock.release()

    @asynccontextmanager
    async def _advisory_lock(self, name: str) -> AsyncIterator[None]:
        async with self._connection() as connection:
            # Closing the connection ends its transaction, and the lock with it.
            await connection.execute(select(func.pg_advisory_xact_lock(zlib.crc32(name.encode()))))
            yield


def _url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite+aiosqlite", database=str(settings.data / "records.sqlite"))
    try:
        url = make_url(settings.database_url.get_secret_value())
    except (ArgumentError, ValueError):
        raise BotError(
            "DATABASE_URL can't be read. It should look like postgresql://user:password@host/name."
        ) from None
    if url.drivername.startswith("sqlite"):
        return url.set(drivername="sqlite+aiosqlite")
    query = {"ssl" if name == "sslmode" else name: value for name, value in url.query.items()}
    return url.set(drivername="postgresql+asyncpg", query=query)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "locks").mkdir(exist_ok=True)
    except OSError as error:
        raise BotError(
            f"I can't use the data folder {folder}: {error.strerror}. "
            "Set FOOTNOTE_DATA to a folder that you may write to."
        ) from None


def _prepare_sqlite(connection: Any, _record: object) -> None:
    # The driver's own transactions start too late to cover reads and schema changes.
    connection.isolation_level = None
    cursor = connection.cursor()
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "secure_delete=ON"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()
