import asyncio

from bot.evaluation.replay import replay
from bot.operations.purging import purge
from tests.review.people import HOURS, RIGHT_HOURS, SATURDAY
from tests.slack.harness import LEAVE, PARKING

LEAVE_DAYS = "How many days of annual leave do employees get?"


async def test_a_verified_answer_is_suspended_when_its_evidence_changes(team, ann, bob, rita):
    bot = team.bot
    visitors = "\n## Visitors\n\n" + "Each guest signs the book at the desk. " * 40
    await bot.put("hours.md", HOURS + visitors)
    await team.flagged(ann, SATURDAY)
    await team.open()
    await team.pick("Saturday")
    await team.write(answer=RIGHT_HOURS)

    await bot.put("hours.md", f"{HOURS}{visitors}Badges are blue.")
    assert RIGHT_HOURS in (await bot.dm(bob, SATURDAY)).visible_text

    await bot.put("hours.md", HOURS.replace("12:00", "13:00"))
    assert "9:00 to 13:00" in (await bot.dm(bob, SATURDAY)).visible_text
    await team.tick()
    await team.tick()
    [request] = [each for each in team.slack.dms(rita) if "I suspended" in each.visible_text]

    form = await team.press(rita, "Check it", on=request)
    assert "9:00 to 13:00" in form.visible_text
    await team.submit(rita, answer="On Saturday we close at 13:00.")
    assert "we close at 13:00" in (await bot.dm(bob, SATURDAY)).visible_text
    assert "13:00" in (await team.case()).expected.evidence[0].quote


async def test_a_fix_follows_its_channel_to_a_new_id(team, slack, ann, rita):
    old, new = (slack.add_channel(name, [ann, rita], kind="private") for name in ("old", "new"))
    await team.bot.put("hours.md", HOURS, f"channel:{old}")
    await team.flagged(ann, SATURDAY, old)
    await team.open()
    await team.pick("Saturday")
    await team.write(answer=RIGHT_HOURS)

    moved = {"old_channel_id": old, "new_channel_id": new}
    await slack.send_event({"type": "channel_id_changed", **moved})
    await team.tick()

    assert RIGHT_HOURS in (await team.bot.ask(ann, new, SATURDAY)).visible_text
    assert "8:00" in (await team.bot.ask(ann, new, "When is it open on weekdays?")).visible_text
    assert (await replay(team.bot.engine, await team.case())).passed
    assert f"channel:{old}" not in str(await team.case())


async def test_answers_that_relied_on_a_changed_passage_get_a_quiet_note(team, slack, ann):
    bot, general = team.bot, team.general
    handbook = f"{HOURS}\n## Parking\n\nParking at the garage is free for staff."
    await bot.put("hours.md", handbook)
    leave = await bot.put("leave.md", LEAVE)
    saturday = await bot.ask(ann, general, SATURDAY)
    parking = await bot.ask(ann, general, "Is parking at the garage free?")
    days = await bot.ask(ann, general, LEAVE_DAYS)
    posts = len(slack.calls("chat.postMessage"))

    await bot.put("hours.md", handbook.replace("12:00", "13:00"))
    await team.tick()
    assert "may be out of date" in saturday.visible_text
    assert "9:00 to 12:00" in saturday.visible_text
    await bot.command(team.reviewer, general, f"remove {leave.id}")
    await purge(bot.engine)
    await team.tick()

    assert "may be out of date" in days.visible_text
    assert "25 days" not in days.visible_text
    assert "may be out of date" not in parking.visible_text
    assert len(slack.calls("chat.postMessage")) == posts
    assert slack.pings == []


async def test_a_document_marked_as_out_of_date_is_no_longer_used(team, ann, rita):
    await team.bot.put("leave.md", LEAVE)
    await team.flagged(ann, LEAVE_DAYS)
    await team.open()
    await team.write(answer="Employees get 28 days.")

    window = await team.press(rita, "Document is out of date")

    assert "stale document" in window.visible_text
    assert "stale document: 1" in (await team.flags()).visible_text
    assert "25" not in (await team.bot.command(ann, team.general, "search leave")).visible_text
    assert "28 days" in (await team.bot.dm(ann, LEAVE_DAYS)).visible_text


async def test_declining_and_dismissing_take_a_correction_back(team, ann, bob, rita):
    await team.bot.put("parking.md", PARKING)
    question = "Is parking at the office garage free?"
    reply = await team.flagged(ann, question)
    await team.open()
    await team.write(answer="It costs 3 euros a day. <!channel> *<@U1>* [2]")
    assert "3 euros" in reply.visible_text

    await team.press(rita, "It should decline")
    assert (await team.case()).expected.decline
    assert "3 euros" not in (await team.bot.dm(bob, question)).visible_text

    await team.press(rita, "Dismiss")
    assert (await team.case()).expected is None
    assert "left it as it is" in team.told(ann)
    await team.tick()
    assert "3 euros" not in reply.visible_text
    assert team.slack.pings == []


async def test_a_wrong_correction_can_be_flagged_and_corrected_in_turn(team, ann, bob):
    await team.bot.put("hours.md", HOURS)
    reply = await team.flagged(ann, SATURDAY)
    await team.open()
    await team.write(answer="We are closed on Saturday.")

    await team.flag(bob, reply)
    assert "We are closed" in (await team.open()).visible_text
    await team.write(answer=RIGHT_HOURS)

    assert RIGHT_HOURS in reply.visible_text
    assert RIGHT_HOURS in (await team.bot.dm(bob, SATURDAY)).visible_text
    await team.open("Replay now")
    assert "1 by a verified answer, 0 failed" in (await team.flags()).visible_text
    assert [each.type for each in await team.bot.documents()].count("verified") == 1


async def test_purging_its_evidence_erases_a_verified_answer_from_the_disk(team, ann, rita):
    bot = team.bot
    door = await bot.put("door.md", "# Door\n\nThe door code is zebra4417.")
    await team.flagged(ann, "What is the door code?")
    await team.open()
    await team.pick("door code")
    await team.write(answer="Type zebra4417, then press the bell.")

    await bot.command(rita, team.general, f"remove {door.id}")
    assert "zebra4417" not in (await bot.dm(ann, "What is the door code?")).visible_text
    await purge(bot.engine)

    def holders():
        files = (each for each in bot.engine.settings.data.rglob("*") if each.is_file())
        return [each.name for each in files if b"zebra4417" in each.read_bytes()]

    assert await asyncio.to_thread(holders) == []
