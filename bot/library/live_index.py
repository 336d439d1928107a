"""Which index is the live one, whether it is whole, and whether this process may use it."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import TypeVar

from sqlalchemy import func, select

from bot.access import DocumentVersion
from bot.documents.chunking import chunking_signature
from bot.documents.content import Chunk
from bot.documents.document import Document
from bot.errors import BotError
from bot.ids import new_id
from bot.library.layout import (
    LAYOUT_KEY,
    IndexDamagedError,
    Layout,
    OtherEmbedderError,
    OtherPlaceError,
)
from bot.models.embedder import Embedder
from bot.settings import Settings
from bot.store import schema
from bot.store.index import Index, IndexUnavailableError, drop_table
from bot.store.index_health import count_rows
from bot.store.records import Records

log = logging.getLogger(__name__)

T = TypeVar("T")
OnProgress = Callable[[int, int], None]
"""Called with how many documents are done, and how many there are."""

_TRUSTED_SECONDS = 5
# A question waits for a rebuild of this many chunks. Past that, its asker is told instead.
_MOST_AWAITED_CHUNKS = 1_000


class LiveIndex:
    rebuild: Callable[[OnProgress | None], Awaitable[None]]
    """Replaces a damaged index. The `Rebuilder` that is built on this one provides it."""

    def __init__(self, settings: Settings, records: Records, embedder: Embedder) -> None:
        self._settings = settings
        self._records = records
        self._embedder = embedder
        self._uri = settings.index_uri or str(settings.data / "index")
        self._opened: dict[str, Index] = {}
        self._opening = asyncio.Lock()
        self._has_agreed = False
        self._trusted_until = 0.0

    async def layout(self) -> Layout | None:
        return await self._records.state.get(LAYOUT_KEY, Layout)

    async def new_layout(self) -> Layout:
        name, dimensions = self._embedder.name, await self._embedder.dimensions()
        chunking = chunking_signature(self._settings)
        return Layout(f"chunks_{new_id()}", name, dimensions, chunking, self._settings.index_uri)

    async def current(self) -> Index:
        """The live index, for work with this process's embedder."""
        layout = await self._settled_layout()
        self.agree_with(layout)
        return await self._open_live(layout)

    async def stored(self) -> Index:
        """The live index, for work that embeds nothing."""
        return await self._open_live(await self._settled_layout())

    async def sound(self) -> Index:
        """`current`, after any rebuild that it needs. Not for a caller that is `writing`."""
        self._trusted_until = 0.0
        await self.restore()
        return await self.current()

    async def reading(self, read: Callable[[Index], Awaitable[T]], *, embeds: bool = True) -> T:
        """Read the live index, and again if it was replaced meanwhile or had to be rebuilt."""
        failures = 0
        while True:
            if not await self.is_whole(thorough=failures > 1):
                if await self._recorded() > _MOST_AWAITED_CHUNKS:
                    raise IndexDamagedError
                await self.rebuild(None)
            try:
                index = await (self.current() if embeds else self.stored())
                embedder = self._embedder.name
                found = await read(index)
                if embedder == self._embedder.name:
                    return found
            except IndexUnavailableError:
                self._distrust()
                if embeds:
                    await self._check_dimensions()
                if (failures := failures + 1) > 2:
                    raise

    async def chunks_of(self, document: Document) -> list[Chunk]:
        version = DocumentVersion(document.id, document.version)
        return await self.reading(lambda index: index.chunks_of(version), embeds=False)

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[None]:
        """Be the one writer of the index and of the documents' records."""
        try:
            async with self._records.database.lock("writer"):
                yield
        except IndexUnavailableError:
            self._distrust()
            with suppress(BotError):
                await self.is_whole(thorough=True)
            raise

    async def restore(self, on_progress: OnProgress | None = None) -> None:
        """Rebuild the index from the records, if it is lost or damaged."""
        if not await self.is_whole():
            await self.rebuild(on_progress)

    async def is_whole(self, *, thorough: bool = False) -> bool:
        """Raises if its storage is out of reach. Damage is noted for every process to see."""
        layout = await self.layout()
        if layout is None:
            return not await self._recorded()
        if layout.damaged:
            return False
        if not thorough and time.monotonic() < self._trusted_until:
            return True
        if not await self._holds_all(layout, thorough):
            # Without the lock, a write that was under way may have made it look so.
            async with self._records.database.lock("writer"):
                if await self.layout() == layout and not await self._holds_all(layout, thorough):
                    self._check_place(layout)
                    self._report_loss()
                    await self._records.state.set(LAYOUT_KEY, replace(layout, damaged=True))
            return await self.is_whole()
        self._trusted_until = time.monotonic() + _TRUSTED_SECONDS
        return True

    async def held(self) -> int | None:
        """How many chunks the live index has, or None if it is lost or damaged."""
        if (layout := await self.layout()) is None:
            return 0
        held = await count_rows(self._uri, layout.table, thorough=True)
        if not held:
            self._check_place(layout)
        return held

    def agree_with(self, layout: Layout) -> None:
        """Another embedder is an error at the start. Later it means a reindex, and is followed."""
        if layout.embedder != self._embedder.name:
            if not self._has_agreed:
                raise OtherEmbedderError(layout.embedder, self._embedder.name)
            log.warning("now using %s, as the new index does", layout.embedder)
            self._embedder.switch_to(layout.embedder)
        self._has_agreed = True

    async def open(self, layout: Layout) -> Index:
        return await Index.open(self._uri, layout.table, layout.dimensions)

    async def drop(self, layout: Layout) -> None:
        await drop_table(self._uri, layout.table)

    def close(self) -> None:
        for index in self._opened.values():
            index.close()

    async def _open_live(self, layout: Layout) -> Index:
        async with self._opening:
            if layout.table not in self._opened:
                # The one before isn't closed: a search may still be using it.
                self._opened = {layout.table: await self.open(layout)}
            return self._opened[layout.table]

    async def _settled_layout(self) -> Layout:
        while (layout := await self.layout()) is None:
            # The table comes first, or another process could take it for lost.
            first = await self.new_layout()
            await self._open_live(first)
            if not await self._records.state.set_once(LAYOUT_KEY, first):
                await self.drop(first)
        return layout

    def _report_loss(self) -> None:
        log.error("the index is lost or damaged, and will be rebuilt from the records")
        if self._settings.database_url and not self._settings.index_uri:
            log.error("if replicas don't share FOOTNOTE_DATA, give them one FOOTNOTE_INDEX_URI")

    def _distrust(self) -> None:
        self._opened, self._trusted_until = {}, 0.0

    async def _holds_all(self, layout: Layout, thorough: bool) -> bool:
        recorded = await self._recorded()
        held = await count_rows(self._uri, layout.table, thorough=thorough)
        if held is None:
            return False
        if not all(index.has_room_for(held) for index in self._opened.values()):
            self._opened = {}
        return held >= recorded

    async def _recorded(self) -> int:
        table = schema.documents
        query = select(func.sum(table.c.chunks)).where(table.c.version > 0)
        return (await self._records.database.scalars(query))[0] or 0

    def _check_place(self, layout: Layout) -> None:
        """A terminal that lacks the servers' setting must not move the index from under them."""
        if layout.uri not in (None, self._settings.index_uri):
            raise OtherPlaceError(str(layout.uri), self._uri)

    async def _check_dimensions(self) -> None:
        """A model in a folder can be exchanged for another under the same name."""
        layout, dimensions = await self._settled_layout(), await self._embedder.dimensions()
        if layout.embedder == self._embedder.name and layout.dimensions != dimensions:
            raise BotError(
                f"The index holds vectors of {layout.dimensions} dimensions, but {layout.embedder} "
                f"now makes {dimensions}. Run `footnote reindex`."
            )
