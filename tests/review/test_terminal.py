import asyncio
from datetime import datetime, timedelta

import pytest

from bot.review.edits import apply_edits
from bot.review.replays import last_replay
from tests.review.people import HOURS, RIGHT_HOURS, SATURDAY


class Tomorrow(datetime):
    @classmethod
    def now(cls, tz=None):
        return datetime.now(tz) + timedelta(days=1)


@pytest.fixture
def run(footnote):
    return lambda *arguments, **options: asyncio.to_thread(footnote, *arguments, **options)


async def test_a_review_at_the_terminal_reaches_slack(team, run, ann):
    await team.bot.put("hours.md", HOURS)
    reply = await team.flagged(ann, SATURDAY, note="They changed.")
    mistakes = ["x", "p", "", "99"]
    keys = [*mistakes, "p", "Saturday", "1", "a", "", RIGHT_HOURS, "everyone", "", "m", "n"]

    ran = await run("flags", "review", typed="\n".join(keys))

    assert ran.status == 0
    assert "They changed." in ran.out
    assert "Diagnosis: retrieved but misread" in ran.out
    assert "isn't a scope that its sources allow" in ran.err
    row = (await run("flags", "--json")).row
    assert (row["status"], row["must_pass"], row["flagged_by"]) == ("reviewed", True, [ann])
    assert RIGHT_HOURS in (await run("ask", SATURDAY, "--json")).row["text"]
    await team.bot.idle()
    assert RIGHT_HOURS in reply.visible_text
    assert team.told(ann).count(RIGHT_HOURS) == 1


async def test_a_review_in_the_file_takes_effect_beside_a_malformed_case(team, run, ann):
    await team.bot.put("hours.md", HOURS)
    reply = await team.flagged(ann, SATURDAY)
    folder = team.bot.engine.eval_set.folder
    [path] = folder.glob("*.yaml")
    reviewed = path.read_text().replace("status: open", "status: reviewed")
    path.write_text(f"{reviewed}expected:\n  answer: {RIGHT_HOURS}\n")
    (folder / "broken.yaml").write_text("question: Why?\nstatus: done\n")

    await team.tick()

    assert RIGHT_HOURS in reply.visible_text
    assert "1 by a verified answer" in (await team.flags()).visible_text
    ran = await run("flags")
    assert ran.status == 1
    assert "broken.yaml, line 2: status" in ran.err
    assert "not in the documents" in ran.out


async def test_a_review_in_the_file_never_moves_a_private_channels_question(team, slack, ann):
    plans = slack.add_channel("plans", [ann], kind="private")
    await team.flagged(ann, SATURDAY, plans)
    await team.bot.put("hours.md", HOURS, "channel:CFACILITIES")
    [path] = team.bot.engine.eval_set.folder.glob("private/*.yaml")
    reviewed = path.read_text().replace("status: open", "status: reviewed")
    path.write_text(f"{reviewed}expected: {{answer: At ten, evidence: [{{document: hours.md}}]}}\n")

    [problem] = (await apply_edits(team.bot.engine)).problems

    assert "`published`" in problem
    assert await team.bot.engine.verified.all() == []


async def test_a_suspended_answer_is_confirmed_at_the_terminal(team, run, ann):
    await team.bot.put("hours.md", HOURS)
    await team.flag(ann, await team.bot.dm(ann, SATURDAY))
    ran = await run("flags", "review", typed=f"a\n\n{RIGHT_HOURS}\n\n")
    assert "hasn't shared it" in ran.out
    assert f"published to user:{ann}" in ran.out
    await team.bot.put("hours.md", HOURS.replace("12:00", "13:00"))
    assert RIGHT_HOURS not in (await team.bot.dm(ann, SATURDAY)).visible_text

    ran = await run("flags", "review", typed="read\nc\n\n\n\n")

    assert "9:00 to 13:00" in ran.out
    assert RIGHT_HOURS in (await team.bot.dm(ann, SATURDAY)).visible_text


async def test_a_reindex_or_a_new_day_replays_the_cases_and_says_nothing_if_they_pass(
    team, run, ann, rita, monkeypatch
):
    await team.bot.put("hours.md", HOURS)
    await team.flagged(ann, SATURDAY)
    await team.open()
    await team.pick("Saturday")
    await team.tick()
    before = await last_replay(team.bot.engine)
    await team.tick()
    assert (await last_replay(team.bot.engine)).at == before.at

    assert (await run("reindex")).status == 0
    await team.tick()

    after = await last_replay(team.bot.engine)
    assert after.at > before.at
    assert [each.passed for each in after.results.values()] == [True]

    monkeypatch.setattr("bot.review.replays.datetime", Tomorrow)
    await team.tick()
    assert (await last_replay(team.bot.engine)).at.date() > after.at.date()
    assert team.told(rita) == ""
