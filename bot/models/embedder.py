"""Turns queries and passages into unit vectors."""

from collections.abc import Sequence

import numpy as np

from bot.documents.content import TokenLimit
from bot.models.network import Floats
from bot.models.pooled import PooledModel

# Bounds the pool's queue, so that a short addition isn't stuck behind a long one.
_PASSAGES_AT_ONCE = 64


class Embedder:
    def __init__(self, model: PooledModel) -> None:
        self._model = model
        self._dimensions: int | None = None

    @property
    def name(self) -> str:
        return self._model.name

    async def dimensions(self) -> int:
        if self._dimensions is None:
            self._dimensions = len((await self._model.run([("size", None)]))[0])
        return self._dimensions

    async def token_limit(self) -> TokenLimit:
        network = await self._model.load()
        taken = len(network.encode(network.card.passage_prefix))
        return TokenLimit(network.card.max_tokens - taken, network.count)

    async def embed_queries(self, texts: Sequence[str], max_tokens: int | None = None) -> Floats:
        prefix = (await self._model.load()).card.query_prefix
        vectors = await self._model.run([(prefix + text, None) for text in texts], max_tokens)
        return _unit_rows(vectors, await self.dimensions())

    async def embed_passages(self, texts: Sequence[str]) -> Floats:
        """Waits whenever a question needs the pool."""
        prefix = (await self._model.load()).card.passage_prefix
        vectors: list[Floats] = []
        for start in range(0, len(texts), _PASSAGES_AT_ONCE):
            inputs = [(prefix + text, None) for text in texts[start : start + _PASSAGES_AT_ONCE]]
            vectors += await self._model.run(inputs, background=True)
        return _unit_rows(vectors, await self.dimensions())

    def embed_blocking(self, texts: Sequence[str]) -> Floats:
        """Embeds passages on the calling thread, which must not be the event loop's."""
        network = self._model.load_blocking()
        prefix = network.card.passage_prefix
        vectors = [network.run([network.encode(prefix + text)])[0] for text in texts]
        return _unit_rows(vectors, len(vectors[0]) if vectors else 0)


def _unit_rows(vectors: Sequence[Floats], dimensions: int) -> Floats:
    rows = np.array(vectors, dtype=np.float32).reshape(len(vectors), dimensions)
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
    return rows
