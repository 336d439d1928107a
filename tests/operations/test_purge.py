import asyncio

import pytest

from bot.engine import Engine
from bot.library.rights import OPERATOR
from bot.operations.purging import purge
from tests.operations.disk import holding, places, tables
from tests.shelf import found, put
from tests.slack.harness import LEAVE
from tests.waiting import eventually

DOOR = "# Quokka room\n\nThe door code of the server room is zebrafund."
ABOUT_DOOR = "What is the door code of the server room?"


async def test_purge_erases_removed_text_from_every_file_beside_a_running_server(
    bot, slack, run, ann, general, alone
):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    await bot.put("door.md", DOOR)
    reply = await bot.ask(ann, general, ABOUT_DOOR)
    await bot.ask(ann, general, "How much leave do employees get?", thread_ts=reply.thread_ts)
    await slack.click(ann, "flag_answer", on=reply)
    assert (await run("remove", "door.md")).status == 0
    assert places(alone.data, "zebrafund") == {"records", "index", "evalset"}

    assert (await run("purge", "--json")).row == {"erased": 1}

    assert holding(alone.data, "zebrafund") == holding(alone.data, "quokka") == set()
    assert [case.question for case in await bot.cases()] == [ABOUT_DOOR]
    assert "25 days" in (await bot.ask(ann, general, "How much annual leave is there?")).text
    assert (await run("purge", "--json")).row == {"erased": 0}


async def test_a_server_purges_by_itself(bot, alone):
    await bot.start(purge_hours=1 / 3600)
    door = await bot.put("door.md", DOOR)
    assert "index" in places(alone.data, "zebrafund")

    await bot.engine.manager.remove([door.id], OPERATOR)

    async def erased():
        return not await bot.engine.records.changes.awaiting_erasure()

    await eventually(erased)
    await bot.stop()
    assert holding(alone.data, "zebrafund") == set()


async def test_purge_erases_the_text_that_an_update_replaced(engine, alone):
    await put(engine, "leave.md", LEAVE)
    await put(engine, "door.md", DOOR)
    await put(engine, "door.md", DOOR.replace("zebrafund", "marmoset"))
    assert "index" in places(alone.data, "zebrafund")

    await purge(engine)

    assert holding(alone.data, "zebrafund") == set()
    assert "marmoset" in await found(engine, ABOUT_DOOR)


async def test_an_answer_that_was_saved_after_one_purge_is_erased_by_the_next(
    bot, ann, general, alone
):
    await bot.start()
    door = await bot.put("door.md", DOOR)
    await bot.ask(ann, general, ABOUT_DOOR)
    [late] = await bot.engine.records.traces.latest(1)
    await bot.engine.manager.remove([door.id], OPERATOR)
    await purge(bot.engine)
    await bot.engine.records.traces.save(late)
    assert places(alone.data, "zebrafund") == {"records"}

    await purge(bot.engine)

    assert holding(alone.data, "zebrafund") == set()


async def test_purge_reaches_the_table_that_a_killed_reindex_left(engine, alone, monkeypatch):
    door = await put(engine, "door.md", DOOR)

    async def die(*_):
        monkeypatch.setattr(engine.index, "drop", die)
        raise asyncio.CancelledError

    monkeypatch.setattr(engine.records.changes, "recount", die)
    with pytest.raises(asyncio.CancelledError):
        await engine.rebuilder.reindex()
    assert len(tables(alone.data)) == 2

    async with Engine.open(alone) as restarted:
        await restarted.manager.remove([door.id], OPERATOR)
        await purge(restarted)

    assert holding(alone.data, "zebrafund") == set()


async def test_purge_erases_from_postgresqls_tables_and_from_s3(shared, postgres, s3):
    def still_in():
        postgres.sql("CHECKPOINT")
        objects = s3.objects(shared.index_uri).values()
        return bool(holding(postgres.folder / "base", "wombatfund")), any(
            b"wombatfund" in each for each in objects
        )

    async with Engine.open(shared) as engine:
        await put(engine, "leave.md", LEAVE)
        door = await put(engine, "door.md", DOOR.replace("zebrafund", "wombatfund"))
        await engine.manager.remove([door.id], OPERATOR)
        assert still_in() == (True, True)

        await purge(engine)

        assert still_in() == (False, False)
        assert "25 days" in await found(engine, "annual leave")
