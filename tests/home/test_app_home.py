import asyncio

from tests.home.steps import (
    LEAVE_QUESTION,
    SECRET,
    SECRET_QUESTION,
    open_home,
    press,
    record_many,
    set_up,
)
from tests.slack.harness import LEAVE


async def test_home_shows_each_person_only_what_they_may_read(bot, slack, ann, bob):
    guest = slack.add_user("gus", "guest")
    hr = slack.add_channel("hr", [ann], kind="private")
    await bot.start()
    await bot.put("leave.md", LEAVE)
    await bot.put("bonus.md", SECRET, f"channel:{hr}", ann)

    anns, bobs, guests = [(await open_home(bot, user)).visible_text for user in (ann, bob, guest)]

    assert "Mention me in a channel" in anns
    assert "2 documents" in anns
    assert "The latest change was on" in anns
    assert "Zebrafund bonus" in anns
    assert "Set-up" not in anns
    assert "1 document " in bobs
    assert "no documents" in guests
    assert "Add documents" not in guests
    assert "zebrafund" not in (slack.seen_by(bob) + slack.seen_by(guest)).lower()


async def test_a_click_on_an_old_view_is_judged_by_todays_access(bot, slack, site, ann):
    hr = slack.add_channel("hr", [ann], kind="private")
    url = site.page("/bonus.md", SECRET, media_type="text/markdown")
    await bot.start()
    await bot.command(ann, hr, f"add {url}")
    assert "Zebrafund" in (await open_home(bot, ann)).visible_text

    await slack.leave(ann, hr)
    slack.forget_seen()
    await press(bot, ann, "Change who can see it")
    home = await press(bot, ann, "Refresh")

    assert slack.modal(ann) is None
    assert "no such document" in home.visible_text
    assert "zebrafund" not in slack.seen_by(ann).lower()


async def test_home_shows_nothing_when_slack_cannot_say_who_someone_is(bot, slack, ann, general):
    await bot.start()
    await bot.put("bonus.md", SECRET, f"channel:{general}", ann)
    assert "Zebrafund" in (await open_home(bot, ann)).visible_text
    await slack.leave(ann, general)
    slack.faults.fail("users.conversations", "missing_scope")

    home = (await open_home(bot, ann)).visible_text

    assert "Slack couldn't tell me" in home
    assert "Zebrafund" not in home


async def test_a_person_adds_refreshes_shares_and_removes_a_document_from_home(
    bot, slack, site, ann, bob
):
    url = site.page("/leave.md", LEAVE, media_type="text/markdown")
    await bot.start(socket_mode=True)
    await open_home(bot, ann)

    await press(bot, ann, "Add documents")
    await slack.until(lambda: slack.modal(ann))
    await slack.submit(ann, {"urls": url})
    await bot.idle()
    assert "only you" in slack.home(ann).visible_text

    site.page("/leave.md", LEAVE.replace("25", "28"), media_type="text/markdown")
    assert "Refreshed: 1 updated" in (await press(bot, ann, "Refresh")).visible_text

    await press(bot, ann, "Change who can see it")
    await slack.until(lambda: slack.modal(ann))
    await slack.submit(ann, {"scope": "workspace"})
    await bot.idle()
    assert "full members" in slack.home(ann).visible_text
    assert "28 days" in (await bot.dm(bob, LEAVE_QUESTION)).visible_text

    home = (await press(bot, ann, "Remove")).visible_text
    assert "Removed." in home
    assert "Leave policy" not in home
    assert await bot.documents() == []


async def test_reviewers_find_what_a_deactivated_person_shared(bot, slack, ann, bob, rita):
    await bot.start()
    await bot.put("leave.md", LEAVE, owner=ann)
    assert "Leave policy" not in (await open_home(bot, rita)).visible_text

    await slack.change_user(ann, "deactivated")
    await bot.idle()

    assert "Leave policy" in (await open_home(bot, rita)).visible_text
    assert "Leave policy" not in (await open_home(bot, bob)).visible_text


async def test_home_pages_within_slacks_limits_at_ten_thousand_documents(bot, rita, no_upkeep):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    await record_many(bot, 10_000, rita)

    first = await open_home(bot, rita)
    assert "No. 00009" in first.visible_text
    assert "home_previous" not in first.action_ids
    assert "Page 2 of 1,000" in (await press(bot, rita, "Next")).visible_text
    after = (await press(bot, rita, "Remove", "d00000000010")).visible_text
    assert "Page 2 of 1,000, 9,999 in all" in after
    assert "No. 00010" not in after
    assert "No. 00020" in after
    assert "Page 1 of" in (await press(bot, rita, "Previous")).visible_text


async def test_reviewers_and_the_terminal_see_the_week_each_within_their_access(
    bot, slack, ann, bob, rita, general, footnote
):
    hr = slack.add_channel("hr", [ann], kind="private")
    await bot.start()
    assert (await open_home(bot, rita)).visible_text.count(":white_circle:") == 5
    await bot.put("leave.md", LEAVE)
    await bot.put("bonus.md", SECRET, f"channel:{hr}")
    await set_up(bot, rita, general, experts=[bob])
    await slack.click(ann, "flag_answer", on=await bot.ask(ann, general, LEAVE_QUESTION))
    await bot.ask(bob, general, "Does the company offer dental cover?")
    await slack.click(ann, "flag_answer", on=await bot.ask(ann, hr, SECRET_QUESTION))
    await bot.dm(bob, "Is there a sabbatical for beekeepers?")
    await bot.command(rita, general, "preview guest Is there a company yacht?")

    home = (await open_home(bot, rita)).visible_text

    assert "2 questions in the last 7 days: 1 declined (50%), 1 flagged (50%)" in home
    assert home.count(":white_check_mark:") == 3
    assert LEAVE_QUESTION in home
    assert "dental cover" in home
    assert "yacht" not in home
    for unseen in ("bonus", "beekeepers"):
        assert unseen not in slack.seen_by(rita)
    await slack.join(rita, hr)
    assert "3 questions" in (await open_home(bot, rita)).visible_text

    printed = (await asyncio.to_thread(footnote, "stats")).out
    assert "4 questions in the last 7 days: 2 declined (50%), 2 flagged (50%)" in printed
    assert "dental cover" in printed
    row = (await asyncio.to_thread(footnote, "stats", "--json")).row
    assert (row["documents"], row["flag_rate"], len(row["open_flags"])) == (2, 0.5, 2)


def test_stats_of_an_empty_data_folder_say_what_to_do_first(footnote):
    assert "[ ] Add documents" in footnote("stats").out
    assert footnote("stats", "--json").row["refusal_rate"] is None
