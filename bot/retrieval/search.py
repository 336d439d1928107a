"""The search pipeline, from top to bottom."""

import asyncio
from dataclasses import replace

import numpy as np

from bot.access import Audience
from bot.documents.chunking import embedded_text
from bot.models.chat import ChatModel
from bot.models.local import LocalModels
from bot.retrieval.catalog import Catalog
from bot.retrieval.filters import split_filters
from bot.retrieval.fusion import fuse
from bot.retrieval.passage import Passage, Ranking, Retrieval
from bot.retrieval.query import Query, WeightedText
from bot.settings.retrieval import RetrievalSettings
from bot.store.index import Index, Reach
from bot.timing import Stopwatch

_LEG_DEPTH = 40
_RERANKED = 8


class Retriever:
    def __init__(
        self,
        settings: RetrievalSettings,
        models: LocalModels,
        catalog: Catalog,
        chat: ChatModel | None,
    ) -> None:
        self._settings = settings
        self._models = models
        self._catalog = catalog
        self._chat = chat

    async def search(
        self,
        index: Index,
        query: Query,
        audience: Audience,
        stopwatch: Stopwatch,
        k: int | None = None,
    ) -> Retrieval:
        k = k or self._settings.passages
        text, filters = split_filters(query.text)
        reach = Reach(audience, replace(filters, any_tag=tuple(t.casefold() for t in query.tags)))
        texts = [WeightedText(text)] + [
            WeightedText(f"{turn.question} {turn.answer}", 0.4 * 0.6**age)
            for age, turn in enumerate(reversed(query.history[-3:]))
        ]
        with stopwatch.stage("embed"):
            vectors = await self._models.embedder.embed_queries([each.text for each in texts])
            vector = np.array([each.weight for each in texts], np.float32) @ vectors
        depth = max(_LEG_DEPTH, k)
        with stopwatch.stage("search"):
            legs = await asyncio.gather(
                index.nearest(vector, reach, depth), index.matching(texts, reach, depth)
            )
        chunks = {hit.key: hit.chunk for leg in legs for hit in leg}
        scores = fuse([[hit.key for hit in leg] for leg in legs])
        documents = await self._catalog.readable({key.document_id for key in chunks}, audience)
        passages = [
            Passage(document, chunks[key], score)
            for key, score in scores.items()
            if (document := documents.get(key.document_id)) and document.version == key.version
        ]
        allowed = {passage.key for passage in passages}
        rankings = [
            Ranking(stage, tuple(hit.key for hit in leg if hit.key in allowed))
            for stage, leg in zip(("vector", "keyword"), legs, strict=True)
        ]
        rankings.append(Ranking("fused", tuple(passage.key for passage in passages)))
        if self._settings.rerank:
            with stopwatch.stage("rerank"):
                passages[:_RERANKED] = await self._rerank(text, passages[:_RERANKED])
            rankings.append(Ranking("reranked", tuple(passage.key for passage in passages)))
        return Retrieval(tuple(passages[:k]), tuple(rankings))

    async def _rerank(self, text: str, passages: list[Passage]) -> list[Passage]:
        texts = [embedded_text(each.document.title, each.chunk) for each in passages]
        logits = await self._models.reranker.score(text, texts)
        places = range(len(passages))
        scores = fuse([places, sorted(places, key=lambda place: -logits[place])])
        return [
            replace(passages[place], score=score, relevance=logits[place])
            for place, score in scores.items()
        ]
