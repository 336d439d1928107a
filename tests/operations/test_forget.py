import pytest

from bot.upkeep import chores
from tests.operations.disk import holding, places
from tests.slack.harness import LEAVE, PARKING

SECRETS = ("zebrafund", "quokka", "marmoset", "okapi")


@pytest.fixture
async def busy(bot, slack, ann, bob, general, redis):
    """Ann has asked, flagged and added things, and Bob has followed up in her thread."""
    await bot.start(redis=redis)
    await bot.put("leave.md", LEAVE, owner=ann)
    await bot.put("okapi.md", "My locker code is zebrafund.", f"user:{ann}", ann)
    await bot.put("bob.md", PARKING, f"user:{bob}", bob)
    hers = await bot.ask(ann, general, "How much leave do I get for my quokka?")
    his = await bot.ask(bob, general, "How many days of annual leave?", thread_ts=hers.thread_ts)
    private = await bot.dm(ann, "What is my locker code, for the marmoset?")
    for user, reply in ((ann, hers), (ann, private), (bob, his), (ann, his)):
        await slack.click(user, "flag_answer", on=reply)
    await bot.idle()
    return bot


async def test_forget_previews_and_erases_nothing_until_it_is_confirmed(busy, run, ann, alone):
    shown = await run("forget", ann)
    refused = await run("forget", "Ann", "--json", typed="n\n")

    assert "2 questions" in shown.out
    assert "1 private document" in shown.out
    assert "--yes" in shown.err
    counts = {"user": ann, "questions": 2, "cases": 3, "private_documents": 1, "erased": False}
    assert refused.row.items() >= counts.items()
    assert all(holding(alone.data, secret) for secret in SECRETS)


async def test_forget_erases_a_person_from_the_disk_and_the_cache_and_nobody_else(
    busy, run, ann, bob, general, alone, redis
):
    assert places(alone.data, "zebrafund") == {"records", "index", "evalset"}
    [thread] = {
        each.place.thread
        for each in await busy.engine.records.traces.latest(9)
        if each.asker == bob
    }
    assert "quokka" in str(await busy.engine.cache.get(f"thread:{general}:{thread}"))

    ran = await run("forget", ann, typed="y\n", REDIS_URL=redis.url)

    assert ran.status == 0
    assert {secret: holding(alone.data, secret) for secret in SECRETS} == {
        s: set() for s in SECRETS
    }
    assert await busy.engine.cache.get(f"thread:{general}:{thread}") == {}
    assert [each.source for each in await busy.documents()] == ["bob.md", "leave.md"]
    assert [(case.asker, case.flagged_by) for case in await busy.cases()] == [(bob, [bob])]
    assert [row["asker"] for row in (await run("trace", "--json")).rows] == [bob]
    left = (await run("forget", ann, "--json")).row
    assert [left[name] for name in ("questions", "cases", "private_documents", "jobs")] == [0] * 4


async def test_a_server_without_redis_drops_its_own_cache_afterwards(bot, run, ann, general):
    await bot.start()
    reply = await bot.ask(ann, general, "Where is my quokka?")
    assert (await run("forget", ann, "--yes")).status == 0

    await next(chore for chore in chores(bot.engine) if chore.name == "watch").run()

    assert await bot.engine.cache.get(f"thread:{general}:{reply.thread_ts}") == {}


async def test_an_unknown_or_ambiguous_name_erases_nothing(bot, slack, run, ann):
    twin = slack.add_user("ann")
    await bot.start()

    unknown, ambiguous = await run("forget", "zed", "--yes"), await run("forget", "ann", "--yes")

    assert unknown.status == ambiguous.status == 1
    assert "member ID" in unknown.err
    assert ann in ambiguous.err
    assert twin in ambiguous.err


def test_a_case_that_cannot_be_read_is_named_since_it_may_still_hold_them(footnote, alone):
    (alone.data / "evalset").mkdir(parents=True)
    (alone.data / "evalset" / "broken.yaml").write_text("question: [\nasker: U123\n")

    ran = footnote("forget", "U123", "--yes")

    assert (ran.status, "broken.yaml" in ran.err) == (1, True)
