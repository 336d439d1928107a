"""Reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009), which picks the shortlist."""

from collections.abc import Sequence
from dataclasses import replace

from bot.retrieval.legs import Leg
from bot.retrieval.passage import Passage
from bot.retrieval.query import ChunkKey

_RRF_K = 60


def fuse(legs: Sequence[Leg]) -> dict[ChunkKey, float]:
    """Each chunk's score, best first. Ties keep the order in which the chunks first appear."""
    scores: dict[ChunkKey, float] = {}
    for leg in legs:
        for rank, hit in enumerate(leg.hits, start=1):
            scores[hit.key] = scores.get(hit.key, 0.0) + leg.weight / (_RRF_K + rank)
    return dict(sorted(scores.items(), key=lambda item: -item[1]))


def shortlist(fused: Sequence[Passage], most: int) -> list[Passage]:
    """The best, scaled so that the first scores 1, which is what the later stages expect."""
    return [replace(each, score=each.score / fused[0].score) for each in fused[:most]]
