"""What a search finds."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.documents.content import Chunk
from bot.documents.document import Document
from bot.retrieval.query import ChunkKey


@dataclass(frozen=True, slots=True)
class Passage:
    document: Document
    chunk: Chunk
    """The chunk that was found. After expansion, its text includes its neighbours'."""
    score: float = 0.0
    """What the last stage to score it gave it, which means nothing outside that stage."""
    relevance: float | None = None
    """The reranker's logit for this passage and the query, if it read the passage."""

    @property
    def key(self) -> ChunkKey:
        return ChunkKey(self.document.id, self.document.version, self.chunk.position)

    @property
    def text(self) -> str:
        return self.chunk.text

    @property
    def section(self) -> str:
        return " > ".join(self.chunk.section)


def best_first(passages: Iterable[Passage]) -> list[Passage]:
    return sorted(passages, key=lambda passage: -passage.score)


@dataclass(frozen=True, slots=True)
class Ranking:
    """One stage's order of the chunks that the audience may read, for traces and evaluation."""

    stage: str
    """A leg (`vector`, `keyword` and others), `fused` or `reranked`."""
    keys: tuple[ChunkKey, ...]


@dataclass(frozen=True, slots=True)
class Retrieval:
    passages: tuple[Passage, ...]
    """Best first: a passage's number is its place here, from 1."""
    rankings: tuple[Ranking, ...] = ()
