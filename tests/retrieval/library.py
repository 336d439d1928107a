"""A real index and the real models behind a catalog that is only a dict."""

from dataclasses import replace

from bot.documents.chunking import embedded_text
from bot.documents.content import Chunk
from bot.models.local import LocalModels
from bot.retrieval.query import Query
from bot.retrieval.search import Retriever
from bot.settings import Settings
from bot.store.index import Entry, Index
from bot.timing import Stopwatch
from tests.store.index_fixtures import STAFF, document


class Library:
    def __init__(self):
        self.models = LocalModels(Settings())
        self.documents = {}

    async def open(self, folder):
        self.index = await Index.open(str(folder), "t", await self.models.embedder.dimensions())

    def close(self):
        self.index.close()
        self.models.close()

    async def add(self, name, *texts, **fields):
        """Each text is a chunk: a string, or a `Chunk` as it is."""
        added = self.documents[name] = document(name, chunks=len(texts), **fields)
        chunks = [t if isinstance(t, Chunk) else Chunk(n, t) for n, t in enumerate(texts)]
        embedded = [embedded_text(added.title, chunk) for chunk in chunks]
        vectors = await self.models.embedder.embed_passages(embedded)
        await self.index.put([Entry(added, chunks, vectors)])

    def change_record(self, name, **fields):
        """Change what the records say, and leave the index behind."""
        self.documents[name] = replace(self.documents[name], **fields)

    async def readable(self, ids, audience):
        known = [self.documents[each] for each in ids if each in self.documents]
        return {each.id: each for each in known if each.scope in audience.scopes}

    async def search(self, query, audience=STAFF.audience, k=None, chat=None, **settings):
        retriever = Retriever(Settings(**settings), self.models, self, chat)
        query = Query(query) if isinstance(query, str) else query
        return await retriever.search(self.index, query, audience, Stopwatch(), k)

    async def found(self, *args, **kwargs):
        return [each.document.id for each in (await self.search(*args, **kwargs)).passages]
