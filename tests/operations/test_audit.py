from bot.engine import Engine
from bot.library.rights import OPERATOR
from bot.operations.purging import purge
from bot.upkeep import expire
from tests.operations.disk import variables
from tests.shelf import put
from tests.slack.harness import LEAVE, PARKING


async def test_the_trail_says_who_added_rescoped_and_removed_what(anywhere, settings, run):
    leave = await put(anywhere, "leave.md", LEAVE, owner="U1")
    await put(anywhere, "parking.md", PARKING, owner="U2")
    await anywhere.manager.rescope([leave.id], "channel:C1", OPERATOR)
    await anywhere.manager.remove([leave.id], OPERATOR)
    await purge(anywhere)

    async def audit(*arguments):
        return await run("audit", *arguments, **variables(settings))

    rows = (await audit("leave.md", "--json")).rows
    assert [(row["actor"], row["action"], row["source"]) for row in rows] == [
        ("U1", "added", "leave.md"),
        ("terminal", "re-scoped", "leave.md"),
        ("terminal", "removed", "leave.md"),
    ]
    assert rows[1]["detail"] == "channel:C1"
    assert (await audit("--user", "U2", "--json")).row["source"] == "parking.md"
    latest = await audit("--limit", 1)
    assert ("removed" in latest.out, "added" in latest.out, "--limit" in latest.err) == (1, 0, 1)
    assert (await audit("--since", "2999-01-01", "--json")).rows == []
    assert (await audit("--since", "soon")).status == 2


async def test_the_trail_is_kept_for_as_long_as_the_setting_says(engine, alone, run):
    await put(engine, "leave.md", LEAVE)
    await expire(engine)
    assert (await run("audit", "--json")).rows

    async with Engine.open(alone.model_copy(update={"audit_days": 1e-9})) as forgetful:
        await expire(forgetful)

    assert (await run("audit", "--json")).rows == []
