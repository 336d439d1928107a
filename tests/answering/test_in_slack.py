import threading

from tests.fake_chat import Say
from tests.slack.harness import LEAVE, PARKING

HOW_MUCH_LEAVE = "How many days of leave do I get?"
RIGHT = "Employees get 25 days of paid leave [1]."


async def sources_shown_to(bot, user, reply):
    await bot.slack.click(user, "show_sources", on=reply)
    await bot.idle()
    return bot.slack.ephemerals(user)[-1].visible_text


async def test_people_see_markers_and_sources_numbered_from_one(bot, chat, ann, general):
    await bot.start(chat=chat)
    await bot.put("leave.md", LEAVE)
    await bot.put("parking.md", PARKING)
    chat.queue("Parking is free for staff [2][7]. Employees get 25 days of leave [2].")

    shown = (await bot.ask(ann, general, HOW_MUCH_LEAVE)).visible_text

    assert "Parking is free for staff [1]. Employees get 25 days of leave [2]." in shown
    assert "[1] Parking" in shown
    assert "[2] Leave policy" in shown
    assert "[7]" not in shown


async def test_show_sources_is_private_and_checks_access_again(bot, slack, ann, bob):
    team = slack.add_channel("team", [ann, bob], kind="private")
    await bot.start()
    await bot.put("leave.md", f"{LEAVE} The kitchen is upstairs.", f"channel:{team}")
    reply = await bot.ask(ann, team, HOW_MUCH_LEAVE)

    shown = await sources_shown_to(bot, ann, reply)
    assert "*Employees get 25 days of paid annual leave each year.* The kitchen" in shown
    assert slack.ephemerals(bob) == []

    await bot.put("leave.md", f"{LEAVE} The kitchen is upstairs.", f"user:{ann}")
    await bot.put("leave.md", "# Leave policy\n\nAsk Ann.", f"channel:{team}")
    refused = await sources_shown_to(bot, bob, reply)
    assert "isn't available to you" in refused
    assert "kitchen" not in refused
    assert "Leave policy" not in refused


async def test_show_sources_keeps_a_tables_rows_apart(bot, ann, general):
    await bot.start()
    await bot.put("caps.csv", "City,Hotel cap\nLisbon,110\nBerlin,140")
    reply = await bot.ask(ann, general, "What is the hotel cap in Berlin?")

    shown = await sources_shown_to(bot, ann, reply)

    assert "> | City | Hotel cap |\n> | Lisbon | 110 |\n> *| Berlin | 140 |*" in shown


async def test_someone_who_became_a_guest_is_no_longer_shown_the_sources(
    bot, slack, ann, bob, general
):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    reply = await bot.ask(ann, general, HOW_MUCH_LEAVE)
    assert "25 days" in await sources_shown_to(bot, bob, reply)

    await slack.change_user(bob, "guest")
    await bot.idle()

    assert "25 days" not in await sources_shown_to(bot, bob, reply)


async def test_the_answer_grows_in_its_message_and_unchecked_text_never_reaches_slack(
    bot, slack, chat, ann, general
):
    await bot.start(chat=chat, model_timeout_seconds=120)
    await bot.put("leave.md", LEAVE)
    gate = threading.Event()
    chat.queue(Say((f"{RIGHT} Managers get 777 ", gate, "days of leave [1].")))

    asked = await slack.mention(ann, general, HOW_MUCH_LEAVE)

    def shown():
        return " ".join(each.visible_text for each in slack.replies(general, asked.ts))

    await slack.until(lambda: RIGHT in shown(), 60)
    assert "Writing" in shown()
    gate.set()
    await bot.idle()

    assert RIGHT in shown()
    assert "Writing" not in shown()
    sent = [*slack.calls("chat.postMessage"), *slack.calls("chat.update")]
    assert not any("777 " in str(call.args) for call in sent)


async def test_a_flag_evicts_the_cached_answer(bot, slack, chat, ann, general):
    await bot.start(chat=chat)
    await bot.put("leave.md", LEAVE)
    chat.respond = lambda request: RIGHT
    await bot.ask(ann, general, HOW_MUCH_LEAVE)
    cached = await bot.ask(ann, general, HOW_MUCH_LEAVE)
    assert len(chat.requests) == 1

    await slack.click(ann, "flag_answer", on=cached)
    await bot.idle()
    await bot.ask(ann, general, HOW_MUCH_LEAVE)

    assert len(chat.requests) == 2


async def test_yes_to_an_offer_is_answered_from_the_passage_just_cited(bot, chat, ann, general):
    await bot.start(chat=chat)
    await bot.put("leave.md", f"{LEAVE} The exception is interns, who get 10 days.")
    await bot.put("parking.md", PARKING)
    chat.queue(f"{RIGHT} Would you like the exceptions?", "yes", "Interns get 10 days [1].")

    first = await bot.ask(ann, general, HOW_MUCH_LEAVE)
    reply = await bot.ask(ann, general, "yes", thread_ts=first.thread_ts)

    assert "Would you like the exceptions?" in first.visible_text
    assert "Interns get 10 days [1]." in reply.visible_text


async def test_a_thread_goes_on_from_its_last_answer_and_not_from_thanks(bot, ann, general):
    await bot.start()
    await bot.put("handbook.md", "# Handbook\n\nThe notice period is 11 weeks.")
    await bot.put("help.md", "# Help\n\nThe help desk is happy to get the team's thanks.")
    first = await bot.ask(ann, general, "What is the notice period?")
    await bot.ask(ann, general, "thanks!", thread_ts=first.thread_ts)

    more = await bot.ask(ann, general, "tell me more", thread_ts=first.thread_ts)

    for reply in (first, more):
        assert "The notice period is 11 weeks. [1]" in reply.visible_text
        assert "[1] Handbook" in reply.visible_text


async def test_a_long_answer_with_code_and_thirty_sources_fits_slacks_blocks(
    bot, chat, ann, general
):
    await bot.start(chat=chat, passages=30, model_context_tokens=32_000, remove_duplicates=False)
    filler = "is restarted by the on-call engineer after every release of the platform " * 2
    facts = [f"Service svc{n:02} {filler}and its runbook is kept on the wiki" for n in range(30)]
    for n, fact in enumerate(facts):
        await bot.put(f"svc{n:02}.md", f"{fact} at https://wiki.example.com/svc{n:02}.")
    code = "\n".join(["```", *(f"restart --service svc{n:02} --wait" for n in range(30)), "```"])
    lines = [f"- {fact} at https://wiki.example.com/svc{n:02}." for n, fact in enumerate(facts)]
    written = "\n".join([*lines[:11], "", code, "", *lines[11:]])
    assert written.index("```") < 3000 < written.rindex("```") < 7000 < len(written)
    chat.queue(Say((written,)))

    reply = await bot.ask(ann, general, "How is each service restarted after a release?")

    assert reply.visible_text.count("```") % 2 == 0
    assert "restart --service svc29 --wait" in reply.visible_text
    assert "https://wiki.example.com/svc29" in reply.visible_text
    assert "[30] " in reply.visible_text
    assert "flag_answer" in reply.action_ids
