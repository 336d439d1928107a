"""One order from several legs. A fused score runs from 0 to 1, which is first on every leg."""

from collections.abc import Callable, Sequence

from bot.retrieval.legs import Leg
from bot.retrieval.query import ChunkKey

Shares = Callable[[Leg], dict[ChunkKey, float]]

_RRF_K = 60


def by_scores(leg: Leg) -> dict[ChunkKey, float]:
    """Each score on a scale from the leg's floor to its best. Unlike ranks, this keeps a lead."""
    spread = leg.hits[0].score - leg.floor if leg.hits else 0.0
    if spread <= 0:
        return {hit.key: 0.0 for hit in leg.hits}
    return {hit.key: max(hit.score - leg.floor, 0.0) / spread for hit in leg.hits}


def by_ranks(leg: Leg) -> dict[ChunkKey, float]:
    """Reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009)."""
    return {hit.key: (_RRF_K + 1) / (_RRF_K + rank) for rank, hit in enumerate(leg.hits, start=1)}


FUSIONS: dict[str, Shares] = {"scores": by_scores, "ranks": by_ranks}


def fuse(legs: Sequence[Leg], shares: Shares) -> dict[ChunkKey, float]:
    """Each chunk's score, best first. Ties keep the order in which the chunks first appear."""
    total = sum(leg.weight for leg in legs)
    scores: dict[ChunkKey, float] = {}
    for leg in legs:
        for key, share in shares(leg).items():
            scores[key] = scores.get(key, 0.0) + share * leg.weight / total
    return dict(sorted(scores.items(), key=lambda item: -item[1]))
