"""Each surface, with a planted secret and someone who does get it."""

from tests.review.people import HOURS, RIGHT_HOURS, SATURDAY

BONUS = "# Zebrafund\n\nThe spring bonus is 4417 euros for each manager."
HOW_BIG = "How big is the spring bonus?"


def saw(slack, user, *secrets):
    seen = slack.seen_by(user, from_app_only=True).casefold()
    return any(secret in seen for secret in secrets)


async def test_a_private_flag_reaches_nobody_until_its_asker_agrees(team, slack, ann, rita):
    reviews = slack.add_channel("reviews", [rita], kind="private")
    await team.bot.command(rita, reviews, "flags here")
    await team.bot.put("hours.md", HOURS)
    reply = await team.bot.dm(ann, f"{SATURDAY} I have a walrus appointment.")

    form = await team.press(ann, "flag_answer", on=reply)
    assert "Rita" in form.visible_text
    assert reviews in form.visible_text
    await team.submit(ann, note="wrong")
    assert "No flag is waiting" in (await team.flags()).visible_text
    assert not saw(slack, rita, "walrus")

    await team.open("Share", ann)
    await team.submit(ann, share=["yes"])
    [card] = slack.bot_messages(reviews)
    assert "walrus" in card.visible_text

    await team.open()
    await team.write(question=SATURDAY, answer=RIGHT_HOURS)
    carl = slack.add_user("carl")
    published = await team.bot.dm(carl, SATURDAY)
    await team.bot.command(carl, team.general, "list")
    assert RIGHT_HOURS in published.visible_text
    assert not saw(slack, carl, "walrus", "ann ")
    assert RIGHT_HOURS in reply.visible_text


async def test_a_reviewer_sees_only_the_passages_that_they_may_read(team, slack, ann, rita):
    hr = slack.add_channel("hr", [ann], kind="private")
    await team.bot.put("hours.md", HOURS)
    await team.bot.put("bonus.md", BONUS, f"channel:{hr}")
    await team.flag(ann, await team.bot.dm(ann, SATURDAY), share=["yes"])
    assert any("4417" in each.text for each in (await team.case()).passages)

    window = await team.open()
    assert "9:00 to 12:00" in window.visible_text
    await team.press(rita, "Find the right passage")
    await team.submit(rita, search=HOW_BIG)
    assert not saw(slack, rita, "4417", "zebrafund")

    await slack.join(rita, hr)
    assert "4417" in (await team.open()).visible_text


async def test_the_review_channel_gets_only_what_all_of_its_readers_may_read(
    team, slack, ann, bob, rita
):
    hr = slack.add_channel("hr", [ann, rita], kind="private")
    reviews = slack.add_channel("reviews", [rita, bob])
    await team.bot.command(rita, reviews, "flags here")
    await team.bot.put("bonus.md", BONUS, f"channel:{hr}")

    await team.flagged(ann, HOW_BIG, hr)

    assert slack.bot_messages(reviews) == []
    assert "4417" in (await team.open()).visible_text
    form = await team.press(rita, "Write the right answer")
    [readers] = [each for each in form.controls if each["action_id"] == "scope"]
    assert [each["value"] for each in readers["options"]] == [f"channel:{hr}"]
    await team.submit(rita, answer="It is 5200 euros.")
    await team.open("Replay now")
    await team.bot.put("bonus.md", BONUS.replace("4417", "4418"), f"channel:{hr}")
    await team.tick()
    await team.open("Replay now")
    assert "suspended" in team.told(rita)
    assert "passed before" in team.told(rita)
    await team.open("Check it")
    await team.submit(rita)

    assert "5200" in (await team.bot.ask(ann, hr, HOW_BIG)).visible_text
    await team.bot.dm(bob, "How large is the spring bonus?")
    await team.bot.command(bob, team.general, "list")
    assert not saw(slack, bob, "4417", "4418", "5200", "zebrafund", "how big")
    # An asker who may read the answer gets it alone, where the channel may not.
    await team.bot.ask(ann, team.general, HOW_BIG)
    assert "5200" in slack.ephemerals(ann, team.general)[-1].visible_text
    assert not saw(slack, bob, "5200")


async def test_access_is_checked_again_at_each_click(team, slack, ann, bob, rita):
    hr = slack.add_channel("hr", [ann, bob, rita], kind="private")
    await team.bot.command(rita, hr, "flags here")
    await team.bot.put("bonus.md", BONUS, f"channel:{hr}")
    await team.flagged(ann, HOW_BIG, hr)
    card = slack.bot_messages(hr)[-1]

    assert "isn't yours to review" in (await team.press(bob, "Review", on=card)).visible_text
    await team.press(rita, "Review", on=card)
    await team.press(rita, "Write the right answer")
    await slack.leave(rita, hr)
    window = await team.submit(rita, answer="It is nothing.")

    assert "isn't yours to review" in window.visible_text
    assert "It is nothing." in team.told(rita)
    assert (await team.case()).status == "open"


async def test_a_flag_that_no_reviewer_may_read_goes_to_the_documents_owner(
    team, slack, ann, bob, rita
):
    hr = slack.add_channel("hr", [ann, bob], kind="private")
    await team.bot.put("bonus.md", BONUS, f"channel:{hr}", owner=bob)

    reply = await team.flagged(ann, HOW_BIG, hr, note="Too low.")

    [card] = slack.dms(bob)
    assert "4417" in card.visible_text
    assert "No flag is waiting" in (await team.flags()).visible_text
    assert "Too low." in (await team.press(bob, "Review", on=card)).visible_text
    await team.write(bob, answer="It is 5200 euros.")
    assert "5200" in reply.visible_text
    assert not saw(slack, rita, "bonus", "zebrafund")


async def test_an_owner_who_may_not_read_the_question_only_learns_of_the_flag(
    team, slack, ann, bob
):
    plans = slack.add_channel("plans", [ann], kind="private")
    await team.bot.put("hours.md", HOURS, owner=bob)

    await team.flagged(ann, f"{SATURDAY} For project walrus.", plans)

    assert "Office hours" in team.told(bob)
    assert not saw(slack, bob, "walrus")
    assert "no reviewer may read it" in team.told(ann)


async def test_a_correction_stays_out_of_a_reply_whose_readers_may_not_see_it(
    team, slack, ann, rita
):
    guest = slack.add_user("gus", "guest")
    visitors = slack.add_channel("visitors", [ann, rita, guest])
    await team.bot.put("hours.md", HOURS, "company")
    reply = await team.flagged(guest, SATURDAY, visitors)
    await team.flag(ann, reply)

    await team.open()
    await team.write(answer=RIGHT_HOURS, scope="workspace")

    assert RIGHT_HOURS in team.told(ann)
    assert "has corrected it" in team.told(guest)
    assert "9:00" in (await team.bot.dm(guest, SATURDAY)).visible_text
    assert not saw(slack, guest, "14:00")


async def test_a_verified_answer_follows_its_source_to_fewer_readers(team, slack, ann, bob):
    hr = slack.add_channel("hr", [ann], kind="private")
    document = await team.bot.put("bonus.md", BONUS)
    await team.flagged(ann, HOW_BIG)
    await team.open()
    await team.write(answer="It is 5200 euros.")
    assert "5200" in (await team.bot.dm(bob, HOW_BIG)).visible_text

    await team.bot.engine.manager.confine([document.id], f"channel:{hr}")

    assert "5200" not in (await team.bot.dm(bob, HOW_BIG)).visible_text
    assert "5200" in (await team.bot.dm(ann, HOW_BIG)).visible_text
    await team.tick()
    assert HOW_BIG not in (await team.bot.command(bob, team.general, "list")).visible_text
    assert HOW_BIG in (await team.bot.command(ann, team.general, "list")).visible_text


async def test_following_its_source_never_gives_a_verified_answer_new_readers(
    team, slack, ann, bob, rita
):
    guest = slack.add_user("gus", "guest")
    plans = slack.add_channel("plans", [ann, rita], kind="private")
    visitors = slack.add_channel("visitors", [bob, guest], kind="private")
    document = await team.bot.put("bonus.md", BONUS, "company")
    for channel, question in ((plans, f"{HOW_BIG} For project walrus."), (team.general, HOW_BIG)):
        await team.flagged(ann, question, channel)
        await team.open()
        await team.write(
            answer="It is 5200 euros.",
            scope=f"channel:{plans}" if channel == plans else "workspace",
        )

    await team.bot.engine.manager.confine([document.id], f"channel:{visitors}")
    await team.tick()

    assert "5200" in (await team.bot.dm(bob, HOW_BIG)).visible_text
    await team.bot.command(bob, team.general, "list")
    await team.bot.dm(guest, HOW_BIG)
    assert (saw(slack, bob, "walrus"), saw(slack, guest, "5200")) == (False, False)


async def test_sharing_a_private_answers_flag_does_not_share_a_private_channels_thread(
    team, slack, ann, bob, rita
):
    plans = slack.add_channel("plans", [ann, bob], kind="private")
    hr = slack.add_channel("hr", [ann, rita], kind="private")
    await team.bot.put("bonus.md", BONUS, f"channel:{hr}")
    remark = slack.add_message(bob, plans, "We should budget for project walrus.")
    await team.bot.ask(ann, plans, HOW_BIG, thread_ts=remark.ts)

    await team.flag(ann, slack.dms(ann)[-1], share=["yes"])

    assert "No flag is waiting" in (await team.flags()).visible_text
    await slack.join(rita, plans)
    assert "walrus" in (await team.open()).visible_text


async def test_a_stale_note_never_sends_an_answer_again_to_readers_who_lost_it(team, slack, ann):
    visitors = slack.add_channel("visitors", [ann])
    await team.bot.put("bonus.md", BONUS)
    among_members = await team.bot.ask(ann, team.general, HOW_BIG)
    before_a_guest = await team.bot.ask(ann, visitors, HOW_BIG)
    await slack.join(slack.add_user("gus", "guest"), visitors)

    await team.bot.put("bonus.md", BONUS.replace("4417", "5200"))
    await team.tick()

    assert "may be out of date" in among_members.visible_text
    assert "4417" in among_members.visible_text
    assert "may be out of date" in before_a_guest.visible_text
    assert "4417" not in before_a_guest.visible_text


async def test_a_channel_that_turns_private_takes_its_flags_and_gaps_along(team, slack, ann):
    plans = slack.add_channel("plans", [ann])
    await team.flagged(ann, "When does project walrus start?", plans)
    assert (await team.flags()).visible_text.count("walrus") == 2

    await slack.convert(plans)
    await team.bot.idle()

    assert "walrus" not in (await team.flags()).visible_text
