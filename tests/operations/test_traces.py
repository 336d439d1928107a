from dataclasses import replace
from datetime import UTC, datetime, timedelta

from bot.access import BROAD_SCOPES, Audience
from bot.library.rights import OPERATOR
from bot.operations.purging import purge
from bot.store.traces import EXPIRED
from bot.upkeep import expire
from tests.operations.disk import holding
from tests.slack.harness import LEAVE, PARKING

ABOUT_LEAVE = "How many days of annual leave do employees get?"


async def age(engine, days):
    """Make every trace so much older, and run the hourly expiry."""
    for trace in await engine.records.traces.latest(10):
        older = replace(trace, created_at=trace.created_at - timedelta(days=days))
        await engine.records.traces.save(older)
    await expire(engine)


async def test_trace_shows_the_query_each_leg_the_very_prompt_and_the_checks(
    bot, chat, run, ann, general
):
    await bot.start(chat=chat)
    await bot.put("leave.md", LEAVE)
    await bot.put("parking.md", PARKING)
    chat.queue("Employees get 25 days of paid leave [1]. Managers get 90 days [1].")
    reply = await bot.ask(ann, general, ABOUT_LEAVE)
    link = f"https://team.slack.com/archives/{general}/p{reply.ts.replace('.', '')}?thread_ts=1"

    listed = (await run("trace", "--json")).row
    row = (await run("trace", listed["id"], "--json")).row
    shown = (await run("trace", link)).out

    assert (row["query"], row["asker"]) == (ABOUT_LEAVE, ann)
    for leg in ("vector", "keyword", "fused"):
        assert row["rankings"][leg][0]["title"] == "Leave policy"
        assert f"Ranking: {leg}" in shown
    assert row["prompt"] == {"system": chat.requests[0].system, "user": chat.requests[0].user}
    assert [check["verdict"] for check in row["checks"]] == ["supported", "withheld"]
    assert "<passage>" in shown
    assert "Managers get 90 days" in shown
    assert (await run("trace", "nothing")).status == 1


async def test_a_trace_loses_all_its_text_after_thirty_days(bot, run, ann, general, alone):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    await bot.ask(ann, general, "How much annual leave does a quokka get?")

    await age(bot.engine, 29)
    assert "quokka" in (await run("trace")).out
    await age(bot.engine, 2)
    await purge(bot.engine)

    assert holding(alone.data, "quokka") == set()
    assert "expired" in (await run("trace", (await run("trace", "--json")).row["id"])).out


async def test_an_expired_answer_is_flagged_with_what_slack_still_shows(bot, slack, ann, general):
    await bot.start()
    leave = await bot.put("leave.md", LEAVE, f"channel:{general}")
    reply = await bot.ask(ann, general, ABOUT_LEAVE)
    await age(bot.engine, 31)

    await slack.click(ann, "flag_answer", on=reply)

    [case] = await bot.cases()
    assert (case.flagged_by, case.documents, case.passages) == ([ann], {leave.id: 1}, ())
    assert f"channel:{general}" in case.needs
    assert "25 days" in case.answer
    # Slack gets a second and a half to give the question back.
    assert case.question == ABOUT_LEAVE


async def test_flagging_an_expired_answer_brings_back_nothing_deleted(bot, slack, ann, general):
    await bot.start()
    leave = await bot.put("leave.md", LEAVE)
    reply = await bot.ask(ann, general, ABOUT_LEAVE)
    await age(bot.engine, 31)
    await bot.engine.manager.remove([leave.id], OPERATOR)
    slack.faults.fail("conversations.replies", "internal_error")

    await slack.click(ann, "flag_answer", on=reply)

    [case] = await bot.cases()
    assert (case.question, case.answer, case.flagged_by) == (EXPIRED, "", [ann])


async def test_counts_leave_out_what_the_reader_may_not_see(bot, ann, general):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    await bot.ask(ann, general, ABOUT_LEAVE)
    await bot.dm(ann, "Is there dental cover?")
    traces, yesterday = bot.engine.records.traces, datetime.now(UTC) - timedelta(days=1)

    assert await traces.counts_since(yesterday, None) == (2, 1)
    assert await traces.counts_since(yesterday, Audience(BROAD_SCOPES)) == (1, 0)
