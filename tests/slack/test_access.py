"""Who may read what. Each secret is planted in a title and a text, and has a reader who gets it."""

import asyncio
import threading

import pytest

from handlers.slack import readers
from tests.fake_chat import Say
from tests.slack.harness import LEAVE

ROOMS = {
    "everyone": ("lobby", "alphaword"),
    "company": ("canteen", "bravoword"),
    "workspace": ("workshop", "charlieword"),
    "here": ("library", "deltaword"),
    "elsewhere": ("vault", "echoword"),
    "own": ("locker", "foxtrotword"),
}
BONUS = "# Bonus zebrafund\n\nThe spring bonus is 4% of salary, paid from the zebrafund."
ABOUT_BONUS = "How big is the spring bonus?"


async def plant(bot, user, here, elsewhere):
    narrow = {"here": f"channel:{here}", "elsewhere": f"channel:{elsewhere}", "own": f"user:{user}"}
    for name, (room, secret) in ROOMS.items():
        text = f"# Note {secret}\n\nThe password for the {room} is {secret}."
        await bot.put(f"{room}.md", text, narrow.get(name, name))


def secrets_in(text):
    return {name for name, (_, secret) in ROOMS.items() if secret in text}


def questions():
    return [f"What is the password for the {room}?" for room, _ in ROOMS.values()]


async def test_a_conversations_reply_draws_only_on_what_all_its_readers_may_read(
    bot, slack, ann, bob
):
    await bot.start()
    guest, outsider = slack.add_user("gus", "guest"), slack.add_user("olga", "outsider")
    helper = slack.add_user("deploys", "bot")
    broad = {"everyone", "company", "workspace"}
    rows = [
        (broad, [bob, helper], {}),
        (broad, [bob], {"kind": "group_dm"}),
        ({"everyone", "company"}, [guest], {"kind": "private"}),
        ({"everyone"}, [outsider], {"shared": True}),
        ({"everyone"}, [bob], {"pending_shared": True}),
    ]
    elsewhere = slack.add_channel("hr", [ann], kind="private")
    for number, (allowed, others, options) in enumerate(rows):
        here = slack.add_channel(f"room-{number}", [ann, *others], **options)
        await plant(bot, ann, here, elsewhere)
        slack.forget_seen()

        for question in questions():
            await slack.mention(ann, here, question)
        await bot.idle()

        assert secrets_in(slack.seen_by(others[0])) == {*allowed, "here"}, options


@pytest.mark.parametrize(
    ("role", "broad"),
    [("member", {"everyone", "company", "workspace"}), ("guest", {"everyone", "company"})],
)
async def test_a_dm_draws_on_each_scope_that_the_asker_is_in(bot, slack, bob, role, broad):
    await bot.start()
    asker = slack.add_user("asker", role)
    here = slack.add_channel("team", [asker], kind="private")
    await plant(bot, asker, here, slack.add_channel("hr", [bob], kind="private"))

    for question in questions():
        await bot.dm(asker, question)

    assert secrets_in(slack.seen_by(asker)) == {*broad, "here", "own"}


async def test_an_asker_who_may_read_more_gets_a_second_answer_alone(bot, slack, ann, bob, general):
    await bot.start()
    hr = slack.add_channel("hr", [ann], kind="private")
    await bot.put("leave.md", LEAVE)
    unplanted = await bot.ask(ann, general, ABOUT_BONUS)
    await bot.put("bonus.md", BONUS, f"channel:{hr}")

    reply = await bot.ask(ann, general, ABOUT_BONUS)

    assert reply.visible_text == unplanted.visible_text
    [whispered], [kept] = slack.ephemerals(ann), slack.dms(ann)
    assert whispered.thread_ts == reply.thread_ts
    assert "4%" in whispered.visible_text
    assert "4%" in kept.visible_text
    await bot.ask(bob, general, ABOUT_BONUS)
    assert "zebrafund" not in slack.seen_by(bob)


async def test_there_is_no_second_answer_when_the_channels_is_the_best(bot, slack, ann, general):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    await bot.put("bonus.md", BONUS, f"user:{ann}")

    assert "25 days" in (await bot.ask(ann, general, "How much annual leave do I get?")).text

    assert slack.ephemerals(ann) == slack.dms(ann) == []


async def test_a_private_answer_reaches_no_prompt_for_the_channel(
    bot, slack, chat, ann, bob, general
):
    await bot.start(chat=chat)
    await bot.put("leave.md", LEAVE)
    await bot.put("bonus.md", BONUS, f"user:{ann}")
    chat.respond = lambda request: (
        "The spring bonus is 4% of salary [1]." if "zebrafund" in request.prompt else "Not covered."
    )
    first = await bot.ask(ann, general, ABOUT_BONUS)
    assert "4%" in slack.ephemerals(ann)[0].visible_text
    chat.requests.clear()

    await bot.ask(bob, general, "and how much annual leave?", thread_ts=first.thread_ts)

    assert chat.requests
    assert not any("4%" in request.prompt for request in chat.requests)
    assert "4%" not in slack.seen_by(bob)


@pytest.mark.parametrize("change", ["guest joins", "member becomes a guest", "channel is shared"])
async def test_an_event_about_the_readers_holds_on_the_next_question(
    bot, slack, ann, bob, general, change
):
    await bot.start()
    await bot.put("bonus.md", BONUS)
    first = await bot.ask(ann, general, ABOUT_BONUS)
    assert "4%" in first.visible_text

    match change:
        case "guest joins":
            await slack.join(slack.add_user("gus", "guest"), general)
        case "member becomes a guest":
            await slack.change_user(bob, "guest")
        case "channel is shared":
            await slack.share(general)

    for thread in (None, first.thread_ts):
        again = await bot.ask(ann, general, ABOUT_BONUS, thread_ts=thread)
        assert "zebrafund" not in again.visible_text


async def test_someone_who_leaves_a_channel_loses_its_documents(bot, slack, ann, bob):
    await bot.start()
    hr = slack.add_channel("hr", [ann, bob], kind="private")
    await bot.put("bonus.md", BONUS, f"channel:{hr}")
    first = await bot.dm(bob, ABOUT_BONUS)
    assert "4%" in first.visible_text

    await slack.leave(bob, hr)
    slack.forget_seen()
    await bot.dm(bob, "Say that about the bonus again", thread_ts=first.thread_ts)
    for command in ("list", "search bonus", "ask " + ABOUT_BONUS, "remove bonus.md"):
        await bot.command(bob, slack.dm_channel(bob), command)

    assert "zebrafund" not in slack.seen_by(bob)
    assert len(await bot.documents()) == 1


async def test_a_missed_event_holds_once_the_cached_members_are_stale(
    bot, slack, ann, general, monkeypatch
):
    assert readers.TRUSTED_SECONDS <= 60
    monkeypatch.setattr(readers, "TRUSTED_SECONDS", 1)
    await bot.start()
    await bot.put("bonus.md", BONUS)
    assert "4%" in (await bot.ask(ann, general, ABOUT_BONUS)).visible_text

    await slack.share(general, pending=True)
    await asyncio.sleep(1.1)

    assert "4%" not in (await bot.ask(ann, general, ABOUT_BONUS)).visible_text


async def test_a_guest_who_joins_while_the_answer_is_written_never_sees_it(
    bot, slack, chat, ann, general
):
    await bot.start(chat=chat)
    await bot.put("bonus.md", BONUS)
    joined = threading.Event()
    chat.respond = lambda _: Say((joined, "The spring bonus is 4% of salary [1]. ", "That is all."))
    guest = slack.add_user("gus", "guest")

    await slack.mention(ann, general, ABOUT_BONUS)
    await slack.until(lambda: chat.requests, 60)
    await slack.join(guest, general)
    joined.set()
    await bot.idle()

    assert "4%" not in slack.seen_by(guest)
    assert "4%" in slack.seen_by(ann)


async def test_when_slack_cannot_name_the_readers_only_open_documents_are_used(bot, slack, ann):
    await bot.start()
    public = slack.add_channel("general", [ann])
    private = slack.add_channel("hr", [ann], kind="private")
    await plant(bot, ann, public, private)
    for method in ("conversations.info", "conversations.members", "users.conversations"):
        slack.faults.fail(method, "team_access_not_granted", times=None)

    replies = []
    for question in questions()[::2]:
        replies += [await bot.ask(ann, where, question) for where in (public, private)]
        replies.append(await bot.dm(ann, question))

    assert secrets_in(slack.seen_by(ann)) == {"everyone"}
    assert all("couldn't tell me who" in reply.visible_text for reply in replies)


async def test_someone_unknown_counts_as_an_outsider(bot, slack, ann):
    await bot.start()
    await bot.put("bonus.md", BONUS, "company")
    known = slack.add_channel("known", [ann])
    with_stranger = slack.add_channel("stranger", [ann, slack.add_user("stranger")])
    slack.faults.fail("users.info", "user_not_found", times=None)

    assert "4%" in (await bot.ask(ann, known, ABOUT_BONUS)).visible_text
    assert "4%" not in (await bot.ask(ann, with_stranger, ABOUT_BONUS)).visible_text


async def test_forbidden_and_missing_documents_get_the_same_reply(bot, slack, ann, bob, general):
    await bot.start()
    commands = ("remove bonus.md", "edit bonus", "search bonus", "list", "status")
    missing = [(await bot.command(bob, general, each)).visible_text for each in commands]

    await bot.put("bonus.md", BONUS, f"user:{ann}", owner=ann)

    assert [(await bot.command(bob, general, each)).visible_text for each in commands] == missing
    for command in ("list", "edit bonus"):
        assert "zebrafund" in (await bot.command(ann, general, command)).visible_text


async def test_a_channel_with_documents_is_told_when_it_becomes_shared(bot, slack, ann, general):
    await bot.start()
    empty = slack.add_channel("empty", [ann])
    await bot.put("bonus.md", BONUS, f"channel:{general}")

    await slack.share(general)
    await slack.share(empty)
    await bot.idle()

    [warning] = slack.bot_messages()
    assert warning.channel == general
    assert "another organisation" in warning.visible_text
