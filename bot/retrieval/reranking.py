"""The cross-encoder's reading of the close candidates, weighed together with their scores so far.

The cross-encoder sees only the question; the legs know the history and which words are rare.
Together they rank better than either does alone.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.documents.chunking import embedded_text
from bot.models.reranker import Reranker
from bot.retrieval.passage import Passage, best_first
from bot.retrieval.query import ChunkKey

# Being first on every leg, rather than on none, is worth this many logits.
_LEGS_IN_LOGITS = 25.0
# Room for a chunk and a long question.
_PAIR_TOKENS = 320


def contenders(ranked: Sequence[Passage], most: int, margin: float) -> list[Passage]:
    """Those near enough to the best to overtake it: when the legs agree, that is the best alone."""
    return [each for each in ranked[:most] if each.score >= ranked[0].score - margin]


async def rerank(
    reranker: Reranker,
    question: str,
    ranked: Sequence[Passage],
    close: Sequence[Passage],
    also: Collection[ChunkKey],
) -> list[Passage]:
    """All of `ranked` in a new order, after reading `close` and `also`."""
    wanted = {*also, *(each.key for each in close)}
    read = [each for each in ranked if each.key in wanted]
    texts = [embedded_text(each.document.title, each.chunk) for each in read]
    scores = await reranker.score(question, texts, _PAIR_TOKENS)
    logits = {each.key: logit for each, logit in zip(read, scores, strict=True)}
    # What wasn't read stays behind what was close, but not behind a poor one of `also`.
    presumed = min((logits[each.key] for each in close), default=0.0)
    return best_first(
        replace(
            each,
            score=logits.get(each.key, presumed) + _LEGS_IN_LOGITS * each.score,
            relevance=logits.get(each.key),
        )
        for each in ranked
    )
