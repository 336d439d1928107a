"""Which document counts: an official one wins over notes and threads when both are relevant."""

from collections.abc import Sequence

from bot.retrieval.passage import Passage
from bot.retrieval.query import ChunkKey

_INFORMAL_TYPES = frozenset({"note", "thread"})
# A thread often repeats the question word for word, which is worth a few logits by itself.
_MARGIN_LOGITS = 3.0
_NEAR_PLACES = 2
_ALWAYS_READ = 2


def best_official(passages: Sequence[Passage], close: Sequence[Passage]) -> list[ChunkKey]:
    """The official passages to rerank, however far behind the close notes and threads they are."""
    if not any(map(_is_informal, close)):
        return []
    return [passage.key for passage in passages if passage.document.official][:_ALWAYS_READ]


def official_first(passages: Sequence[Passage]) -> list[Passage]:
    """Each official passage moves ahead of the first informal one that it is a match for."""
    ordered: list[Passage] = []
    for passage in passages:
        outranked = (
            place
            for place, ahead in enumerate(ordered if passage.document.official else ())
            if _is_informal(ahead) and _is_a_match(passage, ahead, len(ordered) - place)
        )
        ordered.insert(next(outranked, len(ordered)), passage)
    return ordered


def _is_informal(passage: Passage) -> bool:
    return passage.document.type in _INFORMAL_TYPES and not passage.document.official


def _is_a_match(official: Passage, informal: Passage, places_behind: int) -> bool:
    if informal.relevance is None:
        return places_behind <= _NEAR_PLACES
    # Above zero, the reranker takes a passage for relevant whatever else there is.
    least = min(0.0, informal.relevance - _MARGIN_LOGITS)
    return official.relevance is not None and official.relevance >= least
