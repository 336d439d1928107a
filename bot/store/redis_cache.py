"""The cache on Redis, which replicas share."""

import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ConnectionError as RedisConnectionError
from redis.exceptions import RedisError

from bot.errors import BotError
from bot.metrics import ERRORS
from bot.store.cache import LocalCache

log = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 1.0
# After a failure, so that each question doesn't wait out several timeouts.
_REST_SECONDS = 2.0
# What stands in during an outage doesn't hear of other replicas' changes, so it can't last.
_LONGEST_STAND_IN_SECONDS = 55.0
_MOST_MISSED_KEYS = 10_000

_AMEND = (
    "if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('HSET', KEYS[1], ARGV[1], ARGV[2]) end"
)


class RedisCache:
    """While Redis is down, a cache in the process keeps questions within Slack's rate limits.

    Redis may come back with all that it had, so whatever it missed a change to is then dropped.
    """

    def __init__(self, url: str, namespace: str) -> None:
        try:
            pool = BlockingConnectionPool.from_url(
                url,
                decode_responses=True,
                timeout=_TIMEOUT_SECONDS,
                socket_timeout=_TIMEOUT_SECONDS,
                socket_connect_timeout=_TIMEOUT_SECONDS,
                # For a connection that Redis has closed. A second timeout could cost an ack.
                retry=Retry(NoBackoff(), 1, supported_errors=(RedisConnectionError,)),
            )
        except ValueError:
            raise BotError(
                "REDIS_URL can't be read. It should look like redis://localhost:6379/0."
            ) from None
        self._redis: Any = Redis.from_pool(pool)
        self._prefix = f"footnote:{namespace}:cache:"
        self._stand_in = LocalCache()
        self._resting_until: float | None = None
        self._missed_keys: set[str] = set()
        self._missed_prefixes: set[str] = set()

    async def check(self) -> None:
        try:
            await self._redis.ping()
        except (RedisError, OSError) as error:
            raise BotError(
                f"Redis doesn't answer ({error}). Start it, or correct or unset REDIS_URL."
            ) from None

    async def get(self, key: str) -> dict[str, str]:
        fields: dict[str, str] = {}

        async def read() -> None:
            fields.update(await self._redis.hgetall(self._prefix + key))

        return fields if await self._reached(read) else await self._stand_in.get(key)

    async def put(self, key: str, fields: Mapping[str, str], ttl_seconds: float) -> None:
        pipeline = self._redis.pipeline(transaction=True)
        pipeline.hset(self._prefix + key, mapping=dict(fields))
        pipeline.pexpire(self._prefix + key, int(ttl_seconds * 1000))
        if not await self._changed(key, pipeline.execute):
            await self._stand_in.put(key, fields, min(ttl_seconds, _LONGEST_STAND_IN_SECONDS))

    async def amend(self, key: str, field: str, value: str) -> None:
        name = self._prefix + key
        if not await self._changed(key, lambda: self._redis.eval(_AMEND, 1, name, field, value)):
            await self._stand_in.amend(key, field, value)

    async def delete(self, key: str) -> None:
        if not await self._changed(key, lambda: self._redis.delete(self._prefix + key)):
            await self._stand_in.delete(key)

    async def clear(self, prefix: str) -> None:
        if not await self._reached(lambda: self._delete_under(prefix)):
            self._missed_prefixes.add(prefix)
            await self._stand_in.clear(prefix)

    async def close(self) -> None:
        await self._redis.aclose()

    async def _changed(self, key: str, change: Callable[[], Awaitable[Any]]) -> bool:
        if await self._reached(change):
            return True
        if len(self._missed_keys) < _MOST_MISSED_KEYS:
            self._missed_keys.add(key)
        else:
            self._missed_prefixes.add("")
        return False

    async def _reached(self, call: Callable[[], Awaitable[Any]]) -> bool:
        if self._resting_until is not None and time.monotonic() < self._resting_until:
            return False
        try:
            if self._resting_until is not None:
                await self._recover()
            await call()
        except (RedisError, OSError) as error:
            ERRORS.labels("redis").inc()
            if self._resting_until is None:
                log.warning("Redis is unavailable (%s); going on without it", type(error).__name__)
            self._resting_until = time.monotonic() + _REST_SECONDS
            return False
        return True

    async def _recover(self) -> None:
        """Others go on without Redis meanwhile, and may add to what it has missed."""
        self._resting_until = time.monotonic() + _REST_SECONDS
        await self._redis.ping()
        while self._missed_keys or self._missed_prefixes:
            keys, prefixes = set(self._missed_keys), set(self._missed_prefixes)
            if keys:
                await self._redis.delete(*(self._prefix + key for key in keys))
            for prefix in prefixes:
                await self._delete_under(prefix)
            self._missed_keys -= keys
            self._missed_prefixes -= prefixes
        self._resting_until = None
        await self._stand_in.clear("")
        log.info("Redis is back")

    async def _delete_under(self, prefix: str) -> None:
        cursor = None
        while cursor != 0:
            pattern = f"{self._prefix}{prefix}*"
            cursor, keys = await self._redis.scan(cursor or 0, pattern, count=1_000)
            if keys:
                await self._redis.delete(*keys)
