"""Reaching SQLite or PostgreSQL, and saying plainly why that failed."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.errors import BotError
from bot.metrics import ERRORS
from bot.settings import Settings

T = TypeVar("T")

SQLITE_FILE = "records.sqlite"

_CONNECT_SECONDS = 5
_STATEMENT_SECONDS = 30
_SQLITE_THREADS = 4
_SQLITE_OPTIONS: dict[str, Any] = {
    "connect_args": {"timeout": _STATEMENT_SECONDS},
    "hide_parameters": True,
}
_FAILURES = (DBAPIError, PoolTimeoutError, OSError)
# PostgreSQL's classes for a value that it can't take. Trying again would never help.
_BAD_VALUE_STATES = ("22", "54")
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class StoreUnavailableError(BotError):
    """The records can't be read or written just now. Trying again later may work."""


class Connections:
    def __init__(self, settings: Settings) -> None:
        url = _url(settings)
        self.is_sqlite = url.drivername.startswith("sqlite")
        self._engine = _sqlite_engine(url) if self.is_sqlite else _postgres_engine(url)
        self._direct = _DirectSqlite(url) if self.is_sqlite else None

    async def close(self) -> None:
        if self._direct:
            await self._direct.close()
        await self._engine.dispose()

    async def run(self, work: Callable[[Connection], T]) -> T:
        """Each statement commits by itself, unless `work` begins a transaction."""
        with self.explained():
            if self._direct:
                return await self._direct.run(work)
            async with self.borrow() as connection:
                await connection.execution_options(isolation_level="AUTOCOMMIT")
                return await connection.run_sync(work)

    @asynccontextmanager
    async def borrow(self) -> AsyncIterator[AsyncConnection]:
        """What fails in the block is passed on as it is, unless the block is `explained`."""
        with self.explained():
            try:
                connection = await self._engine.connect()
            except ValueError as error:
                raise _unreadable_url() from error
        try:
            yield connection
        finally:
            await asyncio.shield(_give_back(connection))

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except _FAILURES as error:
            raise self._explain(getattr(error, "orig", error)) from error

    def _explain(self, error: Exception) -> BotError:
        if str(getattr(error, "sqlstate", "")).startswith(_BAD_VALUE_STATES):
            return BotError("The database can't hold a name or a value in that. Try a shorter one.")
        if getattr(error, "sqlite_errorname", "").startswith(_DAMAGED):
            remedy = "restore a backup into a new data folder, with `footnote restore`"
        elif self.is_sqlite:
            remedy = "check that the data folder's disk has room and may be written to"
        else:
            remedy = "check that the database at DATABASE_URL is up and has room"
        ERRORS.labels("records").inc()
        return StoreUnavailableError(
            f"I can't use the records ({_cause(error)}). Whoever runs Footnote should {remedy}."
        )


class _DirectSqlite:
    """The async driver goes to its thread and back six times a statement. This goes once in all."""

    def __init__(self, url: URL) -> None:
        self._threads = ThreadPoolExecutor(_SQLITE_THREADS, "records")
        self._engine = create_engine(url.set(drivername="sqlite"), **_SQLITE_OPTIONS)
        event.listen(self._engine, "connect", _prepare_sqlite)

    async def run(self, work: Callable[[Connection], T]) -> T:
        def connected() -> T:
            with self._engine.connect() as connection:
                return work(connection)

        running = asyncio.get_running_loop().run_in_executor(self._threads, connected)
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            # A thread can't be stopped, and the caller's locks must last until it has committed.
            await asyncio.gather(running, return_exceptions=True)
            raise

    async def close(self) -> None:
        await asyncio.to_thread(self._threads.shutdown)
        await asyncio.to_thread(self._engine.dispose)


def _cause(error: Exception) -> str:
    """Anyone in Slack may be shown it, so it leaves out the address that a socket's error has."""
    if isinstance(error, OSError):
        number = error.errno or 0
        return os.strerror(number) if number > 0 else error.strerror or "no answer"
    return str(error).partition("\n")[0]


async def _give_back(connection: AsyncConnection) -> None:
    # A connection that can't even roll back is dropped by the pool.
    with suppress(*_FAILURES):
        await connection.close()


def _url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.data / SQLITE_FILE))
    try:
        return make_url(settings.database_url.get_secret_value())
    except (ArgumentError, ValueError):
        raise _unreadable_url() from None


def _unreadable_url() -> BotError:
    return BotError(
        "DATABASE_URL can't be read. It should look like postgresql://user:password@host/name."
    )


def _postgres_engine(url: URL) -> AsyncEngine:
    # The driver reads the URL itself, so that sslmode, sslrootcert and the like mean the usual.
    dsn = url.set(drivername="postgresql").render_as_string(hide_password=False)
    options = {"dsn": dsn, "timeout": _CONNECT_SECONDS, "command_timeout": _STATEMENT_SECONDS}
    return create_async_engine(
        "postgresql+asyncpg://",
        connect_args=options,
        hide_parameters=True,
        pool_pre_ping=True,
        pool_size=10,
        max_overflow=5,
    )


def _sqlite_engine(url: URL) -> AsyncEngine:
    engine = create_async_engine(url.set(drivername="sqlite+aiosqlite"), **_SQLITE_OPTIONS)
    event.listen(engine.sync_engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: Any, _record: object) -> None:
    # The driver's own transactions start too late to cover reads and schema changes.
    connection.isolation_level = None
    cursor = connection.cursor()
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "secure_delete=ON"):
        cursor.execute(f"PRAGMA {pragma}")
    # Otherwise the log stays as large as the largest transaction ever was.
    cursor.execute(f"PRAGMA journal_size_limit={16 * 2**20}")
    cursor.close()


def make_data_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "locks").mkdir(exist_ok=True)
    except OSError as error:
        raise BotError(
            f"I can't use the data folder {folder}: {error.strerror}. "
            "Set FOOTNOTE_DATA to a folder that you may write to."
        ) from None
