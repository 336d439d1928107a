from datetime import UTC, datetime, timedelta

from tests.review.people import HOURS, RIGHT_HOURS, SATURDAY
from tests.slack.harness import LEAVE

QUESTION = "How many days of annual leave do employees get?"


async def test_one_click_saves_a_case_and_later_flags_join_it(team, slack, ann, bob, general):
    document = await team.bot.put("leave.md", LEAVE)
    reply = await team.bot.ask(ann, general, QUESTION)

    await slack.click(ann, "flag_answer", on=reply)

    case = await team.case()
    assert (case.question, case.query, case.flagged_by) == (QUESTION, QUESTION, [ann])
    assert "25 days" in case.answer
    assert [(each.document, each.version) for each in case.cited] == [(document.id, 1)]
    assert "workspace" in case.scopes
    assert case.settings["passages"] == team.bot.engine.settings.passages
    assert (team.bot.engine.eval_set.folder / f"{case.id}.yaml").exists()

    await slack.until(lambda: slack.modal(ann))
    await team.submit(ann, reason="wrong", right_answer="28 days")
    await team.flag(ann, reply, note="See the new contract.")
    await slack.shortcut(bob, "flag_answer", general, reply.ts)

    case = await team.case()
    assert case.flagged_by == [ann, bob]
    first = case.flags[0]
    assert (first.reason, first.right_answer) == ("wrong", "28 days")
    assert first.note == "See the new contract."


async def test_the_shortcut_on_a_persons_message_explains_and_saves_nothing(team, slack, ann):
    message = slack.add_message(ann, team.general, "lunch?")

    await slack.shortcut(ann, "flag_answer", team.general, message.ts)

    [told] = await slack.until(lambda: slack.ephemerals(ann))
    assert "only flag my own answers" in told.visible_text
    assert await team.bot.cases() == ()


async def test_a_follow_up_flagged_twice_across_a_restart_is_one_replayable_case(
    team, chat, ann, rita, general
):
    bot = await team.bot.start(chat=chat)
    document = await bot.put("hours.md", HOURS)
    chat.queue("On weekdays the office is open from 8:00 to 18:00 [1].")
    first = await bot.ask(ann, general, "When is the office open on weekdays?")
    chat.queue(SATURDAY, "On Saturday the office is open from 9:00 to 12:00 [1].")
    reply = await bot.ask(ann, general, "and on Saturday?", thread_ts=first.thread_ts)
    await team.flag(ann, reply, right_answer=RIGHT_HOURS)

    await bot.start()
    await team.flag(ann, reply)

    case = await team.case()
    assert (case.question, case.query) == ("and on Saturday?", SATURDAY)
    assert "8:00" in case.history[0].answer
    assert case.documents == {document.id: 1}
    assert set(case.scopes) == {"everyone", "company", "workspace", f"channel:{general}"}
    assert [flag.right_answer for flag in case.flags] == [RIGHT_HOURS]
    await team.open("Replay now")
    assert "No reviewed case has been replayed" in (await team.flags()).visible_text

    await team.open()
    await team.write()
    await team.open("Replay now")
    assert "1 by a verified answer, 0 failed" in (await team.flags()).visible_text


async def test_an_expired_answer_is_flagged_with_what_remains_and_can_be_corrected(team, ann):
    await team.bot.put("hours.md", HOURS)
    reply = await team.bot.ask(ann, team.general, SATURDAY)
    await team.bot.engine.records.traces.expire(datetime.now(UTC) + timedelta(days=1))

    await team.flag(ann, reply)

    case = await team.case()
    assert (case.question, case.passages) == (SATURDAY, ())
    assert "9:00" in case.answer
    await team.open()
    await team.write(answer=RIGHT_HOURS)
    assert RIGHT_HOURS in reply.visible_text


async def test_private_cases_stay_out_of_git_and_are_erased_with_their_asker(team, ann, bob, rita):
    eval_set, reviews = team.bot.engine.eval_set, team.slack.add_channel("reviews", [rita])
    await team.bot.command(rita, reviews, "flags here")
    await team.bot.put("leave.md", LEAVE)
    await team.flag(ann, await team.bot.dm(ann, QUESTION), share=["yes"])
    await team.flag(ann, await team.flagged(bob, QUESTION))

    [private] = (eval_set.folder / "private").iterdir()
    assert "private/" in (eval_set.folder / ".gitignore").read_text().splitlines()
    assert await eval_set.forget(ann, dry_run=True) == 2
    assert private.exists()

    await eval_set.forget(ann)

    assert (await team.case()).flagged_by == [bob]
    assert not private.exists()
    await team.tick()
    assert [QUESTION in card.visible_text for card in team.slack.bot_messages(reviews)] == [
        False,
        True,
    ]


async def test_a_reviewer_sees_a_table_row_by_row_under_its_section(team, ann):
    table = "| City | Hotel cap |\n|-|-|\n| Berlin | 140 |\n| Lisbon | 110 |"
    await team.bot.put("handbook.md", f"# Handbook\n## Travel\n{table}")
    await team.flagged(ann, "What is the hotel cap in Berlin?")

    window = await team.open()

    rows = "> | City | Hotel cap |\n> | Berlin | 140 |\n> | Lisbon | 110 |"
    assert f"[1] Handbook · Travel\n{rows}" in window.visible_text
