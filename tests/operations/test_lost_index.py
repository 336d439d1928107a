import random
import shutil

import pytest

from bot.engine import Engine
from bot.errors import BotError
from bot.library import live_index
from bot.upkeep import chores
from tests.operations.disk import index_files, tables, variables
from tests.shelf import found, put
from tests.slack.harness import LEAVE, PARKING

ABOUT_LEAVE = "How many days of annual leave do employees get?"


def delete(data):
    shutil.rmtree(data / "index")


def empty_every_file(data):
    for path in index_files(data):
        path.write_bytes(b"")


def cut_the_rows_short(data):
    for path in index_files(data, "data/*"):
        path.write_bytes(path.read_bytes()[:100])


def scramble_the_columns_indexes(data):
    for path in index_files(data, "_indices/*/*"):
        path.write_bytes(random.Random(0).randbytes(path.stat().st_size))


def lose_the_last_commit(data):
    # Lance's manifests are named so that the newest sorts first.
    min(index_files(data, "*.manifest")).unlink()


HARMS = [
    delete,
    empty_every_file,
    cut_the_rows_short,
    scramble_the_columns_indexes,
    lose_the_last_commit,
]


@pytest.mark.parametrize("harm", HARMS)
async def test_a_command_rebuilds_a_lost_or_damaged_index(run, alone, harm):
    async with Engine.open(alone) as engine:
        await put(engine, "parking.md", PARKING)
        await engine.rebuilder.mend()
        await put(engine, "leave.md", LEAVE)
    harm(alone.data)
    assert (await run("doctor")).out.count("footnote reindex") == 1

    ran = await run("search", ABOUT_LEAVE, "--json")

    assert "25 days" in ran.row["passages"][0]["text"]
    assert "footnote reindex" not in (await run("doctor")).out
    assert len(tables(alone.data)) == 1


async def test_a_server_rebuilds_the_index_at_its_start_and_while_serving(bot, alone, ann, general):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    await bot.stop()
    empty_every_file(alone.data)

    await bot.start(answer_cache_seconds=0)
    assert "25 days" in (await bot.ask(ann, general, ABOUT_LEAVE)).text
    for harm in (delete, cut_the_rows_short):
        harm(alone.data)
        assert "25 days" in (await bot.ask(ann, general, ABOUT_LEAVE)).text


async def test_while_a_large_index_is_rebuilt_askers_are_told_and_never_declined(
    engine, alone, monkeypatch
):
    monkeypatch.setattr(live_index, "_MOST_AWAITED_CHUNKS", 0)
    await put(engine, "leave.md", LEAVE)
    delete(alone.data)

    with pytest.raises(BotError, match="has to be rebuilt; no document is lost"):
        await found(engine, ABOUT_LEAVE)
    await next(chore for chore in chores(engine) if chore.name == "watch").run()

    assert "25 days" in await found(engine, ABOUT_LEAVE)


async def test_adding_to_a_lost_index_rebuilds_it_first(engine, alone):
    await put(engine, "leave.md", LEAVE)
    assert await found(engine, ABOUT_LEAVE)
    delete(alone.data)

    await put(engine, "parking.md", PARKING)

    assert await engine.index.held() == 2


async def test_an_index_that_is_lost_from_s3_is_rebuilt(shared, s3):
    async with Engine.open(shared) as engine:
        await put(engine, "leave.md", LEAVE)
        assert "25 days" in await found(engine, ABOUT_LEAVE)

        s3.delete(shared.index_uri)

        assert "25 days" in await found(engine, ABOUT_LEAVE)


async def test_a_terminal_that_lacks_the_servers_index_uri_is_told_and_moves_nothing(shared, run):
    async with Engine.open(shared) as server:
        await put(server, "leave.md", LEAVE)
        layout = await server.index.layout()

        lacking = variables(shared) | {"FOOTNOTE_INDEX_URI": ""}
        ran, checked = await run("search", "leave", **lacking), await run("doctor", **lacking)

        assert ran.status == 1
        assert f"FOOTNOTE_INDEX_URI={shared.index_uri}" in ran.err
        assert f"FOOTNOTE_INDEX_URI={shared.index_uri}" in checked.out
        assert await server.index.layout() == layout
