"""The cache on Redis, which replicas share."""

import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from bot.errors import BotError

log = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 1.0
# After a failure, so that each question doesn't wait out several timeouts.
_REST_SECONDS = 2.0

_AMEND = (
    "if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('HSET', KEYS[1], ARGV[1], ARGV[2]) end"
)


class RedisCache:
    def __init__(self, url: str, namespace: str) -> None:
        try:
            pool = BlockingConnectionPool.from_url(
                url,
                decode_responses=True,
                timeout=_TIMEOUT_SECONDS,
                socket_timeout=_TIMEOUT_SECONDS,
                socket_connect_timeout=_TIMEOUT_SECONDS,
                retry=Retry(NoBackoff(), 1),
            )
        except ValueError:
            raise BotError(
                "REDIS_URL can't be read. It should look like redis://localhost:6379/0."
            ) from None
        self._redis: Any = Redis.from_pool(pool)
        self._prefix = f"footnote:{namespace}:"
        self._resting_until = 0.0

    async def check(self) -> None:
        try:
            await self._redis.ping()
        except (RedisError, OSError) as error:
            raise BotError(
                f"Redis doesn't answer ({error}). Start it, or correct or unset REDIS_URL."
            ) from None

    async def get(self, key: str) -> dict[str, str]:
        return await self._attempt(lambda: self._redis.hgetall(self._prefix + key)) or {}

    async def put(self, key: str, fields: Mapping[str, str], ttl_seconds: float) -> None:
        pipeline = self._redis.pipeline(transaction=True)
        pipeline.hset(self._prefix + key, mapping=dict(fields))
        pipeline.pexpire(self._prefix + key, int(ttl_seconds * 1000))
        await self._attempt(pipeline.execute)

    async def amend(self, key: str, field: str, value: str) -> None:
        await self._attempt(lambda: self._redis.eval(_AMEND, 1, self._prefix + key, field, value))

    async def delete(self, key: str) -> None:
        await self._attempt(lambda: self._redis.delete(self._prefix + key))

    async def clear(self, prefix: str) -> None:
        async def delete_all() -> None:
            async for key in self._redis.scan_iter(f"{self._prefix}{prefix}*", count=1_000):
                await self._redis.delete(key)

        await self._attempt(delete_all)

    async def close(self) -> None:
        await self._redis.aclose()

    async def _attempt(self, call: Callable[[], Awaitable[Any]]) -> Any:
        if time.monotonic() < self._resting_until:
            return None
        try:
            return await call()
        except (RedisError, OSError) as error:
            log.warning("Redis is unavailable (%s); going on without it", type(error).__name__)
            self._resting_until = time.monotonic() + _REST_SECONDS
            return None
