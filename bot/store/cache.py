"""Values that expire. Losing them loses nothing, so a cache that is down is merely empty."""

import time
from collections import OrderedDict
from collections.abc import Mapping
from typing import Protocol

from bot.settings import Settings


class Cache(Protocol):
    """Each key holds named fields, so that one can change without a read first."""

    async def get(self, key: str) -> dict[str, str]: ...

    async def put(self, key: str, fields: Mapping[str, str], ttl_seconds: float) -> None:
        """Set these fields, beside any others, and start the key's lifetime again."""

    async def amend(self, key: str, field: str, value: str) -> None:
        """Set one field, only if the key is there."""

    async def delete(self, key: str) -> None: ...

    async def clear(self, prefix: str) -> None: ...

    async def close(self) -> None: ...


def open_cache(settings: Settings, namespace: str) -> Cache:
    if settings.redis_url is None:
        return LocalCache()
    from bot.store.redis_cache import RedisCache

    return RedisCache(settings.redis_url.get_secret_value(), namespace)


class LocalCache:
    def __init__(self, most_keys: int = 2_000) -> None:
        self._most_keys = most_keys
        self._entries: OrderedDict[str, tuple[float, dict[str, str]]] = OrderedDict()

    async def get(self, key: str) -> dict[str, str]:
        return dict(self._live(key) or {})

    async def put(self, key: str, fields: Mapping[str, str], ttl_seconds: float) -> None:
        self._entries[key] = time.monotonic() + ttl_seconds, {**(self._live(key) or {}), **fields}
        self._entries.move_to_end(key)
        if len(self._entries) > self._most_keys:
            self._entries.popitem(last=False)

    async def amend(self, key: str, field: str, value: str) -> None:
        if (fields := self._live(key)) is not None:
            fields[field] = value

    async def delete(self, key: str) -> None:
        self._entries.pop(key, None)

    async def clear(self, prefix: str) -> None:
        for key in [key for key in self._entries if key.startswith(prefix)]:
            del self._entries[key]

    async def close(self) -> None:
        self._entries.clear()

    def _live(self, key: str) -> dict[str, str] | None:
        expires_at, fields = self._entries.get(key, (0.0, None))
        if expires_at > time.monotonic():
            return fields
        self._entries.pop(key, None)
        return None
