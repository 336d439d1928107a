"""Small chunks are found best, but an answer often runs on into the next: join them.

A passage never crosses a page or a section, so that its citation stays right.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from bot.retrieval.budget import TokenBudget
from bot.retrieval.passage import Passage
from bot.retrieval.query import ChunkKey

Fetch = Callable[[Sequence[ChunkKey]], Awaitable[Mapping[ChunkKey, Passage]]]

MOST_CHUNKS = {"neighbours": 3, "section": 16}


@dataclass(slots=True)
class _Span:
    best: Passage
    members: list[Passage]
    """In the document's order."""

    def edges(self) -> tuple[ChunkKey, ChunkKey]:
        return _shifted(self.members[-1].key, 1), _shifted(self.members[0].key, -1)

    def continues(self, other: Passage) -> bool:
        ours, theirs = self.best.chunk, other.chunk
        same_place = (ours.page, ours.parent) == (theirs.page, theirs.parent)
        return same_place and other.key in self.edges()

    def add(self, other: Passage) -> None:
        self.members = sorted([*self.members, other], key=lambda each: each.chunk.position)

    def passage(self) -> Passage:
        text = "\n\n".join(member.text for member in self.members)
        logits = [each.relevance for each in self.members if each.relevance is not None]
        return replace(
            self.best,
            chunk=replace(self.best.chunk, text=text),
            relevance=max(logits, default=None),
        )


async def expand(
    ranked: Sequence[Passage], k: int, budget: TokenBudget, most_chunks: int, fetch: Fetch
) -> list[Passage]:
    """Up to `k` passages. `fetch` checks access."""
    spans = _join_found(ranked, k, budget, most_chunks)
    steps = range(1 - most_chunks, most_chunks)
    nearby = dict(await fetch([_shifted(span.best.key, step) for span in spans for step in steps]))
    for member in (member for span in spans for member in span.members):
        nearby.pop(member.key, None)
    for span in spans:
        _grow(span, nearby, budget, most_chunks)
    return [span.passage() for span in spans]


def _join_found(
    ranked: Sequence[Passage], k: int, budget: TokenBudget, most_chunks: int
) -> list[_Span]:
    """A neighbour that was found in its own right joins first, and takes none of the k places."""
    spans: list[_Span] = []
    for passage in ranked:
        open_spans = (span for span in spans if len(span.members) < most_chunks)
        span = next((span for span in open_spans if span.continues(passage)), None)
        if span and budget.spend(passage):
            span.add(passage)
        elif not span and len(spans) < k and budget.spend(passage):
            spans.append(_Span(passage, [passage]))
    return spans


def _grow(
    span: _Span, unused: dict[ChunkKey, Passage], budget: TokenBudget, most_chunks: int
) -> None:
    """Outwards, the next chunk before the previous, until a round adds nothing."""
    size = 0
    while size < len(span.members):
        size = len(span.members)
        for key in span.edges():
            fits = key in unused and len(span.members) < most_chunks
            if fits and span.continues(unused[key]) and budget.spend(unused[key]):
                span.add(unused.pop(key))


def _shifted(key: ChunkKey, steps: int) -> ChunkKey:
    return replace(key, position=key.position + steps)
