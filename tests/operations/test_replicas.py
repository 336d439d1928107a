"""Two servers with their own disks, which share Redis, PostgreSQL and S3."""

import pytest

from tests.slack.harness import LEAVE, Bot

QUESTION = "How many days of leave do I get?"


@pytest.fixture
async def replicas(slack, redis, shared, tmp_path):
    stores = {"database_url": shared.database_url, "index_uri": shared.index_uri}
    both = [Bot(slack, tmp_path / name) for name in ("one", "other")]
    try:
        yield [await each.start(redis=redis, **stores) for each in both]
    finally:
        for each in both:
            await each.stop()


async def test_repeats_that_reach_both_replicas_get_one_reply(replicas, slack, ann, general):
    one, other = replicas
    await one.put("leave.md", LEAVE)
    slack.deliver_to(one.url, other.url)

    asked = [await slack.mention(ann, general, QUESTION, retries=3) for _ in range(5)]
    await one.idle()

    for each in asked:
        [reply] = slack.replies(general, each.ts)
        assert "25 days" in reply.visible_text


async def test_a_replica_carries_on_from_one_that_is_gone(replicas, slack, ann, general):
    one, other = replicas
    slack.deliver_to(one.url)
    await one.command(ann, general, "add The door code is 4417.")
    first = await one.ask(ann, general, "What is the door code?")
    await one.stop()
    slack.deliver_to(other.url)

    followed = await other.ask(ann, general, "Which code was that?", thread_ts=first.thread_ts)
    [note] = await other.documents()
    await other.command(ann, general, f"remove {note.id}")
    later = await other.ask(ann, general, "What is the door code?", thread_ts=first.thread_ts)

    assert ["4417" in each.visible_text for each in (first, followed, later)] == [True, True, False]
