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

    @property
    def name(self) -> str:
        return self._model.name

    def switch_to(self, name: str) -> None:
        """Become another model. Calls in progress finish with the one that they began with."""
        self._model = self._model.sibling(name)

    async def dimensions(self) -> int:
        return len((await self.embed_queries(["size"]))[0])

    async def token_limit(self) -> TokenLimit:
        network = await self._model.load()
        taken = len(network.encode(network.card.passage_prefix))
        return TokenLimit(network.card.max_tokens - taken, network.count)

    async def embed_queries(self, texts: Sequence[str]) -> Floats:
        model = self._model
        prefix = (await model.load()).card.query_prefix
        return _unit_rows(await model.run([(prefix + text, None) for text in texts]))

    async def embed_passages(self, texts: Sequence[str]) -> Floats:
        """Waits whenever a question needs the pool."""
        model = self._model
        prefix = (await model.load()).card.passage_prefix
        vectors: list[Floats] = []
        for start in range(0, len(texts), _PASSAGES_AT_ONCE):
            inputs = [(prefix + text, None) for text in texts[start : start + _PASSAGES_AT_ONCE]]
            vectors += await model.run(inputs, background=True)
        return _unit_rows(vectors)

    def embed_blocking(self, texts: Sequence[str]) -> Floats:
        """Embeds passages on the calling thread, which must not be the event loop's."""
        network = self._model.load_blocking()
        prefix = network.card.passage_prefix
        return _unit_rows([network.run([network.encode(prefix + text)])[0] for text in texts])


def _unit_rows(vectors: Sequence[Floats]) -> Floats:
    if not vectors:
        return np.empty((0, 0), dtype=np.float32)
    rows = np.array(vectors, dtype=np.float32)
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
    return rows
