import pytest

from bot import limits
from bot.limits import Limits, OverLimitError, Use
from bot.settings import Settings
from tests import shelf
from tests.fake_chat import Say
from tests.replica import get, samples
from tests.slack.harness import LEAVE

QUESTION = "How many days of leave do I get?"


@pytest.fixture(autouse=True)
def _no_window_ends(monkeypatch):
    """Every count in a test falls in one window, at whatever time it runs."""
    end = limits._end_of(3600) + 3600
    monkeypatch.setattr(limits, "_end_of", lambda seconds: end)


async def test_a_person_and_then_the_workspace_are_politely_refused_more_questions(
    bot, slack, ann, bob, general
):
    await bot.start(user_questions_per_hour=2, workspace_questions_per_hour=3)
    await bot.put("leave.md", LEAVE)

    assert "25 days" in (await bot.ask(ann, general, QUESTION, retries=3)).visible_text
    assert "25 days" in (await bot.command(ann, general, "search leave")).visible_text
    for refused in (await bot.dm(ann, QUESTION), await bot.command(ann, general, "ask leave?")):
        assert "you have reached the limit of 2 questions an hour" in refused.visible_text
        assert "try again in" in refused.visible_text
    assert "Leave policy" in (await bot.command(ann, general, "list")).visible_text

    assert "25 days" in (await bot.ask(bob, general, QUESTION)).visible_text
    refused = await bot.ask(bob, general, QUESTION)
    assert "this workspace has reached the limit of 3 questions" in refused.visible_text
    assert "25 days" in await shelf.found(bot.engine, QUESTION)


async def test_additions_are_limited_apart_from_questions(bot, ann, bob, general):
    await bot.start(user_additions_per_hour=1, workspace_additions_per_hour=2)

    await bot.command(ann, general, "add The door code is 4417.")
    refused = await bot.command(ann, general, "add The wifi password is otter.")
    assert "you have reached the limit of 1 addition an hour" in refused.visible_text
    await bot.command(bob, general, "add Parking is free.")

    assert len(await bot.documents()) == 2
    assert "4417" in (await bot.ask(ann, general, "What is the door code?")).visible_text


async def test_past_the_days_tokens_answers_are_quoted_and_say_why(bot, chat, ann, bob, slack):
    settings = {"user_tokens_per_day": 100, "workspace_tokens_per_day": 1000}
    await bot.start(chat=chat, answer_cache_seconds=0, **settings)
    await bot.put("leave.md", LEAVE)
    chat.respond = lambda request: Say("Employees get 25 days of leave [1].", prompt_tokens=600)
    before = samples((await get(f"{bot.url}/metrics"))[1])

    assert "limit" not in (await bot.dm(ann, QUESTION)).visible_text
    quoted = (await bot.dm(ann, QUESTION)).visible_text
    assert "25 days" in quoted
    assert "today's limit for you" in quoted
    assert "limit" not in (await bot.dm(bob, QUESTION)).visible_text
    newcomer = slack.add_user("cat")
    assert "limit for this workspace" in (await bot.dm(newcomer, QUESTION)).visible_text
    assert len(chat.requests) == 2

    after = samples((await get(f"{bot.url}/metrics"))[1])
    for name, rise in (("tokens_total/prompt", 1200), ("refusals_total/limit", 2)):
        assert after[f"footnote_{name}"] - before[f"footnote_{name}"] == rise
    assert await bot.engine.chat.complete("The terminal", "has no limit.")


async def test_a_limit_starts_afresh_in_the_next_hour_and_zero_lifts_it(engine, monkeypatch):
    settings = Settings(user_questions_per_hour=1, workspace_questions_per_hour=0)
    counted = Limits(settings, engine.records.database)
    await counted.admit(Use.QUESTION, "U1")
    await counted.expire()
    with pytest.raises(OverLimitError):
        await counted.admit(Use.QUESTION, "U1")

    monkeypatch.setattr(limits, "_end_of", lambda seconds: 3600)
    await counted.admit(Use.QUESTION, "U1")
    await counted.expire()
    await counted.admit(Use.QUESTION, "U1")
