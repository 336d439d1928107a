import asyncio

from redis import Redis

from tests.postgres_server import PostgresServer
from tests.replica import get
from tests.slack.harness import LEAVE
from tests.waiting import eventually

QUESTION = "How many days of leave do I get?"


async def test_with_redis_down_it_still_answers_and_then_uses_redis_again(
    bot, slack, redis, ann, general
):
    redis.stop()
    await bot.start(redis=redis)
    await bot.put("leave.md", LEAVE)

    first = await bot.ask(ann, general, QUESTION)
    second = await bot.ask(ann, general, "Is that leave paid?", thread_ts=first.thread_ts)
    assert "25 days" in first.visible_text
    assert "paid" in second.visible_text
    assert len(slack.calls("conversations.info")) == 1
    assert await get(f"{bot.url}/readyz") == (200, "ready")

    redis.start()

    async def a_thread_is_cached():
        assert "25 days" in (await bot.ask(ann, general, QUESTION)).visible_text
        with Redis.from_url(redis.url) as client:
            return client.keys("*:thread:*")

    await eventually(a_thread_is_cached)


async def test_with_the_records_down_the_asker_is_told_and_slacks_retry_is_answered(
    bot, slack, ann, general
):
    with PostgresServer() as postgres:
        await bot.start(database_url=postgres.new_database())
        await bot.put("leave.md", LEAVE)
        slack.retry_delays = (1,) * 60
        postgres.stop()

        asked = await slack.mention(ann, general, QUESTION)
        [told] = await eventually(lambda: slack.ephemerals(ann))
        assert not asked.ok
        assert "can't use my records" in told.visible_text
        assert (await get(f"{bot.url}/readyz"))[0] == 503
        assert (await get(f"{bot.url}/metrics"))[0] == 200

        await asyncio.to_thread(postgres.start)
        await eventually(lambda: slack.replies(general, asked.ts))
        await bot.idle()

        [reply] = slack.replies(general, asked.ts)
        assert "25 days" in reply.visible_text
        assert slack.ephemerals(ann) == [told]
        await bot.stop()
