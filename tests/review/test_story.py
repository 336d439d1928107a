from tests.review.people import HOURS, RIGHT_HOURS, SATURDAY

CAR_PARK = "# Getting here\n\nStaff may leave their cars in the basement garage free of charge."
CARS = "Where can staff leave their cars?"


async def test_a_flagged_answer_is_fixed_once_and_stays_fixed(team, slack, ann, bob, rita, general):
    bot, reviews = team.bot, slack.add_channel("reviews", [rita], kind="private")
    await bot.put("hours.md", HOURS)
    await bot.put("getting-here.md", CAR_PARK)
    await bot.command(rita, reviews, "flags here")

    wrong = await team.flagged(ann, SATURDAY, reason="wrong", note="They changed in March.")
    assert "9:00" in wrong.visible_text

    [card] = slack.bot_messages(reviews)
    for shown in (SATURDAY, "Searched for", "9:00 to 12:00", "They changed in March."):
        assert shown in card.visible_text
    await team.press(rita, "Review", on=card)
    window = await team.write(answer=RIGHT_HOURS)
    assert "Diagnosis: *not in the documents*" in window.visible_text
    assert "Reviewed by Rita" in card.visible_text
    assert RIGHT_HOURS in team.told(ann)
    assert RIGHT_HOURS in wrong.visible_text
    assert "9:00" not in wrong.visible_text

    paraphrase = await bot.ask(bob, general, "When is the office open on Saturdays?")
    assert RIGHT_HOURS in paraphrase.visible_text
    assert "verified answer by Rita" in paraphrase.visible_text
    look_alike = await bot.ask(bob, general, "What are the office opening hours on weekdays?")
    assert "8:00 to 18:00" in look_alike.visible_text
    assert "14:00" not in look_alike.visible_text

    await team.flagged(bob, CARS, reason="incomplete")
    await slack.close_modal(rita)
    await slack.open_home(rita)
    await bot.idle()
    await team.press(rita, "Review", on=slack.home(rita))
    await team.pick("basement garage")
    await team.press(rita, "Must pass")
    assert "No flag is waiting" in slack.home(rita).visible_text
    await team.open("Replay now")
    passing = (await team.flags()).visible_text
    assert "1 passed from the documents, 1 by a verified answer, 0 failed" in passing
    assert len(slack.bot_messages(reviews)) == 2

    await bot.start(decline_below=1)
    await team.tick()

    *_, report = slack.bot_messages(reviews)
    assert "1 reviewed case passed before and failed" in report.visible_text
    assert CARS in report.visible_text
    assert SATURDAY not in report.visible_text
    await team.open("Replay now")
    assert len(slack.bot_messages(reviews)) == 3
    assert slack.pings == []
