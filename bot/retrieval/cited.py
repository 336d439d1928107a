"""What the last answer cited is a candidate again: "yes" or "why?" is likely to be about that."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.retrieval.passage import Passage, best_first
from bot.retrieval.query import ChunkKey, Exchange

_LEAST_SHARE_OF_BEST = 0.5


def last_cited(history: Sequence[Exchange]) -> tuple[ChunkKey, ...]:
    return next((each.cited for each in reversed(history) if each.answer), ())


def with_cited(ranked: Sequence[Passage], cited: Mapping[ChunkKey, Passage]) -> list[Passage]:
    """Near enough to the top to win if they are relevant, and to lose if the subject changed."""
    least = _LEAST_SHARE_OF_BEST * ranked[0].score if ranked else 0.0
    everything = {**cited, **{each.key: each for each in ranked}}
    return best_first(
        replace(each, score=max(each.score, least)) if key in cited else each
        for key, each in everything.items()
    )
