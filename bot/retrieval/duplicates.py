"""Copies of one text, which would otherwise fill the places that other evidence needs."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from bot.retrieval.passage import Passage

_LEAST_OVERLAP = 0.9
_WORD = re.compile(r"\w+")
# The `t` is what is left of "can't" and "isn't".
_DECISIVE = re.compile(r"\b(?:[^\W\d]*\d\w*|no|not|never|cannot|t)\b")


@dataclass(frozen=True, slots=True)
class _Wording:
    pairs: frozenset[int]
    """The hashes of neighbouring words."""
    lowest: frozenset[int]
    """Two sets that overlap enough share one of their lowest, which is quick to rule out."""
    decisive: tuple[str, ...]

    @classmethod
    def of(cls, passage: Passage) -> "_Wording":
        text = f"{passage.section} {passage.text}".casefold()
        pairs = frozenset(map(hash, pairwise(["", *_WORD.findall(text), ""])))
        lowest = sorted(pairs)[: math.ceil((1 - _LEAST_OVERLAP) * len(pairs)) + 1]
        return cls(pairs, frozenset(lowest), tuple(_DECISIVE.findall(text)))

    def repeats(self, other: "_Wording") -> bool:
        if self.decisive != other.decisive or self.lowest.isdisjoint(other.lowest):
            return False
        return len(self.pairs & other.pairs) >= _LEAST_OVERLAP * len(self.pairs | other.pairs)


def without_duplicates(passages: Sequence[Passage]) -> list[Passage]:
    """Of each set of copies, the first stays, unless a later one is official."""
    kept: list[Passage] = []
    wordings: list[_Wording] = []
    for passage in passages:
        wording = _Wording.of(passage)
        place = next((n for n, other in enumerate(wordings) if wording.repeats(other)), None)
        if place is None:
            kept.append(passage)
            wordings.append(wording)
        elif passage.document.official and not kept[place].document.official:
            kept[place] = replace(passage, score=kept[place].score)
    return kept
