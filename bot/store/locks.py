"""Named locks over every task and process that uses the same records. A crash releases them."""

import asyncio
import errno
import zlib
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.connecting import Connections

_POLL_SECONDS = 0.05
# By default PostgreSQL would keep a vanished machine's lock for two hours.
_KEEPALIVES = {"idle": "15", "interval": "5", "count": "3"}


class Locks:
    def __init__(self, connections: Connections, folder: Path) -> None:
        self._connections = connections
        self._folder = folder
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._sessions: dict[AsyncConnection, object] = {}
        """The connections that hold PostgreSQL's locks, and the task that each holds it for."""

    @asynccontextmanager
    async def hold(self, name: str) -> AsyncIterator[None]:
        take = self._file_lock if self._connections.is_sqlite else self._advisory_lock
        async with self._turns[name], take(name):
            yield

    async def confirm(self) -> None:
        """Raise if this task has lost a lock with its connection: another may have it by now."""
        task = asyncio.current_task()
        for session in [each for each, holder in self._sessions.items() if holder is task]:
            with self._connections.explained():
                if session.invalidated:
                    raise ConnectionResetError(errno.ECONNRESET, "")
                await session.execute(select(1))

    @asynccontextmanager
    async def _file_lock(self, name: str) -> AsyncIterator[None]:
        lock = FileLock(self._folder / name)
        with self._connections.explained():
            while not _acquired(lock):  # noqa: ASYNC110
                await asyncio.sleep(_POLL_SECONDS)
        try:
            yield
        finally:
            lock.release()

    @asynccontextmanager
    async def _advisory_lock(self, name: str) -> AsyncIterator[None]:
        attempt = select(func.pg_try_advisory_xact_lock(zlib.crc32(name.encode())))
        settings = {f"tcp_keepalives_{key}": value for key, value in _KEEPALIVES.items()}
        settings["idle_in_transaction_session_timeout"] = "0"
        prepare = select(*(func.set_config(key, value, True) for key, value in settings.items()))
        # Giving the connection back ends its transaction, and the lock with it.
        async with self._connections.borrow() as session:
            with self._connections.explained():
                await session.execute(prepare)
                while not await session.scalar(attempt):  # noqa: ASYNC110
                    await asyncio.sleep(_POLL_SECONDS)
            self._sessions[session] = asyncio.current_task()
            try:
                yield
            finally:
                del self._sessions[session]


def _acquired(lock: FileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    return True
