"""Maximal marginal relevance (Carbonell and Goldstein, 1998), over ranks and shared words."""

import re
from collections.abc import Sequence

from bot.retrieval.passage import Passage

_POOL = 20


def diversify(passages: Sequence[Passage], diversity: float) -> list[Passage]:
    """Each next passage is the best after a penalty for resembling one already chosen."""
    words = [set(re.findall(r"\w+", passage.text.casefold())) for passage in passages[:_POOL]]
    likeness = dict.fromkeys(range(len(words)), 0.0)

    def merit(rank: int) -> float:
        return (1 - diversity) * (1 - rank / _POOL) - diversity * likeness[rank]

    chosen = []
    while likeness:
        best = max(likeness, key=merit)
        chosen.append(passages[best])
        del likeness[best]
        for rank in likeness:
            shared = len(words[rank] & words[best]) / max(len(words[rank] | words[best]), 1)
            likeness[rank] = max(likeness[rank], shared)
    return [*chosen, *passages[_POOL:]]
