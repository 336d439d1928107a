import asyncio
from datetime import timedelta

import numpy as np
import pytest

from bot.engine import Engine
from bot.errors import BotError
from bot.library.rights import OPERATOR
from bot.store import index as index_module
from tests.operations.disk import index_files, tables
from tests.shelf import found, put
from tests.slack.harness import LEAVE, PARKING

OTHER_EMBEDDER = "intfloat/e5-small-v2"


@pytest.mark.parametrize("other", [OTHER_EMBEDDER, "sentence-transformers/all-mpnet-base-v2"])
async def test_another_embedder_of_any_size_is_refused_at_the_start_with_the_way_out(
    engine, run, bot, tmp_path, other
):
    await put(engine, "leave.md", LEAVE)
    (tmp_path / "parking.md").write_text(PARKING)

    for command in (("search", "leave"), ("ask", "How much leave?"), ("add", "parking.md")):
        ran = await run(*command, FOOTNOTE_EMBEDDER=other, HF_HUB_OFFLINE=1)

        assert ran.status == 1
        assert "footnote reindex" in ran.err
        assert "all-MiniLM-L6-v2" in ran.err
    with pytest.raises(BotError, match="footnote reindex"):
        await bot.start(embedder=other)
    assert (await run("show", "leave.md", FOOTNOTE_EMBEDDER=other)).status == 0


async def test_a_running_server_follows_a_reindex_with_another_embedder(
    bot, run, ann, general, alone
):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    assert "25 days" in (await bot.ask(ann, general, "How much annual leave do I get?")).text

    ran = await run("reindex", "--json", FOOTNOTE_EMBEDDER=OTHER_EMBEDDER)

    assert ran.row == {"documents": 1, "chunks": 1, "embedder": OTHER_EMBEDDER}
    assert "25 days" in (await bot.ask(ann, general, "How many days of leave are there?")).text
    assert bot.engine.models.embedder.name == OTHER_EMBEDDER
    assert len(tables(alone.data)) == 1


async def test_what_was_embedded_before_the_switch_is_embedded_again(engine, alone, monkeypatch):
    await put(engine, "leave.md", LEAVE)
    embed = engine.models.embedder.embed_passages

    async with Engine.open(alone.model_copy(update={"embedder": OTHER_EMBEDDER})) as terminal:

        async def embed_then_switch(texts):
            monkeypatch.setattr(engine.models.embedder, "embed_passages", embed)
            vectors = await embed(texts)
            await terminal.rebuilder.reindex()
            return vectors

        monkeypatch.setattr(engine.models.embedder, "embed_passages", embed_then_switch)
        parking = await put(engine, "parking.md", PARKING)

        [(text, stored)] = (await (await terminal.index.current()).vectors_of([parking.id])).items()
        [expected] = await terminal.models.embedder.embed_passages([text])
    assert np.dot(stored, expected) > 0.99


async def test_reindex_applies_new_chunking(engine, run):
    sentences = (f"Rule {n} says that desk {n} is cleaned on day {n}." for n in range(12))
    document = await put(engine, "rules.md", " ".join(sentences))

    assert (await run("reindex", FOOTNOTE_CHUNK_TOKENS=48)).status == 0

    shown = (await run("show", "rules.md", "--json")).row
    assert shown["chunks"] == len(shown["passages"]) > document.chunks
    assert "desk 11" in await found(engine, "When is desk 11 cleaned?")


async def test_searches_and_changes_go_on_during_a_reindex_and_none_is_lost(
    anywhere, settings, monkeypatch
):
    await put(anywhere, "leave.md", LEAVE)
    old = await put(anywhere, "door.md", "The door code is 4417.")
    filled, changed = asyncio.Event(), asyncio.Event()

    async with Engine.open(settings) as terminal:
        content = terminal.records.documents.content

        async def slowly(document_id):
            read = await content(document_id)
            filled.set()
            await changed.wait()
            return read

        monkeypatch.setattr(terminal.records.documents, "content", slowly)
        reindexing = asyncio.create_task(terminal.rebuilder.reindex())
        await filled.wait()
        await put(anywhere, "parking.md", PARKING)
        await put(anywhere, "leave.md", LEAVE.replace("25", "28"))
        await anywhere.manager.remove([old.id], OPERATOR)
        changed.set()
        while not reindexing.done():
            assert "28 days" in await found(anywhere, "annual leave")
            await asyncio.sleep(0.1)
        await reindexing

    assert "28 days" in await found(anywhere, "annual leave")
    assert "garage" in await found(anywhere, "parking")
    assert await anywhere.index.held() == 2


async def test_upkeep_keeps_the_index_small_and_whole_over_many_updates(engine, alone, monkeypatch):
    await put(engine, "leave.md", LEAVE)
    for day in range(30):
        await put(engine, "menu.md", f"Lunch on day {day} is soup number {day}.")
    before = len(index_files(alone.data))
    index = await engine.index.stored()
    drop = index.drop_old_versions
    # As if the versions had aged.
    monkeypatch.setattr(index, "drop_old_versions", lambda: drop(timedelta(0)))

    await engine.rebuilder.mend()

    assert len(index_files(alone.data)) < before / 5
    assert "number 29" in await found(engine, "What soup is for lunch?")
    assert "25 days" in await found(engine, "annual leave")


async def test_an_index_that_outgrows_its_caches_is_opened_again_with_larger_ones(
    engine, monkeypatch
):
    monkeypatch.setattr(index_module, "_LEAST_CACHED_ROWS", 1)
    await put(engine, "leave.md", LEAVE)
    small = await engine.index.sound()
    assert await engine.index.sound() is small

    await put(engine, "parking.md", PARKING)

    assert not small.has_room_for(2)
    assert (await engine.index.sound()).has_room_for(2)
    assert "garage" in await found(engine, "parking")
