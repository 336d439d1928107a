"""`sync`, `reindex` and `purge`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bot.words import count
from handlers.cli.output import AsJson, note, say, say_json
from handlers.cli.receipts import ReceiptPrinter
from handlers.cli.running import document_progress, restore_lost_index, with_engine

if TYPE_CHECKING:
    from bot.engine import Engine


def sync(as_json: AsJson = False) -> None:
    """Refresh every URL, site, file, folder and repository that was added."""

    async def work(engine: Engine) -> bool:
        await restore_lost_index(engine)
        subscriptions = await engine.adder.refreshable()
        if not subscriptions:
            note("There is nothing to refresh.")
        with ReceiptPrinter("Refreshing", as_json) as printer:
            for subscription in subscriptions:
                async for receipt in engine.adder.refresh(subscription):
                    printer.print(receipt)
        return not printer.failed

    with_engine(work)


def reindex(as_json: AsJson = False) -> None:
    """Build a new index from the records, with today's embedder and chunking, then switch to it."""

    async def work(engine: Engine) -> None:
        with document_progress("Indexing") as on_progress:
            layout = await engine.rebuilder.reindex(on_progress)
        documents = await engine.records.documents.all()
        chunks = sum(document.chunks for document in documents)
        if as_json:
            say_json({"documents": len(documents), "chunks": chunks, "embedder": layout.embedder})
        else:
            sizes = f"{count(len(documents), 'document')}, {count(chunks, 'passage')}"
            say(f"The new index is live: {sizes}, embedded with {layout.embedder}.")

    with_engine(work)


def purge(as_json: AsJson = False) -> None:
    """Erase removed documents from the disk now, traces and cases included."""
    from bot.operations import purging

    async def work(engine: Engine) -> None:
        erased = await purging.purge(engine)
        say_json({"erased": erased}) if as_json else say(f"Erased {count(erased, 'document')}.")

    with_engine(work)
