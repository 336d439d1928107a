"""Reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009)."""

from collections.abc import Hashable, Sequence
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)

RRF_K = 60


def fuse(
    rankings: Sequence[Sequence[Key]], weights: Sequence[float] | None = None
) -> dict[Key, float]:
    """Each key's score, best first. Ties keep the order in which the keys first appear."""
    scores: dict[Key, float] = {}
    for ranking, weight in zip(rankings, weights or [1.0] * len(rankings), strict=True):
        for rank, key in enumerate(ranking, start=1):
            scores[key] = scores.get(key, 0.0) + weight / (RRF_K + rank)
    return dict(sorted(scores.items(), key=lambda item: -item[1]))
