import pytest
from redis import Redis

from tests.fake_chat import Fail
from tests.fake_slack import BOT_USER
from tests.slack.harness import LEAVE, PARKING

HOTELS = """# Travel

## Berlin

The hotel cap in Berlin is 140 euros a night. The meal allowance in Berlin is 45 euros a day.
"""
TOKYO = "# Travel to Tokyo\n\nThe meal allowance in Tokyo is 7000 yen a day."


@pytest.mark.parametrize("socket_mode", [False, True], ids=["http", "socket"])
async def test_a_mention_gets_one_cited_reply_in_its_thread(bot, slack, ann, general, socket_mode):
    await bot.start(socket_mode=socket_mode)
    await bot.put("leave.md", LEAVE)
    await bot.put("parking.md", PARKING)

    reply = await bot.ask(ann, general, "How many days of leave do I get?", retries=2)

    assert "25 days" in reply.visible_text
    assert "[1] Leave policy" in reply.visible_text
    assert "Parking" not in reply.visible_text
    assert "flag_answer" in reply.action_ids
    [post] = slack.calls("chat.postMessage")
    assert "Looking" in post.args["text"]


async def test_what_the_documents_do_not_cover_is_declined_without_citations(bot, ann, general):
    await bot.start()
    await bot.put("leave.md", LEAVE)

    reply = await bot.ask(ann, general, "Does the company offer dental cover?")

    assert "[1]" not in reply.visible_text
    assert "25 days" not in reply.visible_text
    assert "flag_answer" in reply.action_ids


async def test_the_model_writes_the_answer_and_a_first_question_costs_one_call(
    bot, chat, ann, general
):
    await bot.start(chat=chat)
    await bot.put("leave.md", LEAVE)
    chat.queue("Employees get 25 days of paid leave [1].")

    reply = await bot.ask(ann, general, "How many days of leave do I get?")

    assert "Employees get 25 days of paid leave [1]." in reply.visible_text
    assert "Searched for" not in reply.visible_text
    assert len(chat.requests) == 1


async def test_a_repeated_question_is_served_from_the_cache_until_the_documents_change(
    bot, chat, ann, general
):
    await bot.start(chat=chat)
    await bot.put("leave.md", LEAVE)
    chat.queue("Employees get 25 days of leave [1].", "Employees get 28 days of leave [1].")

    await bot.ask(ann, general, "How many days of leave do I get?")
    repeated = await bot.ask(ann, general, "how many days of leave do I get?")
    assert "25 days" in repeated.visible_text
    assert len(chat.requests) == 1

    await bot.put("leave.md", LEAVE.replace("25", "28"))
    assert "28 days" in (await bot.ask(ann, general, "How many days of leave do I get?")).text


async def test_a_follow_up_is_rewritten_from_cached_history_with_colleagues_messages(
    bot, slack, chat, redis, ann, bob, general
):
    await bot.start(chat=chat, redis=redis)
    await bot.put("berlin.md", HOTELS)
    await bot.put("tokyo.md", TOKYO)
    chat.queue(
        "The hotel cap in Berlin is 140 euros a night [1].",
        "What is the meal allowance in Berlin?",
        "The meal allowance in Berlin is 45 euros a day [1].",
    )

    first = await bot.ask(ann, general, "What is the hotel cap in Berlin?")
    await slack.say(bob, general, "We are going for the trade fair", thread_ts=first.thread_ts)
    reply = await bot.ask(ann, general, "and meals?", thread_ts=first.thread_ts)

    assert "45 euros" in reply.visible_text
    assert "Searched for: What is the meal allowance in Berlin?" in reply.visible_text
    assert "trade fair" in str(chat.requests[1])
    assert "140 euros" in str(chat.requests[1])
    assert slack.calls("conversations.replies") == []
    with Redis.from_url(redis.url) as client:
        [key] = client.keys("*:thread:*")
        assert 0 < client.ttl(key) <= 6 * 3600


async def test_without_a_model_the_thread_steers_the_search_and_the_reply_says_so(
    bot, ann, general
):
    await bot.start()
    await bot.put("berlin.md", HOTELS)
    await bot.put("tokyo.md", TOKYO)

    first = await bot.ask(ann, general, "What is the hotel cap in Berlin?")
    reply = await bot.ask(ann, general, "and meals?", thread_ts=first.thread_ts)

    assert "45 euros" in reply.visible_text
    assert "thread's context" in reply.visible_text


async def test_a_cold_cache_is_rebuilt_from_every_page_and_the_bots_turns_from_the_records(
    bot, slack, chat, ann, bob, general
):
    await bot.start(chat=chat)
    await bot.put("berlin.md", HOTELS)
    chat.queue("The hotel cap in Berlin is 140 euros a night [1].")
    first = await bot.ask(ann, general, "What is the hotel cap in Berlin?")
    await bot.start(chat=chat)
    for number in range(40):
        slack.add_message(bob, general, f"remark {number}", thread_ts=first.thread_ts)
    slack.page_size = 15
    slack.faults.fail("conversations.replies", status=429, retry_after=1)
    chat.queue("What is the meal allowance in Berlin?", "It is 45 euros a day in Berlin [1].")

    reply = await bot.ask(ann, general, "and meals?", thread_ts=first.thread_ts)

    assert "remark 39" in str(chat.requests[1])
    assert "140 euros" in str(chat.requests[1])
    assert "all of this thread" not in reply.visible_text


async def test_a_thread_that_cannot_be_read_to_its_end_is_used_in_part_and_said_to_be(
    bot, slack, chat, redis, ann, bob, general
):
    await bot.start(chat=chat, redis=redis)
    await bot.put("berlin.md", HOTELS)
    parent = slack.add_message(ann, general, "Planning the trip to Berlin")
    for number in range(39):
        slack.add_message(bob, general, f"remark {number}", thread_ts=parent.ts)
    slack.page_size = 15
    slack.faults.delay("conversations.replies", 0)
    slack.faults.fail("conversations.replies", status=429, retry_after=600, times=None)
    chat.queue(*["What is the meal allowance in Berlin?", "It is 45 euros a day [1]."] * 2)

    reply = await bot.ask(ann, general, "and meals?", thread_ts=parent.ts)

    assert "45 euros" in reply.visible_text
    assert "couldn't read all of this thread" in reply.visible_text
    for known in ("trip to Berlin", "remark 13", "and meals?"):
        assert known in str(chat.requests[0])

    await slack.say(bob, general, "We leave on Monday", thread_ts=parent.ts)
    asked = len(chat.requests)
    await bot.ask(ann, general, "is that for each day?", thread_ts=parent.ts)
    for cached in ("trip to Berlin", "We leave on Monday"):
        assert cached in str(chat.requests[asked])


async def test_a_mention_edited_into_an_old_message_does_not_hide_its_replies(
    bot, slack, ann, bob, general
):
    await bot.start()
    await bot.put("parking.md", PARKING)
    parent = slack.add_message(ann, general, "Office news")
    slack.add_message(bob, general, "Is parking at the garage free?", thread_ts=parent.ts)
    await slack.edit(general, parent.ts, f"Office news <@{BOT_USER}>")
    await bot.idle()

    assert "free for staff" in (await bot.ask(bob, general, "", thread_ts=parent.ts)).visible_text


async def test_a_bare_mention_answers_the_message_above_or_else_explains(bot, slack, ann, general):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    parent = slack.add_message(ann, general, "How many days of leave do I get?")

    assert "25 days" in (await bot.ask(ann, general, "", thread_ts=parent.ts)).visible_text
    assert "/footnote add" in (await bot.ask(ann, general, "")).visible_text


async def test_editing_a_question_and_other_bots_get_no_reply(bot, slack, ann, general):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    reply = await bot.ask(ann, general, "How many days of leave do I get?")

    await slack.edit(general, reply.thread_ts, f"<@{BOT_USER}> How much leave do I get?")
    other = {"type": "app_mention", "channel": general, "ts": slack.new_ts(), "text": "leave?"}
    assert (await slack.send_event(other | {"user": "U0OTHER", "bot_id": "B0OTHER"})).ok
    await slack.say(ann, general, "lunch?")
    await bot.idle()

    assert len(slack.bot_messages()) == 1


async def test_a_failing_model_gives_way_to_a_quoted_answer(bot, chat, ann, general):
    await bot.start(chat=chat)
    await bot.put("leave.md", LEAVE)
    chat.queue(Fail(401))

    reply = await bot.ask(ann, general, "How many days of leave do I get?")

    assert "25 days" in reply.visible_text
    assert "language model" in reply.visible_text


async def test_a_question_that_cannot_be_searched_still_gets_a_visible_outcome(bot, ann, general):
    await bot.start()

    assert "need a date" in (await bot.ask(ann, general, "leave after:tuesday")).visible_text


async def test_an_attached_file_is_said_to_be_unread(bot, slack, ann, general):
    await bot.start()
    picture = slack.add_file("error.png", b"\x89PNG\r\n", user=ann)

    for reply in (
        await bot.ask(ann, general, "What does this error mean?", files=[picture]),
        await bot.ask(ann, general, "", files=[picture]),
        await bot.dm(ann, "what does this error mean", files=[picture]),
    ):
        assert "didn't read the attached file" in reply.visible_text
    assert await bot.documents() == []


async def test_a_polite_request_to_add_a_file_is_not_a_question(bot, slack, ann, general):
    await bot.start()

    await slack.mention(ann, general, "Can you add this?", files=[slack.add_file("l.md", LEAVE)])
    parking = slack.add_file("p.md", PARKING)
    await slack.mention(ann, general, "Here's the new one, please add it", files=[parking])
    await bot.idle()

    assert {document.title for document in await bot.documents()} == {"Leave policy", "Parking"}


async def test_a_dead_end_is_shown_its_way_out(bot, ann, general):
    await bot.start()
    await bot.put("leave.md", LEAVE)

    filtered = await bot.ask(ann, general, "annual leave type:pdf")
    complaint = await bot.ask(ann, general, "No, that's wrong!", thread_ts=filtered.thread_ts)

    assert "No document matches type:pdf" in filtered.visible_text
    assert "Press Flag answer" in complaint.visible_text


async def test_a_forwarded_message_is_context_and_never_a_source(bot, slack, chat, ann, general):
    await bot.start(chat=chat)
    await bot.put("refunds.md", "# Refunds\n\nRefunds take 14 days.")
    chat.queue("Refunds take 9 days [1].")
    parent = slack.add_message(ann, general, f"<@{BOT_USER}> is this right?")
    event = {"type": "app_mention", "channel": general, "user": ann, "ts": parent.ts}
    forward = {"attachments": [{"is_share": True, "text": "Refunds take 9 days"}]}

    await slack.send_event(event | forward | {"text": f"<@{BOT_USER}> is this right?"})
    await bot.idle()

    [reply] = slack.replies(general, parent.ts)
    assert "Refunds take 9 days" in str(chat.requests[0])
    assert "14 days" in reply.visible_text
    assert "9 days" not in reply.visible_text
