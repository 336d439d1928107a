"""How likely it is that the passages answer the question."""

import math
from collections.abc import Sequence

from bot.answering.quoting.selection import Candidate


def confidence(candidates: Sequence[Candidate]) -> float:
    best = max((each.relevance for each in candidates), default=None)
    return 0.0 if best is None else 1 / (1 + math.exp(-0.4 * (best + 5)))
