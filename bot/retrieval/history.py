"""A thread's history as part of a search. It needs no language model.

Earlier turns are blended in at a low weight. Pasting them in front of the question would drown
it whenever the subject changes.
"""

import re
from collections.abc import Sequence

from bot.retrieval.filters import without_filters
from bot.retrieval.query import ChunkKey, Exchange, WeightedText

_EXCHANGES = 3
_WEIGHT = 0.25
_DECAY = 0.5
_LONGEST = 600
_MARKER = re.compile(r"\[\d+\]")


def history_texts(history: Sequence[Exchange]) -> list[WeightedText]:
    texts = []
    for age, exchange in enumerate(reversed(history[-_EXCHANGES:])):
        for said in (without_filters(exchange.question), _MARKER.sub("", exchange.answer)):
            if said.strip():
                texts.append(WeightedText(said[:_LONGEST], _WEIGHT * _DECAY**age))
    return texts


def last_cited(history: Sequence[Exchange]) -> tuple[ChunkKey, ...]:
    """What the latest answer cited: "yes" or "why?" is likely to be about that."""
    return next((each.cited for each in reversed(history) if each.answer), ())
