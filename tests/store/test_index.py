import asyncio
import shutil
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from bot.access import Audience, DocumentVersion, Scope
from bot.documents.chunking import embedded_text
from bot.documents.content import Chunk
from bot.errors import BotError
from bot.retrieval.filters import split_filters
from bot.retrieval.query import ChunkKey, WeightedText
from bot.store.index import Entry, Index, IndexUnavailableError, Reach, drop_table
from tests.store.index_fixtures import (
    DIMENSIONS,
    STAFF,
    direction,
    document,
    entry,
    matching,
    nearest,
)

HR = Scope("channel:HR")
IN_HR = Reach(Audience(STAFF.audience.scopes | {HR}))


@pytest.fixture
async def index(tmp_path):
    opened = await Index.open(str(tmp_path), "chunks", DIMENSIONS)
    yield opened
    opened.close()


def stored_bytes(folder):
    return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())


async def test_an_empty_index_finds_nothing(index):
    assert await index.versions() == {}
    assert await matching(index, "leave") == await nearest(index) == []
    assert await index.versions() == await index.vectors_of(["a"]) == {}


@pytest.mark.parametrize("indexed", [False, True])
async def test_forbidden_rows_that_rank_higher_never_crowd_out_a_permitted_one(index, indexed):
    secret = entry("secret", *["budget budget budget"] * 50, scope=HR)
    await index.put([secret, entry("open", "The budget is agreed in the spring.", axis=1)])
    if indexed:
        await index.purge(timedelta(minutes=1))

    assert await matching(index, "budget", limit=5) == await nearest(index, limit=5) == ["open"]
    assert await matching(index, "budget", IN_HR, 5) == ["secret"] * 5
    assert await nearest(index, 0, IN_HR, 5) == ["secret"] * 5
    assert await index.fetch([ChunkKey("secret", 1, 0)], STAFF) == []
    assert len(await index.fetch([ChunkKey("secret", 1, 0)], IN_HR)) == 1


async def test_an_audience_with_no_scopes_finds_nothing(index):
    await index.put([entry("a", "budget")])
    nobody = Reach(Audience(frozenset()))

    assert await matching(index, "budget", nobody) == await nearest(index, 0, nobody) == []


async def test_a_new_version_sits_beside_the_old_until_it_is_the_one_kept(index):
    new = entry("a", "Leave is 25 days.", version=2)
    await index.put([entry("a", "Leave is 20 days.", "More."), entry("b", "Parking.")])
    await index.put([new, new])
    await index.put([new])
    a1, a2, b1 = DocumentVersion("a", 1), DocumentVersion("a", 2), DocumentVersion("b", 1)
    assert await index.versions() == {a1: 2, a2: 1, b1: 1}

    await index.keep_only([a2])
    assert await index.versions() == {a2: 1, b1: 1}
    await index.remove(["a"])
    assert await index.versions() == {b1: 1}
    assert await index.versions()


async def test_chunks_and_vectors_come_back_as_they_were_put(index):
    chunks = [Chunk(0, "One\x00.", ("A", "B"), 7, 0), Chunk(1, "Two.", (), None, 1)]
    vectors = np.array([direction(2), direction(3)])
    await index.put([Entry(document("a", title="Guide"), chunks[::-1], vectors[::-1])])

    assert await index.chunks_of(DocumentVersion("a", 1)) == chunks
    known = await index.vectors_of(["a"])
    assert np.array_equal([known[embedded_text("Guide", chunk)] for chunk in chunks], vectors)


async def test_a_relabelled_document_is_found_only_in_its_new_scope(index):
    await index.put([entry("a", "zebrafund"), entry("b", "parking")])
    moved = document("a", scope=HR, title="It's 'private'")
    assert await index.mislabelled([moved, document("b")]) == [moved]

    await index.relabel(moved)

    assert await index.mislabelled([moved, document("b")]) == []
    assert await matching(index, "zebrafund") == []
    assert await matching(index, "zebrafund", IN_HR) == ["a"]


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("in:channel:HR", "b"),
        ("in:channel:OTHER", ""),
        ('in:"travel POLICY"', "a"),
        ("in:travel in:channel:HR", "ab"),
        ("type:pdf", "a"),
        ("type:pdf type:md", "ab"),
        ("tag:FINANCE", "ab"),
        ("tag:finance tag:eu", "a"),
        ("tag:fin", ""),
        ("after:2024", "b"),
        ("after:2024-05", "ab"),
        ("after:2024-06-30", "b"),
        ("before:2024-06-30", ""),
        ("before:2025", "a"),
        ("in:%", ""),
        ('in:"x\') OR (1=1"', ""),
    ],
)
async def test_filters_select_the_same_documents_in_the_index_as_in_the_records(
    index, words, found
):
    travel = {"title": "Travel policy", "type": "pdf", "date": "2024-06-30"}
    entries = [
        entry("a", "budget", tags=("Finance", "eu"), **travel),
        entry("b", "budget", scope=HR, tags=("finance",)),
    ]
    await index.put([*entries, entry("c", "budget", scope="channel:OTHER", **travel)])
    reach = replace(IN_HR, filters=split_filters(words)[1])

    assert sorted(await matching(index, "budget", reach)) == list(found)
    assert sorted(await nearest(index, 0, reach)) == list(found)
    assert [e.document.id for e in entries if reach.filters.admits(e.document)] == list(found)


@pytest.mark.parametrize(
    ("query", "right", "decoy"),
    [
        ("ERR_CONN_4012", "Seen ERR_CONN_4012 in the agent's log.", "err conn 4012"),
        ("v2.3.1", "Fixed in v2.3.1 last week.", "v2.1.3 and v2.3"),
        ("4012", "Seen ERR_CONN_4012 in the log.", "ERR_CONN_4013"),
        ("C++", "The engine is written in C++.", "C and C# and C"),
        ("C#", "The client is written in C#.", "C and C++ and C"),
        ("Alice", "That is Alice’s job.", "Bob’s job"),
        ("wifi", "The Wi-Fi password is on the wall.", "The password"),
        ("IT", "Ask IT.", "Ask HR."),
        ("年假", "员工每年有二十五天年假。", "停车是免费的。"),
    ],
)
async def test_exact_terms_rank_first(index, query, right, decoy):
    await index.put([entry("right", right), entry("decoy", decoy)])

    assert (await matching(index, query))[0] == "right"


@pytest.mark.parametrize("text", ["", "???", "the of", '"a" AND NOT -b*: \x00', "word " * 5000])
async def test_query_text_has_no_syntax(index, text):
    await index.put([entry("x", "Parking is free.")])

    assert await matching(index, text) == []


async def test_a_lightly_weighted_text_counts_for_less(index):
    await index.put([entry("meals", "meals"), entry("hotel", "hotel")])
    texts = [WeightedText("meals"), WeightedText("hotel", 0.25)]

    meals, hotel = await index.matching(texts, STAFF, 5)

    assert hotel.score == pytest.approx(meals.score / 4)


async def test_rows_stay_findable_and_the_disk_bounded_over_many_writes(index, tmp_path):
    for batch in range(20):
        await index.put([entry(f"d{batch}", *[f"batch{batch} row {n}" for n in range(200)])])
        await index.tidy()
        assert await matching(index, "batch0", limit=1) == ["d0"]
        assert await matching(index, f"batch{batch}", limit=1) == [f"d{batch}"]
    before = sorted(tmp_path.rglob("*"))
    await index.tidy()
    assert sorted(tmp_path.rglob("*")) == before

    await index.drop_old_versions(timedelta(0))
    kept = len(stored_bytes(tmp_path))
    await index.purge(timedelta(0))

    assert kept < 2 * len(stored_bytes(tmp_path))
    assert [await matching(index, f"batch{n}", limit=1) for n in (0, 19)] == [["d0"], ["d19"]]


async def test_upkeep_that_fails_says_so(index, tmp_path):
    await index.put([entry("a", *["row"] * 300)])
    shutil.rmtree(tmp_path / "chunks.lance" / "data")

    with pytest.raises(IndexUnavailableError):
        await index.tidy()


async def test_a_purge_erases_removed_text_from_the_disk(index, tmp_path):
    await index.put([entry("door", "zebrafund"), entry("other", *["Parking is free."] * 300)])
    await index.tidy()
    await index.remove(["door"])
    assert b"zebrafund" in stored_bytes(tmp_path)

    await index.purge(timedelta(0))

    assert b"zebrafund" not in stored_bytes(tmp_path)
    assert await matching(index, "parking", limit=1) == ["other"]


async def test_handles_that_race_to_create_the_table_see_each_others_writes(tmp_path):
    handles = await asyncio.gather(*(Index.open(str(tmp_path), "t", DIMENSIONS) for _ in range(3)))
    await handles[0].put([entry("a", "budget")])

    assert [await matching(handle, "budget") for handle in handles] == [["a"]] * 3


async def test_another_vector_size_is_refused_with_the_way_out(index, tmp_path):
    with pytest.raises(BotError, match="footnote reindex"):
        await Index.open(str(tmp_path), "chunks", 768)


async def test_lost_storage_is_a_clear_error_and_its_return_needs_no_restart(index, tmp_path):
    await index.put([entry("a", "budget")])
    shutil.move(tmp_path / "chunks.lance", tmp_path / "away")
    with pytest.raises(IndexUnavailableError):
        await matching(index, "budget")

    shutil.move(tmp_path / "away", tmp_path / "chunks.lance")
    assert await matching(index, "budget") == ["a"]


async def test_a_dropped_table_leaves_nothing_even_if_it_was_damaged(index, tmp_path):
    await index.put([entry("a", "zebrafund")])
    for manifest in tmp_path.glob("*/_versions/*"):
        manifest.write_bytes(b"damaged")
    with pytest.raises(IndexUnavailableError):
        await Index.open(str(tmp_path), "chunks", DIMENSIONS)

    await drop_table(str(tmp_path), "chunks")
    await drop_table(str(tmp_path), "chunks")

    assert b"zebrafund" not in stored_bytes(tmp_path)
