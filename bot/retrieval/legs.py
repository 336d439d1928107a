"""The searches of the index whose rankings are fused."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.models.embedder import Embedder
from bot.models.network import Floats
from bot.retrieval.query import WeightedText
from bot.store.index import Hit, Index, Reach

# BM25 adds up over a query's words, so earlier text that is longer than this is weighted down.
_QUESTION_CHARACTERS = 60
# Embedding costs by the token, and the start of a turn says what it is about.
_EMBEDDED_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class Leg:
    name: str
    weight: float
    hits: Sequence[Hit]
    """Best first."""
    is_full: bool = False
    """Whether the index may have had more."""
    floor: float = 0.0
    """The most that a chunk which isn't here could have scored."""


@dataclass(frozen=True, slots=True)
class Searcher:
    """Runs legs over the rows that one search may find."""

    index: Index
    reach: Reach
    depth: int

    async def by_meaning(self, name: str, weight: float, vector: Floats) -> Leg:
        return self._leg(name, weight, await self.index.nearest(vector, self.reach, self.depth))

    async def by_words(
        self, name: str, weight: float, question: str, earlier: Sequence[WeightedText] = ()
    ) -> Leg:
        texts = [WeightedText(question), *map(_by_length, earlier)]
        return self._leg(name, weight, await self.index.matching(texts, self.reach, self.depth))

    def _leg(self, name: str, weight: float, hits: Sequence[Hit]) -> Leg:
        is_full = len(hits) == self.depth
        return Leg(name, weight, hits, is_full, hits[-1].score if is_full else 0.0)


async def blended_vector(
    embedder: Embedder, question: str, earlier: Sequence[WeightedText]
) -> Floats:
    starts = (each.text[:_EMBEDDED_CHARACTERS] for each in earlier)
    vectors = await embedder.embed_queries([question, *starts])
    return np.array([1.0, *(each.weight for each in earlier)], dtype=np.float32) @ vectors


def _by_length(earlier: WeightedText) -> WeightedText:
    share = min(1.0, _QUESTION_CHARACTERS / len(earlier.text))
    return WeightedText(earlier.text, earlier.weight * share**0.5)
