import asyncio

import pytest

from bot.settings import Settings
from bot.store import redis_cache
from bot.store.cache import LocalCache, open_cache
from tests.redis_server import RedisServer


@pytest.fixture(params=["in the process", "on Redis", "with Redis down"])
async def cache(request, redis):
    if request.param == "with Redis down":
        redis.stop()
    url = None if request.param == "in the process" else redis.url
    cache = open_cache(Settings(redis_url=url), "test")
    yield cache
    await cache.close()


async def test_every_cache_keeps_amends_and_drops_fields_alike(cache):
    await cache.put("thread:1", {"a": "1"}, 60)
    await cache.put("thread:1", {"b": "2"}, 60)
    await cache.amend("thread:1", "a", "é")
    await cache.amend("thread:2", "a", "never begun")
    for key in ("answer:1", "answer:2", "other"):
        await cache.put(key, {"a": "1"}, 60)
    await cache.put("brief", {"a": "1"}, 0.01)

    await cache.clear("answer:")
    await cache.delete("other")
    await asyncio.sleep(0.05)

    assert await cache.get("thread:1") == {"a": "é", "b": "2"}
    for key in ("thread:2", "answer:1", "answer:2", "other", "brief"):
        assert await cache.get(key) == {}


async def test_the_cache_in_the_process_is_bounded():
    cache = LocalCache(most_keys=2)
    for key in "abc":
        await cache.put(key, {"x": key}, 60)

    assert [await cache.get(key) for key in "abc"] == [{}, {"x": "b"}, {"x": "c"}]


async def test_what_redis_missed_a_change_to_is_dropped_when_it_comes_back(monkeypatch):
    monkeypatch.setattr(redis_cache, "_REST_SECONDS", 0)
    with RedisServer(durable=True) as redis:
        cache = open_cache(Settings(redis_url=redis.url), "test")
        for key in ("untouched", "edited", "deleted", "answer:1"):
            await cache.put(key, {"text": "old"}, 60)

        redis.stop()
        await cache.amend("edited", "text", "new")
        await cache.delete("deleted")
        await cache.clear("answer:")
        redis.start()

        assert await cache.get("untouched") == {"text": "old"}
        assert [await cache.get(key) for key in ("edited", "deleted", "answer:1")] == [{}] * 3
        await cache.close()
