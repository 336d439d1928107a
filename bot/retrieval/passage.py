"""What a search finds."""

from dataclasses import dataclass

from bot.documents.content import Chunk
from bot.documents.document import Document
from bot.retrieval.query import ChunkKey


@dataclass(frozen=True, slots=True)
class Passage:
    document: Document
    chunk: Chunk
    score: float = 0.0
    """Orders the passages of one search, and means nothing outside it."""
    relevance: float | None = None
    """The reranker's logit for this passage and the query, if it was reranked."""

    @property
    def key(self) -> ChunkKey:
        return ChunkKey(self.document.id, self.document.version, self.chunk.position)

    @property
    def text(self) -> str:
        return self.chunk.text

    @property
    def section(self) -> str:
        return " > ".join(self.chunk.section)


@dataclass(frozen=True, slots=True)
class Ranking:
    """One stage's order, kept for traces and evaluation."""

    stage: str
    keys: tuple[ChunkKey, ...]


@dataclass(frozen=True, slots=True)
class Retrieval:
    passages: tuple[Passage, ...]
    """Best first: a passage's number is its place here, from 1."""
    rankings: tuple[Ranking, ...] = ()
