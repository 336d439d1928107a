import pytest

from bot.conversation import is_question, points_above
from tests.fake_slack import BOT_USER
from tests.home.steps import LEAVE_QUESTION, SECRET, SECRET_QUESTION, YES, say, set_up
from tests.slack.harness import LEAVE, PARKING

CONTRACTORS = "# Leave for contractors\n\nContractors get 10 days of unpaid leave each year."


async def test_a_follow_up_needs_no_mention_once_that_is_set_and_thanks_never_gets_a_reply(
    bot, ann, bob, rita, general
):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    await bot.put("contractors.md", CONTRACTORS)
    thread = (await bot.ask(ann, general, LEAVE_QUESTION)).thread_ts
    assert await say(bot, ann, general, "and contractors?", thread) == []

    await set_up(bot, rita, general, follow_ups=YES)

    assert await say(bot, bob, general, "thanks", thread) == []
    [reply] = await say(bot, ann, general, "and contractors?", thread)
    assert "10 days" in reply.visible_text
    for remark in ("thanks!", "ok, I'll book mine tomorrow", ":+1:"):
        assert await say(bot, ann, general, remark, thread) == []


async def test_people_who_talk_to_each_other_are_left_alone(bot, ann, bob, rita, general):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    await set_up(bot, rita, general, follow_ups=YES, unprompted=YES)

    thread = (await bot.ask(ann, general, LEAVE_QUESTION)).thread_ts
    assert await say(bot, bob, general, LEAVE_QUESTION, thread) == []
    assert await say(bot, ann, general, "Why do you ask?", thread) == []

    await bot.ask(ann, general, LEAVE_QUESTION, thread_ts=thread)
    assert len(await say(bot, ann, general, "Is that leave paid?", thread)) == 1
    assert await say(bot, ann, general, f"<@{bob}> did you know that?", thread) == []
    assert await say(bot, ann, general, "Shall we go in May?", thread) == []
    assert await say(bot, ann, general, f"<@{bob}> {LEAVE_QUESTION}") == []


async def test_the_reply_to_a_question_back_needs_no_mention_and_no_setting(
    bot, chat, ann, general
):
    await bot.start(chat=chat)
    await bot.put("leave.md", LEAVE)
    await bot.put("contractors.md", CONTRACTORS)
    chat.queue(
        "Are you an employee or a contractor?",
        "How many days of leave do contractors get?",
        "Contractors get 10 days of unpaid leave each year [1].",
    )
    asked_back = await bot.ask(ann, general, "How many days of leave?")
    assert "or a contractor?" in asked_back.visible_text

    [reply] = await say(bot, ann, general, "contractor", asked_back.thread_ts)

    assert "10 days" in reply.visible_text
    assert await say(bot, ann, general, "Is that much?", asked_back.thread_ts) == []


async def test_over_the_limit_a_follow_up_is_told_so_and_an_unprompted_question_is_not(
    bot, slack, ann, rita, general
):
    await bot.start(user_questions_per_hour=1)
    await set_up(bot, rita, general, follow_ups=YES, unprompted=YES)
    thread = (await bot.ask(ann, general, LEAVE_QUESTION)).thread_ts

    assert await say(bot, ann, general, LEAVE_QUESTION) == []
    [refusal] = await say(bot, ann, general, "and contractors?", thread)

    assert "limit" in refusal.visible_text
    assert slack.dms(ann) == []


async def test_a_mention_is_answered_once_where_messages_need_none(bot, slack, ann, rita, general):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    await set_up(bot, rita, general, follow_ups=YES, unprompted=YES)

    first = await bot.ask(ann, general, LEAVE_QUESTION, twin="before", retries=2)
    await bot.ask(ann, general, "Is it paid?", thread_ts=first.thread_ts, twin="before")

    assert len(slack.bot_messages()) == 2


async def test_a_help_channel_answers_unprompted_only_when_confident(
    bot, slack, ann, rita, general
):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    await bot.put("bonus.md", SECRET, f"user:{ann}")
    assert await say(bot, ann, general, LEAVE_QUESTION) == []

    await set_up(bot, rita, general, unprompted=YES)

    for unwanted in (
        "Does the company offer dental cover?",
        "Employees get plenty of paid annual leave.",
        "Any news on leave after:tuesday?",
        "lunch?",
        "Did you use your 25 days of paid annual leave, Bob?",
        SECRET_QUESTION,
    ):
        assert await say(bot, ann, general, unwanted) == []
    assert slack.calls("chat.postMessage") == slack.ephemerals(ann) == []
    [reply] = await say(bot, ann, general, LEAVE_QUESTION)
    assert "25 days" in reply.visible_text
    assert "without being mentioned" in reply.visible_text
    assert len(reply.versions) == 1


async def test_a_mention_edited_in_gets_an_answer_unless_there_already_is_one(
    bot, slack, ann, rita, general
):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    await set_up(bot, rita, general, unprompted=YES)

    for question in (LEAVE_QUESTION, "Does the company offer dental cover?"):
        sent = await slack.say(ann, general, question)
        await bot.idle()
        await slack.edit(general, sent.ts, f"<@{BOT_USER}> {question}")
        await bot.idle()
        assert len(slack.replies(general, sent.ts)) == 1


async def test_switched_off_it_ignores_talk_and_privately_explains_a_mention(
    bot, slack, ann, bob, rita, general
):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    await set_up(bot, rita, general, off=YES, unprompted=YES)

    assert await say(bot, ann, general, "lunch?") == []
    assert await say(bot, ann, general, LEAVE_QUESTION) == []
    assert slack.ephemerals(ann) == []
    parent = slack.add_message(bob, general, "The office is closed on Friday")
    await slack.mention(ann, general, LEAVE_QUESTION)
    await slack.mention(ann, general, "save this", thread_ts=parent.ts)
    await bot.idle()

    assert ["switched me off" in each.visible_text for each in slack.ephemerals(ann)] == [True] * 2
    assert slack.bot_messages() == []
    assert len(await bot.documents()) == 1
    await set_up(bot, rita, general, off=[])
    assert "25 days" in (await bot.ask(ann, general, LEAVE_QUESTION)).visible_text


async def test_a_bare_mention_answers_the_question_above_past_other_remarks(
    bot, slack, ann, bob, general
):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    await bot.put("parking.md", PARKING)
    parent = slack.add_message(ann, general, LEAVE_QUESTION)
    slack.add_message(bob, general, "No idea, I only know about the garage", thread_ts=parent.ts)

    for pointer in ("", "^^ can you answer this?"):
        reply = await bot.ask(bob, general, pointer, thread_ts=parent.ts)
        assert "25 days" in reply.visible_text


async def test_it_introduces_itself_once_in_a_channel(bot, slack, ann, bob):
    channel = slack.add_channel("new", [ann], bot=False)
    await bot.start()
    slack.faults.lose_response("chat.postMessage")

    await slack.join(BOT_USER, channel)
    await slack.join(bob, channel)
    await bot.idle()
    await slack.leave(BOT_USER, channel)
    await bot.start()
    await slack.join(BOT_USER, channel)
    await bot.idle()

    [hello] = slack.bot_messages()
    assert "I'm Footnote" in hello.visible_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("and contractors?", True),
        ("how do I reset my password", True),
        ("Hi all, does anyone know the wifi password", True),
        ("休暇は何日ですか？", True),
        ("What a day", False),
        ("will do", False),
        ("when I get back I'll look", False),
        ("see https://example.com/?page=2", False),
        ("`a ? b : c` works now", False),
        ("hi, how are you?", False),
        ("??", False),
    ],
)
def test_questions_are_told_from_remarks(text, expected):
    assert is_question(text) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (":point_up:", True),
        (":+1:", False),
        ("please?", True),
        ("help", False),
        ("is this right?", False),
    ],
)
def test_a_pointer_has_no_question_of_its_own(text, expected):
    assert points_above(text) is expected
