import asyncio
import random
import resource
import threading
from contextlib import contextmanager

import pytest

from bot.engine import Engine
from bot.errors import BotError
from bot.settings import Settings
from bot.store.database import StoreUnavailableError
from tests.operations.disk import variables
from tests.programs import free_ports
from tests.shelf import found, put
from tests.slack.harness import LEAVE, PARKING

ABOUT_LEAVE = "How many days of annual leave do employees get?"


@contextmanager
def no_room_past(size):
    """A write past this size of a file fails, as on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def down(server):
    server.stop()
    try:
        yield
    finally:
        server.start()


async def test_with_the_records_on_a_full_disk_adding_fails_clearly_and_later_works(engine):
    await put(engine, "leave.md", LEAVE)

    with no_room_past(20_000), pytest.raises(BotError, match="disk has room"):
        await put(engine, "leave.md", LEAVE.replace("25", "28"))

    assert "25 days" in await found(engine, ABOUT_LEAVE)
    await put(engine, "leave.md", LEAVE.replace("25", "28"))
    assert "28 days" in await found(engine, ABOUT_LEAVE)


async def test_with_the_index_on_a_full_disk_the_live_one_stays_as_it_was(postgres, alone):
    settings = Settings(data=alone.data, database_url=postgres.new_database())
    async with Engine.open(settings) as engine:
        await put(engine, "leave.md", LEAVE)
        layout = await engine.index.layout()

        with no_room_past(2_000):
            with pytest.raises(BotError, match="has room"):
                await put(engine, "leave.md", LEAVE.replace("25", "28"))
            with pytest.raises(BotError, match="has room"):
                await engine.rebuilder.reindex()
            assert "25 days" in await found(engine, ABOUT_LEAVE)

        await put(engine, "leave.md", LEAVE.replace("25", "28"))
        assert "28 days" in await found(engine, ABOUT_LEAVE)
        assert await engine.index.layout() == layout


async def test_a_server_says_that_its_database_is_down_and_recovers_without_a_restart(
    bot, slack, shared, postgres, run, ann, general
):
    await bot.start(database_url=shared.database_url, index_uri=shared.index_uri)
    await bot.put("leave.md", LEAVE)

    with down(postgres):
        assert not (await slack.mention(ann, general, ABOUT_LEAVE)).ok
        [told] = await slack.until(lambda: slack.ephemerals(ann))
        listed = await run("list", **variables(shared))

    assert "my records" in told.visible_text
    assert (listed.status, "DATABASE_URL" in listed.err) == (1, True)
    assert "25 days" in (await bot.ask(ann, general, ABOUT_LEAVE)).text


async def test_storage_that_is_out_of_reach_is_not_taken_for_a_lost_index(shared, s3, monkeypatch):
    async with Engine.open(shared) as engine:
        await put(engine, "leave.md", LEAVE)
        layout = await engine.index.layout()

    async with Engine.open(shared) as engine:
        with monkeypatch.context() as outage:
            outage.setenv("AWS_SECRET_ACCESS_KEY", "withdrawn")
            with pytest.raises(BotError, match="storage is reachable"):
                await found(engine, ABOUT_LEAVE)

        assert "25 days" in await found(engine, ABOUT_LEAVE)
        assert await engine.index.layout() == layout


async def test_a_writer_that_lost_its_lock_with_its_connection_commits_nothing(shared, postgres):
    async with Engine.open(shared) as first, Engine.open(shared) as second:
        async with first.index.writing():
            postgres.sql("SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype='advisory'")
            async with second.index.writing():
                await second.records.state.set("writer", "second")
            for _ in range(2):
                with pytest.raises(StoreUnavailableError):
                    await first.records.state.set("writer", "first")

        assert await first.records.state.get("writer", str) == "second"
        await put(first, "leave.md", LEAVE)


async def test_a_transaction_that_fails_stores_nothing(anywhere):
    state = anywhere.records.state

    def half_done(connection):
        connection.execute(state.setting("half", "done"))
        raise KeyError

    with pytest.raises(KeyError):
        await anywhere.records.database.commit(half_done)
    await state.set("next", "write")

    assert await state.get("half", str) is None


async def test_a_cancelled_writer_keeps_its_locks_until_its_transaction_is_over(engine):
    begun, resume = threading.Event(), threading.Event()

    def slowly(connection):
        begun.set()
        resume.wait()
        connection.execute(engine.records.state.setting("slow", "done"))

    writing = asyncio.create_task(engine.records.database.commit(slowly))
    await asyncio.to_thread(begun.wait)
    writing.cancel()
    ended, _ = await asyncio.wait([writing], timeout=0.05)
    resume.set()
    await asyncio.wait([writing])

    assert (ended, writing.cancelled()) == (set(), True)
    assert await engine.records.state.get("slow", str) == "done"


async def test_two_processes_that_add_at_once_take_turns(settings):
    async def add_all(name):
        async with Engine.open(settings) as engine:
            for number in range(3):
                await put(engine, "same.md", f"Edition {number} is {name}'s.")
                await put(engine, f"{name}{number}.md", f"Desk {number} is {name}'s.")

    await asyncio.gather(add_all("ann"), add_all("bob"))

    async with Engine.open(settings) as engine:
        documents = await engine.records.documents.all()
        held = await (await engine.index.stored()).versions()
    assert len(documents) == 7
    assert {(v.document_id, v.version) for v in held} == {(d.id, d.version) for d in documents}


async def test_odd_text_is_stored_or_refused_and_never_taken_for_an_outage(anywhere):
    await put(anywhere, "a\0b.md", "# T\0itle\n\nParking\0 is free.")
    again = await put(anywhere, "a\0b.md", PARKING)
    assert again.version == 2
    assert await anywhere.records.documents.owned_by("\ud800") == []

    if not anywhere.records.database.is_sqlite:
        with pytest.raises(BotError, match="shorter") as refusal:
            await put(anywhere, f"{random.Random(0).randbytes(4_000).hex()}.md", LEAVE)
        assert not isinstance(refusal.value, StoreUnavailableError)


def test_a_wrong_database_url_is_named_and_its_password_never_shown(footnote, postgres):
    [closed] = free_ports(1)
    for url, cause in {
        f"postgresql://footnote:hunter2@127.0.0.1:{closed}/x": "DATABASE_URL",
        f"postgres://footnote:hunter2@127.0.0.1:{postgres.port}/nowhere": "does not exist",
        f"postgresql://nobody:hunter2@127.0.0.1:{postgres.port}/postgres": "does not exist",
        f"postgresql://footnote:hunter2@127.0.0.1:{postgres.port}/x?sslmode=odd": "sslmode",
        "postgresql://footnote:hunter2@127.0.0.1:port/x": "should look like",
    }.items():
        ran = footnote("list", DATABASE_URL=url)

        assert (ran.status, cause in ran.err) == (1, True), ran.err
        assert "hunter2" not in ran.err
        assert "unexpectedly" not in ran.err
    assert footnote("list", DATABASE_URL=f"{postgres.new_database()}?sslmode=disable").status == 0


def test_damaged_records_are_left_as_they_are_and_a_restore_is_advised(footnote, alone):
    alone.data.mkdir()
    (alone.data / "records.sqlite").write_bytes(b"not a database" * 100)

    ran = footnote("list")

    assert (ran.status, "footnote restore" in ran.err) == (1, True)
    assert (alone.data / "records.sqlite").read_bytes() == b"not a database" * 100
