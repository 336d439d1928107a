import asyncio

import pytest

from bot.documents.readers import RawFile
from bot.errors import BotError
from bot.library.intake import Addition
from bot.library.rights import OPERATOR
from tests import shelf
from tests.documents.readers.samples import zipped
from tests.web_site import html

TWO_PARTS = "<h2>Leave</h2><p>{}</p><h2>Parking</h2><p>{}</p>".format(
    "Leave is 25 days. " + "It is booked in the calendar. " * 25, "Parking is free for staff. " * 25
)


@pytest.fixture
def embedded(engine, monkeypatch):
    """The texts that reach the real embedder."""
    texts, embed = [], engine.models.embedder.embed_passages

    async def noting(batch):
        texts.extend(batch)
        return await embed(batch)

    monkeypatch.setattr(engine.models.embedder, "embed_passages", noting)
    return texts


def outcomes(receipts):
    return [receipt.status.value for receipt in receipts]


async def upload_zip(engine, members):
    source = engine.sources.upload(RawFile("Archive.zip", zipped(members)))
    return [each async for each in engine.adder.add(source, Addition("U1", "workspace"))]


async def test_only_what_changed_is_embedded_again(engine, site, embedded):
    url = site.page("/", html("Handbook", TWO_PARTS))
    await shelf.add(engine, url)
    assert any("Parking is free" in text for text in embedded)
    embedded.clear()

    assert outcomes([*await shelf.add(engine, url), *await shelf.sync(engine)]) == ["unchanged"] * 2
    assert (embedded, site.requests[-1].status) == ([], 304)

    site.page("/", html("Handbook", TWO_PARTS.replace("25 days", "28 days")))
    assert outcomes(await shelf.sync(engine)) == ["updated"]
    assert ["28 days" in text for text in embedded] == [True]
    assert "25 days" not in await shelf.found(engine, "How many days is leave?")


async def test_a_passing_failure_keeps_the_copy_and_a_gone_page_is_withdrawn(engine, site):
    await shelf.add(engine, site.page("/", html("Leave", "Leave is 25 days.")), owner="U1")

    site.page("/", html("Service Unavailable", "Try later."), status=503)
    assert outcomes(await shelf.sync(engine)) == ["failed"]
    assert "Leave is 25 days." in await shelf.found(engine, "leave")

    site.remove("/")
    assert outcomes(await shelf.sync(engine)) == ["withdrawn"]
    assert await shelf.found(engine, "leave") == ""


async def test_an_addition_that_the_embedder_fails_keeps_the_old_text_and_can_be_tried_again(
    engine, monkeypatch
):
    await shelf.put(engine, "leave.md", "Leave is 25 days.")

    async def fail(_):
        raise BotError("The embedder is busy.")

    with monkeypatch.context() as patch:
        patch.setattr(engine.models.embedder, "embed_passages", fail)
        source = engine.sources.upload(RawFile("leave.md", b"Leave is 28 days."))
        [receipt] = [
            each async for each in engine.adder.add(source, Addition("terminal", "workspace"))
        ]

    assert (receipt.status.value, receipt.error) == ("failed", "The embedder is busy.")
    assert await shelf.found(engine, "leave") == "Leave is 25 days."
    await shelf.put(engine, "leave.md", "Leave is 28 days.")
    assert await shelf.found(engine, "leave") == "Leave is 28 days."


async def test_a_search_during_a_replacement_finds_exactly_one_edition(engine):
    editions = [f"Leave is {days} days." for days in range(20, 26)]
    await shelf.put(engine, "leave.md", editions[0])

    async def replace():
        for edition in editions[1:]:
            await shelf.put(engine, "leave.md", edition)

    replacing, seen = asyncio.create_task(replace()), set()
    while not replacing.done():
        seen.add(await shelf.found(engine, "leave"))
    await replacing

    assert seen <= set(editions)


async def test_a_removal_during_a_replacement_holds(engine, monkeypatch):
    document = await shelf.put(engine, "door.md", "The door code is 4417.")
    embed = engine.models.embedder.embed_passages

    async def remove_first(batch):
        await engine.manager.remove([document.id], OPERATOR)
        return await embed(batch)

    monkeypatch.setattr(engine.models.embedder, "embed_passages", remove_first)
    source = engine.sources.upload(RawFile("door.md", b"The door code is 4417 still."))
    receipts = [each async for each in engine.adder.add(source, Addition("terminal", "workspace"))]

    assert outcomes(receipts) == ["failed"]
    assert await shelf.found(engine, "door code") == ""


async def test_a_zip_uploaded_again_drops_its_old_members_but_a_namesake_does_not(engine):
    await upload_zip(engine, {"a.md": "One.", "b.md": "Two."})

    await upload_zip(engine, {"c.md": "Three."})
    assert len(await engine.records.documents.all()) == 3

    await upload_zip(engine, {"a.md": "One again."})
    sources = [each.source for each in await engine.records.documents.all()]
    assert sources == ["Archive.zip/a.md", "Archive.zip/c.md"]
