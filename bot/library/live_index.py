"""Which index is the live one, and whether this process's embedder may use it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from bot.documents.chunking import chunking_signature
from bot.errors import BotError
from bot.ids import new_id
from bot.models.embedder import Embedder
from bot.settings import Settings
from bot.store.index import Index, drop_table
from bot.store.records import Records

LAYOUT_KEY = "index"


@dataclass(frozen=True, slots=True)
class Layout:
    table: str
    embedder: str
    dimensions: int
    chunking: str


class OtherEmbedderError(BotError):
    def __init__(self, stored: str, wanted: str) -> None:
        super().__init__(
            f"The index was built with {stored}, but the settings name {wanted}. Set "
            f"FOOTNOTE_EMBEDDER={stored}, or run `footnote reindex` to rebuild it with the new one."
        )


class LiveIndex:
    def __init__(self, settings: Settings, records: Records, embedder: Embedder) -> None:
        self._settings = settings
        self._records = records
        self._embedder = embedder
        self._uri = settings.index_uri or str(settings.data / "index")
        self._opened: dict[str, Index] = {}
        self._opening = asyncio.Lock()

    async def layout(self) -> Layout | None:
        return await self._records.state.get(LAYOUT_KEY, Layout)

    async def new_layout(self) -> Layout:
        dimensions = await self._embedder.dimensions()
        chunking = chunking_signature(self._settings)
        return Layout(f"chunks_{new_id()}", self._embedder.name, dimensions, chunking)

    async def current(self) -> Index:
        """The live index, for searching or adding with this process's embedder."""
        layout = await self._settled_layout()
        if layout.embedder != self._embedder.name:
            raise OtherEmbedderError(layout.embedder, self._embedder.name)
        return await self.open(layout)

    async def stored(self) -> Index:
        """The live index, for work that embeds nothing."""
        return await self.open(await self._settled_layout())

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[None]:
        """Be the one writer of the index and of the documents' records."""
        async with self._records.database.lock("writer"):
            yield

    async def open(self, layout: Layout) -> Index:
        async with self._opening:
            if layout.table not in self._opened:
                opened = await Index.open(self._uri, layout.table, layout.dimensions)
                self._opened[layout.table] = opened
            return self._opened[layout.table]

    async def drop(self, layout: Layout) -> None:
        await drop_table(self._uri, layout.table)

    def close(self) -> None:
        for index in self._opened.values():
            index.close()

    async def _settled_layout(self) -> Layout:
        while (layout := await self.layout()) is None:
            await self._records.state.set_once(LAYOUT_KEY, await self.new_layout())
        return layout
