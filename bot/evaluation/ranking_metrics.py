"""Recall, precision, reciprocal rank and nDCG, where what is relevant is a quote.

A piece of evidence is found at the first rank by which the passages hold it, together if it
crosses a boundary. It is found once: a second passage that repeats it adds no recall.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from bot.evaluation.quotes import Excerpt, Wanted

DEPTH = 20
CUTOFFS = (1, 3, 5, 10, DEPTH)
# Without a limit, huge passages would find everything.
_CHARACTERS_FOR_FIVE = 8_000


def ranking_scores(
    evidence: Sequence[Wanted], ranked: Sequence[Excerpt], k: int
) -> dict[str, float]:
    ranks = found_at(evidence, ranked[:DEPTH])
    return {f"recall@{cutoff}": recall(evidence, ranked[:cutoff]) for cutoff in CUTOFFS} | {
        f"precision@{k}": precision(evidence, ranked, k),
        "MRR": 1 / ranks[0] if ranks else 0.0,
        "nDCG@10": ndcg(evidence, ranked, 10),
    }


def found_at(evidence: Sequence[Wanted], ranked: Sequence[Excerpt]) -> list[int]:
    """The rank, from 1, of each piece that is found, in order."""

    def rank_of(wanted: Wanted) -> int:
        own = (n for n, each in enumerate(ranked, 1) if each.document in wanted.documents)
        return next((n for n in own if wanted.is_held_by(ranked[:n])), 0)

    return sorted(filter(None, map(rank_of, evidence)))


def recall(evidence: Sequence[Wanted], excerpts: Sequence[Excerpt]) -> float:
    counted = _within_limit(excerpts)
    return sum(wanted.is_held_by(counted) for wanted in evidence) / len(evidence)


def precision(evidence: Sequence[Wanted], ranked: Sequence[Excerpt], k: int) -> float:
    return len(relevant_ranks(evidence, ranked[:k])) / k


def relevant_ranks(evidence: Sequence[Wanted], ranked: Sequence[Excerpt]) -> set[int]:
    """The passages that hold a piece of evidence, or complete one."""
    alone = (n for n, each in enumerate(ranked, 1) if any(w.is_held_by([each]) for w in evidence))
    return {*alone, *found_at(evidence, ranked)}


def ndcg(evidence: Sequence[Wanted], ranked: Sequence[Excerpt], k: int) -> float:
    """Where the evidence is whole documents, documents are ranked, as in published figures."""
    if all(wanted.quote is None for wanted in evidence):
        ranked = list({each.document: each for each in ranked}.values())
    # Pieces in one passage take a rank each, so that no ranking beats the ideal.
    ranks = [max(rank, place) for place, rank in enumerate(found_at(evidence, ranked[:k]), 1)]
    ideal = range(1, min(len(evidence), k) + 1)
    gained = sum(1 / math.log2(1 + rank) for rank in ranks if rank <= k)
    return gained / sum(1 / math.log2(1 + rank) for rank in ideal)


def _within_limit(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    kept, room = [], 0
    for place, each in enumerate(excerpts):
        room = room if place % 5 else _CHARACTERS_FOR_FIVE
        if room > 0:
            kept.append(replace(each, text=each.text[:room]))
        room -= len(each.text)
    return kept
