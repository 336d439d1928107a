"""Threads as documents: saved one at a time, or learnt from a whole channel."""

from handlers.slack.work.rechecking import recheck_saved
from tests import shelf
from tests.fake_slack import BOT_USER
from tests.slack.harness import LEAVE

QUESTION = "Where is the spare projector?"
ANSWER = "The spare projector is in cupboard 12."


def talk(slack, channel, asker, answerer, question=QUESTION, answer=ANSWER):
    """A thread from before the bot was listening."""
    parent = slack.add_message(asker, channel, question)
    return parent, slack.add_message(answerer, channel, answer, thread_ts=parent.ts)


async def known(bot):
    await bot.idle()
    return "\n".join(
        [str(await bot.engine.index.chunks_of(each)) for each in await bot.documents()]
    )


async def learn(bot, user, channel, command="learn"):
    await bot.slack.command(user, channel, command)
    await bot.idle()


async def test_the_shortcut_saves_a_thread_which_is_cited_by_permalink_author_and_date(
    bot, slack, ann, bob, general
):
    await bot.start()
    _, answer = talk(slack, general, ann, bob)

    await slack.shortcut(ann, "add_to_footnote", general, answer.ts)
    await bot.idle()
    reply = await bot.dm(bob, "Which cupboard has the spare projector?")

    [document] = await bot.documents()
    assert "Added" in slack.ephemerals(ann)[-1].visible_text
    assert "cupboard 12" in reply.visible_text
    assert answer.ts.replace(".", "") in document.url
    assert all(each in str(reply.blocks) for each in (document.author, document.date, "archives"))


async def test_a_mention_saves_its_thread_without_the_bots_own_replies(
    bot, slack, ann, bob, general
):
    await bot.start()
    await bot.put("leave.md", LEAVE, f"channel:{general}")
    first = await bot.ask(ann, general, "How much annual leave do employees get?")
    await slack.say(bob, general, "Book it in the calendar.", thread_ts=first.thread_ts)

    await slack.mention(ann, general, "save this thread", thread_ts=first.thread_ts)
    await bot.idle()

    saved = await shelf.found(bot.engine, "annual leave calendar")
    assert "Book it in the calendar" in saved
    assert "25 days" not in saved


async def test_a_saved_message_follows_its_edits_and_its_deletion(bot, slack, ann, general):
    await bot.start()
    message = slack.add_message(ann, general, ANSWER)
    await slack.shortcut(ann, "add_to_footnote", general, message.ts)
    assert "cupboard 12" in await known(bot)

    await slack.edit(general, message.ts, ANSWER.replace("12", "14"))
    assert "cupboard 14" in await known(bot)
    await slack.delete(general, message.ts)
    assert await known(bot) == ""


async def test_learning_announces_itself_and_keeps_only_what_people_answered(
    bot, slack, ann, bob, general
):
    await bot.start()
    slack.page_size = 2
    talk(slack, general, ann, bob)
    talk(slack, general, bob, ann, "Who has the van keys?", "Reception has the van keys.")
    slack.add_message(ann, general, "Is anyone unanswered?")
    talk(slack, general, ann, ann, "Talking to myself?", "Bump.")
    talk(slack, general, ann, slack.add_user("ci", "bot"), "Is the build green?", "Build failed.")
    talk(slack, general, ann, BOT_USER, "What does the bot say?", "It says zebrafund.")

    await learn(bot, ann, general)

    announcement = slack.bot_messages(general)[-1]
    assert "Learnt 2 answered threads" in announcement.visible_text
    assert "unlearn" in announcement.versions[0]
    text = await known(bot)
    assert "cupboard 12" in text
    assert "Reception" in text
    assert [each.scope for each in await bot.documents()] == ["workspace"] * 2


async def test_a_learnt_channel_is_followed_until_that_is_undone(bot, slack, ann, bob, general):
    await bot.start()
    await learn(bot, ann, general)

    asked = await slack.say(ann, general, QUESTION)
    assert await known(bot) == ""
    answered = await slack.say(bob, general, ANSWER, thread_ts=asked.ts)
    assert "cupboard 12" in await known(bot)
    await slack.edit(general, answered.ts, ANSWER.replace("12", "14"))
    assert "cupboard 14" in await known(bot)
    await slack.delete(general, answered.ts)
    assert await known(bot) == ""
    await slack.say(bob, general, "It is under the stairs.", thread_ts=asked.ts)
    assert "stairs" in await known(bot)

    await learn(bot, bob, general)
    await learn(bot, bob, general, "unlearn")
    assert "Only the person who started it" in slack.seen_by(bob)
    await learn(bot, ann, general, "unlearn")
    await slack.say(bob, general, "Or in the attic.", thread_ts=asked.ts)
    assert await known(bot) == ""


async def test_a_backfill_resumes_after_a_rate_limit_and_a_restart(bot, slack, ann, bob, general):
    await bot.start()
    for number in range(4):
        talk(slack, general, ann, bob, f"Where is key {number}?", f"Key {number} is on its hook.")
    slack.faults.fail("conversations.history", status=429)
    slack.faults.delay("conversations.replies", 0, times=2)
    slack.faults.delay("conversations.replies", 3)

    await slack.command(ann, general, "learn")
    await slack.until(lambda: len(slack.calls("chat.getPermalink")) == 2, 60)
    await bot.start(sync_hours=0)

    assert len(await bot.documents()) == 4
    assert len(slack.calls("chat.getPermalink")) <= 5
    [announcement] = slack.bot_messages(general)
    assert "Learnt 4" in announcement.visible_text


async def test_a_channel_that_turns_private_takes_its_threads_with_it(bot, slack, ann, bob):
    await bot.start()
    team = slack.add_channel("team", [ann, slack.add_user("cyd")])
    parent, _ = talk(slack, team, ann, slack.channels[team].members[1])
    await learn(bot, ann, team)
    assert "cupboard 12" in (await bot.dm(bob, QUESTION)).text

    await slack.convert(team, "private")
    await slack.say(ann, team, "Thanks, found it there.", thread_ts=parent.ts)

    assert "cupboard 12" not in (await bot.dm(bob, QUESTION)).text
    assert "cupboard 12" in (await bot.dm(ann, QUESTION)).text
    assert [each.scope for each in await bot.documents()] == [f"channel:{team}"]


async def test_a_thread_that_is_being_read_as_its_channel_turns_private_stays_inside(
    bot, slack, ann, bob
):
    await bot.start()
    for way in ("learnt", "saved"):
        team = slack.add_channel(way, [ann, bob])
        parent, _ = talk(slack, team, ann, bob)
        held = slack.faults.hold("chat.getPermalink")
        if way == "learnt":
            await slack.command(ann, team, "learn")
        else:
            await slack.shortcut(ann, "add_to_footnote", team, parent.ts)
        await slack.until(lambda held=held: held.times == 0, 60)

        await slack.convert(team, "private")
        held.release.set()
        await bot.idle()

        assert [each.scope for each in await bot.documents() if team in each.source] == [
            f"channel:{team}"
        ]


async def test_learning_needs_a_full_member_and_a_channel_that_the_bot_is_in(bot, slack, ann):
    await bot.start()
    guest = slack.add_user("gus", "guest")
    project = slack.add_channel("project", [ann, guest])
    talk(slack, project, ann, guest)

    await learn(bot, guest, project)
    await learn(bot, ann, slack.add_channel("other", [ann], bot=False))

    assert "Only full members" in slack.ephemerals(guest)[-1].text
    assert "Invite me" in slack.ephemerals(ann)[-1].text
    assert await known(bot) == ""


async def test_deletions_whose_events_were_missed_are_noticed(bot, slack, ann, general):
    await bot.start()
    file = slack.add_file("leave.md", LEAVE)
    await bot.dm(ann, "", files=[file])
    deleted, kept = (slack.add_message(ann, general, text) for text in (ANSWER, "Keys: reception."))
    for message in (deleted, kept):
        await slack.shortcut(ann, "add_to_footnote", general, message.ts)
    await bot.idle()
    await slack.delete_file(file, silent=True)
    await slack.delete(general, deleted.ts, silent=True)
    assert len(await bot.documents()) == 3

    await recheck_saved(bot.server.workspace)

    assert len(await bot.documents()) == 1
    assert "reception" in await known(bot)
