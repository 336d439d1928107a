"""The cross-encoder's reading of each candidate, weighed together with the legs' scores.

The cross-encoder sees only the question; the legs know the history and which words are rare.
Together they rank better than either does alone.
"""

from collections.abc import Sequence
from dataclasses import replace

from bot.documents.chunking import embedded_text
from bot.models.reranker import Reranker
from bot.retrieval.legs import Leg
from bot.retrieval.passage import Passage

# Being first on every leg, rather than on none, is worth this many logits.
_LEGS_IN_LOGITS = 10.0
# Room for a chunk and a long question.
_PAIR_TOKENS = 320


async def rerank(
    reranker: Reranker, question: str, passages: Sequence[Passage], legs: Sequence[Leg]
) -> list[Passage]:
    texts = [embedded_text(passage.document.title, passage.chunk) for passage in passages]
    logits = await reranker.score(question, texts, _PAIR_TOKENS)
    total = sum(leg.weight for leg in legs)
    shares = [(leg.weight / total, leg.shares()) for leg in legs]
    scored = []
    for passage, logit in zip(passages, logits, strict=True):
        support = sum(weight * share.get(passage.key, 0.0) for weight, share in shares)
        scored.append(replace(passage, score=logit + _LEGS_IN_LOGITS * support, relevance=logit))
    return sorted(scored, key=lambda passage: -passage.score)
