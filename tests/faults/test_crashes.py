"""Real processes, really killed."""

import sqlite3
import threading
from contextlib import closing

from bot.engine import Engine
from bot.jobs.runner import MOST_DEATHS
from bot.settings import Settings
from tests import shelf
from tests.fake_chat import HANG, Say
from tests.replica import Replica
from tests.slack.harness import LEAVE, PARKING
from tests.waiting import eventually

QUESTION = "How many days of leave do I get?"
ANSWER = "Employees get 25 days of leave [1]."


def skip_ahead(data, poison):
    """To when the leases have run out, and this was the last death that `poison` is allowed."""
    with closing(sqlite3.connect(data / "records.sqlite")) as records, records:
        records.execute("UPDATE jobs SET free_at = 0")
        key = f"question:{poison.channel}:{poison.ts}"
        records.execute("UPDATE jobs SET deaths = ? WHERE key = ?", (MOST_DEATHS - 1, key))


def says(slack, asked, words):
    replies = slack.replies(asked.channel, asked.ts)
    return [reply for reply in replies if words in reply.visible_text]


async def test_questions_documents_and_flags_survive_kill_9_with_no_redis(
    bot, slack, chat, ann, general, tmp_path
):
    data = tmp_path / "data"
    async with Engine.open(Settings(data=data)) as engine:
        await shelf.put(engine, "leave.md", LEAVE)
    variables = {"OPENAI_BASE_URL": chat.url, "FOOTNOTE_ANSWER_CACHE_SECONDS": 0}
    async with Replica(slack, data, socket_mode=True, **variables) as replica:
        await replica.start()
        chat.queue(ANSWER, HANG, HANG)
        first = await slack.mention(ann, general, QUESTION)
        [flagged] = await eventually(lambda: says(slack, first, "25 days"))
        writing = await slack.mention(ann, general, QUESTION)
        poison = await slack.mention(ann, general, QUESTION)
        await eventually(lambda: len(chat.requests) == 3)
        [begun] = slack.replies(general, writing.ts)
        post = slack.faults.hold("chat.postMessage")
        posting = await slack.mention(ann, general, QUESTION)
        await eventually(lambda: post.times == 0)
        slack.faults.hold("download")
        added = await slack.dm(ann, "add this", files=[slack.add_file("parking.md", PARKING)])
        await eventually(lambda: slack.downloads)
        assert (await slack.click(ann, "flag_answer", on=flagged)).ok

        await replica.kill()

    post.release.set()
    skip_ahead(data, poison)
    chat.respond = lambda request: ANSWER
    await bot.start(chat=chat)
    assert slack.replies(general, writing.ts) == says(slack, writing, "25 days") == [begun]
    for asked, words in ((posting, "25 days"), (poison, "set it aside"), (added, "Parking")):
        [reply] = slack.replies(asked.channel, asked.ts)
        assert words in reply.visible_text
    assert len(await bot.documents()) == 2
    assert [list(case.flagged_by) for case in await bot.cases()] == [[ann]]


async def test_sigterm_finishes_what_it_can_and_a_worker_takes_over_the_rest(
    slack, chat, redis, ann, general, tmp_path
):
    data = tmp_path / "data"
    async with Engine.open(Settings(data=data)) as engine:
        await shelf.put(engine, "leave.md", LEAVE)
    shared = {"OPENAI_BASE_URL": chat.url, "REDIS_URL": redis.url}
    shared["FOOTNOTE_ANSWER_CACHE_SECONDS"] = 0
    async with (
        Replica(slack, data, **shared) as server,
        Replica(slack, data, role="worker", SLACK_SIGNING_SECRET="", **shared) as worker,
    ):
        await server.start()
        stopping = threading.Event()
        chat.queue(Say((stopping, ANSWER)), HANG, ANSWER)
        short = await slack.mention(ann, general, QUESTION, retries=3)
        await eventually(lambda: chat.requests)
        long = await slack.mention(ann, general, QUESTION, retries=3)
        await eventually(lambda: len(chat.requests) == 2)
        assert (await server.metrics())["footnote_queue_depth/questions"] == 2

        await worker.launch()
        server.process.terminate()
        await eventually(lambda: '"stopping"' in server.log)
        stopping.set()
        assert await server.process.wait() == 0
        await eventually(lambda: says(slack, long, "25 days"))

        assert len(chat.requests) == 3
        for asked in (short, long):
            assert len(slack.replies(general, asked.ts)) == len(says(slack, asked, "25 days")) == 1
        assert await worker.get("/readyz") == (200, "ready")
        assert await worker.terminate() == 0
        assert '"level": "error"' not in server.log + worker.log
