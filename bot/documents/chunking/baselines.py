"""Fixed-size, recursive and semantic splitting, to compare the structural chunker with."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from bot.documents.chunking.budget import Budget, Draft
from bot.documents.chunking.pieces import (
    PROSE,
    SEPARATORS,
    WORDS,
    Boundaries,
    break_up,
    cut_at,
    fill,
)
from bot.documents.content import Block
from bot.documents.sentences import sentence_ends

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Embed = Callable[[list[str]], NDArray[Any]]

_BREAK_PERCENTILE = 10


def fixed_drafts(blocks: Sequence[Block], budget: Budget) -> Iterator[Draft]:
    """As many words as fit, whatever they belong to."""
    for page, text in _pages(blocks):
        yield from _drafts(text, page, WORDS, budget)


def recursive_drafts(blocks: Sequence[Block], budget: Budget) -> Iterator[Draft]:
    """Paragraphs, then lines, then words, with no notion of sections or tables."""
    for page, text in _pages(blocks):
        yield from _drafts(text, page, SEPARATORS, budget)


def semantic_drafts(blocks: Sequence[Block], budget: Budget, embed: Embed) -> Iterator[Draft]:
    """Breaks between the tenth of neighbouring sentences that are least alike."""
    for page, text in _pages(blocks):
        for topic in _topics(cut_at(text, sentence_ends(text)), embed):
            yield from _drafts(topic, page, PROSE, budget)


def _topics(sentences: list[str], embed: Embed) -> Iterator[str]:
    import numpy as np

    start = 0
    if len(sentences) > 2:
        vectors = np.asarray(embed([sentence.strip() for sentence in sentences]), dtype=float)
        vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        likeness = (vectors[:-1] * vectors[1:]).sum(axis=1)
        for gap in np.flatnonzero(likeness < np.percentile(likeness, _BREAK_PERCENTILE)):
            yield "".join(sentences[start : gap + 1])
            start = int(gap) + 1
    yield "".join(sentences[start:])


def _pages(blocks: Sequence[Block]) -> Iterator[tuple[int | None, str]]:
    for page, on_page in groupby(blocks, key=lambda block: block.page):
        yield page, "\n\n".join(block.text for block in on_page)


def _drafts(
    text: str, page: int | None, levels: Sequence[Boundaries], budget: Budget
) -> Iterator[Draft]:
    room = budget.room(())
    for part in fill(break_up(text, levels, room, budget), room):
        yield Draft(part.text.strip(), (), page)
