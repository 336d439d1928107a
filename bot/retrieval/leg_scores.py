"""Ranks hide how far ahead a leg's best chunk is. The legs' own scores keep that lead."""

from collections.abc import Sequence
from dataclasses import replace

from bot.retrieval.legs import Leg
from bot.retrieval.passage import Passage, best_first
from bot.retrieval.query import ChunkKey


def by_leg_scores(shortlist: Sequence[Passage], legs: Sequence[Leg]) -> list[Passage]:
    """The same passages, scored from 0 to 1, which is first on every leg."""
    total = sum(leg.weight for leg in legs)
    scaled = [(leg.weight / total, _scaled(leg)) for leg in legs]
    return best_first(
        replace(each, score=sum(weight * scores.get(each.key, 0.0) for weight, scores in scaled))
        for each in shortlist
    )


def _scaled(leg: Leg) -> dict[ChunkKey, float]:
    spread = leg.hits[0].score - leg.floor if leg.hits else 0.0
    if spread <= 0:
        return {}
    return {hit.key: max(hit.score - leg.floor, 0.0) / spread for hit in leg.hits}
