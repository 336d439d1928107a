from bot.channels import ChannelSettings
from bot.review.gaps import close_covered
from tests.review.people import Team
from tests.slack.harness import LEAVE

DENTAL = "Do we have dental insurance?"


async def test_unanswered_questions_are_grouped_counted_and_answered_once(
    bot, ann, bob, rita, general
):
    team = Team(await bot.start(socket_mode=True), general, rita)
    await bot.put("leave.md", LEAVE)
    refusal = await bot.ask(ann, general, DENTAL)
    await bot.ask(bob, general, "Is there a dental plan?")
    await bot.ask(bob, general, "Do we have travel insurance?")
    await bot.dm(ann, "Does the dental insurance cover my walrus?")
    assert "[1]" not in refusal.visible_text

    listed = (await team.flags()).visible_text
    assert f"{DENTAL}\n_Asked 2 times._" in listed
    assert "Do we have travel insurance?\n_Asked 1 time._" in listed
    assert "walrus" not in listed
    assert "dental" not in (await team.flags(bob)).visible_text

    await team.open("Answer this")
    bot.slack.faults.fail("views.update", status=429)
    window = await team.submit(rita, answer="Yes, through Delta Dental.")
    assert "Published" in window.visible_text
    assert team.told(rita) == ""
    assert "Delta Dental" in (await bot.dm(bob, "Is there a dental plan?")).visible_text
    assert "dental" not in (await team.flags()).visible_text

    await team.open("Answer this")
    await team.press(rita, "Take it off the list")
    assert "travel" not in (await team.flags()).visible_text


async def test_a_gap_closes_once_a_document_that_its_askers_may_read_fills_it(team, ann, general):
    await team.bot.ask(ann, general, DENTAL)
    await team.bot.ask(ann, general, "What is the alarm code?")
    await team.bot.put("benefits.md", "We have dental insurance through Delta Dental.")
    await team.bot.put("alarm.md", "The alarm code is 5150.", scope="channel:CSECURITY")

    await close_covered(team.bot.engine)

    listed = (await team.flags()).visible_text
    assert "alarm" in listed
    assert "dental" not in listed


async def test_a_channels_reviewer_gets_that_channels_flags_and_gaps_only(team, slack, ann, bob):
    help_desk = slack.add_channel("help", [ann, bob])
    await team.bot.engine.channels.set(help_desk, ChannelSettings(reviewers=(bob,)))
    await team.flagged(ann, DENTAL, help_desk)
    await team.flagged(ann, "Where is the walrus?")

    listed = (await team.flags(bob)).visible_text

    assert listed.count(DENTAL) == 2
    assert "walrus" not in listed


async def test_ask_a_person_tags_the_experts_once_and_the_shortcut_keeps_their_reply(
    team, slack, ann, bob, general
):
    bot = team.bot
    refusal = await bot.ask(ann, general, DENTAL)
    await team.press(ann, "Ask a person", on=refusal)
    [told] = await slack.until(lambda: slack.ephemerals(ann))
    assert "No experts are set" in told.visible_text

    group = slack.add_group("people-team", [bob])
    await bot.engine.channels.set(general, ChannelSettings(experts=(bob,), expert_groups=(group,)))
    await team.press(ann, "Ask a person", on=refusal)
    await team.press(ann, "Ask a person", on=refusal)

    [_, tags] = slack.replies(general, refusal.thread_ts)
    assert f"<@{bob}> <!subteam^{group}>" in tags.text
    said = "Yes, we have dental insurance through Delta Dental."
    reply = slack.add_message(bob, general, said, thread_ts=refusal.thread_ts)
    await slack.shortcut(bob, "add_to_footnote", general, reply.ts)
    await bot.idle()
    answer = await bot.dm(ann, DENTAL)
    assert "Delta Dental" in answer.visible_text
    assert "Ask a person" not in answer.buttons
    assert DENTAL not in (await team.flags()).visible_text


async def test_long_lists_page_within_slacks_limits(team, rita):
    folder = team.bot.engine.eval_set.folder
    folder.mkdir()
    for number in range(30):
        flags = f"[{{by: U1, at: 2026-01-{number + 1:02}, note: '{'<&>' * 2_000}'}}]"
        (folder / f"{number}.yaml").write_text(f"question: Q{number} {'🙂<' * 900}\nflags: {flags}")

    first = await team.open("All 30")
    assert first.buttons.count("Review") == 25
    assert "Q29 " in (await team.press(rita, "Next")).visible_text
    assert "Q25 " in (await team.press(rita, "Review")).visible_text
