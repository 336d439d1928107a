"""The search pipeline, from top to bottom. Each technique is a call that it makes or doesn't."""

import asyncio
from collections.abc import Awaitable, Mapping, Sequence
from dataclasses import dataclass, replace

from bot.access import Audience
from bot.models.chat import ChatModel
from bot.models.local import LocalModels
from bot.retrieval.budget import TokenBudget, best_within
from bot.retrieval.candidates import Candidates, confirm, confirm_and_fuse, ranking, still_current
from bot.retrieval.catalog import Catalog
from bot.retrieval.cited import last_cited, with_cited
from bot.retrieval.decomposition import follow_hops
from bot.retrieval.diversity import diversify
from bot.retrieval.duplicates import without_duplicates
from bot.retrieval.expansion import MOST_CHUNKS, expand
from bot.retrieval.filters import split_filters
from bot.retrieval.fusion import shortlist
from bot.retrieval.glossary import apply_glossary
from bot.retrieval.history import accepted_offer, history_texts
from bot.retrieval.identifiers import favour_exact_matches
from bot.retrieval.leg_scores import by_leg_scores
from bot.retrieval.legs import Leg, Searcher, blended_vector
from bot.retrieval.official import best_official, official_first
from bot.retrieval.passage import Passage, Retrieval
from bot.retrieval.proximity import favour_close_words
from bot.retrieval.query import ChunkKey, Exchange, Query, WeightedText, shortened
from bot.retrieval.query_expansion import Imagined, imagined_passage, rephrasings
from bot.retrieval.reranking import contenders, rerank
from bot.retrieval.small_talk import strip_chit_chat
from bot.settings.retrieval import RetrievalSettings
from bot.store.index import Index, Reach
from bot.timing import Stopwatch

_LEG_DEPTH = 40
_LONGEST_QUESTION = 1000
_MOST_ATTEMPTS = 4


@dataclass(frozen=True, slots=True)
class Retriever:
    settings: RetrievalSettings
    models: LocalModels
    catalog: Catalog
    chat: ChatModel | None

    async def search(
        self,
        index: Index,
        query: Query,
        audience: Audience,
        stopwatch: Stopwatch,
        k: int | None = None,
    ) -> Retrieval:
        """Up to `k` passages that the whole audience may read, best first."""
        question, filters = split_filters(query.text)
        filters = replace(filters, any_tag=tuple(tag.casefold() for tag in query.tags))
        k = k or self.settings.passages
        depth = max(_LEG_DEPTH, 2 * k, self.settings.rerank_candidates)
        searcher = Searcher(index, Reach(audience, filters), depth)
        search = _Search(
            self.settings, self.models, self.catalog, self.chat, searcher, stopwatch, k
        )
        return await search.run(question, query.history)


@dataclass(frozen=True, slots=True)
class _Search:
    """One search, for one audience."""

    settings: RetrievalSettings
    models: LocalModels
    catalog: Catalog
    chat: ChatModel | None
    searcher: Searcher
    stopwatch: Stopwatch
    k: int

    async def run(self, question: str, history: Sequence[Exchange]) -> Retrieval:
        settings = self.settings
        if settings.blend_history:
            question = accepted_offer(question, history) or question
        question = shortened(question, _LONGEST_QUESTION)
        if settings.strip_chit_chat:
            question = strip_chit_chat(question)
        if settings.glossary:
            question = apply_glossary(question, settings.glossary)
        imagined = await self._imagine(question)
        # A document can be replaced or removed while the reranker reads it.
        for _ in range(_MOST_ATTEMPTS):
            found = await self._retrieve(question, history, imagined)
            with self.stopwatch.stage("access"):
                audience = self.searcher.reach.audience
                passages = await still_current(found.passages, self.catalog, audience)
            if passages == found.passages:
                break
        return replace(found, passages=passages)

    async def _retrieve(
        self, question: str, history: Sequence[Exchange], imagined: Imagined
    ) -> Retrieval:
        settings = self.settings
        earlier = history_texts(history) if settings.blend_history else []
        candidates = await self._find(question, earlier, imagined)
        cited = await self._fetch(last_cited(history)) if settings.reuse_cited else {}
        ranked = await self._rank(question, candidates, cited)
        rankings = candidates.rankings()
        if settings.rerank:
            rankings.append(ranking("reranked", ranked))
        if self.chat and settings.decompose:
            with self.stopwatch.stage("hops"):
                ranked = await follow_hops(self.chat, question, ranked, self._hop)
        return Retrieval(tuple(await self._assemble(ranked)), tuple(rankings))

    async def _imagine(self, question: str) -> Imagined:
        """The language model's rephrasings of the question, and its made-up answer."""
        others: list[str] = []
        answer = ""
        if self.chat and self.settings.multi_query:
            with self.stopwatch.stage("multi_query"):
                others = await rephrasings(self.chat, question)
        if self.chat and self.settings.hyde:
            with self.stopwatch.stage("hyde"):
                answer = await imagined_passage(self.chat, question)
        return Imagined(tuple(others), answer)

    async def _find(
        self, question: str, earlier: Sequence[WeightedText], imagined: Imagined
    ) -> Candidates:
        searcher = self.searcher
        for _ in range(_MOST_ATTEMPTS):
            with self.stopwatch.stage("legs"):
                legs = await asyncio.gather(*self._legs(searcher, question, earlier, imagined))
            with self.stopwatch.stage("access"):
                found = await confirm_and_fuse(legs, self.catalog, searcher.reach)
            if not found.is_incomplete:
                break
            reach = replace(searcher.reach, passed_over=searcher.reach.passed_over | found.refused)
            searcher = replace(searcher, reach=reach)
        return found

    def _legs(
        self,
        searcher: Searcher,
        question: str,
        earlier: Sequence[WeightedText],
        imagined: Imagined,
    ) -> list[Awaitable[Leg]]:
        vector_weight, keyword_weight = self.settings.vector_weight, self.settings.keyword_weight

        async def by_meaning(name: str, weight: float, text: str) -> Leg:
            vector = await blended_vector(self.models.embedder, text, earlier)
            return await searcher.by_meaning(name, weight, vector)

        # Together, the rephrasings count as much as the question.
        others = imagined.rephrasings
        texts = [("", 1.0, question)]
        texts += [(f" {n}", 1 / len(others), text) for n, text in enumerate(others, start=2)]
        legs: list[Awaitable[Leg]] = []
        for suffix, share, text in texts:
            if vector_weight:
                legs.append(by_meaning(f"vector{suffix}", share * vector_weight, text))
            if keyword_weight:
                weight = share * keyword_weight
                legs.append(searcher.by_words(f"keyword{suffix}", weight, text, earlier))
        if imagined.passage:
            legs.append(by_meaning("hyde", vector_weight or keyword_weight, imagined.passage))
        return legs

    async def _rank(
        self, question: str, found: Candidates, cited: Mapping[ChunkKey, Passage]
    ) -> list[Passage]:
        settings = self.settings
        ranked = shortlist(found.passages, self.searcher.depth)
        if settings.leg_scores:
            ranked = by_leg_scores(ranked, found.legs)
        with self.stopwatch.stage("sift"):
            ranked = await asyncio.to_thread(self._sift, question, with_cited(ranked, cited))
        if settings.rerank:
            close = contenders(ranked, settings.rerank_candidates, settings.rerank_margin)
            also = [*cited, *(best_official(ranked, close) if settings.prefer_official else ())]
            with self.stopwatch.stage("rerank"):
                ranked = await rerank(self.models.reranker, question, ranked, close, also)
        if settings.diversity:
            ranked = diversify(ranked, settings.diversity)
        return official_first(ranked) if settings.prefer_official else ranked

    def _sift(self, question: str, ranked: list[Passage]) -> list[Passage]:
        if self.settings.proximity:
            ranked = favour_close_words(question, ranked)
        if self.settings.exact_identifiers:
            ranked = favour_exact_matches(question, ranked)
        return without_duplicates(ranked) if self.settings.remove_duplicates else ranked

    async def _hop(self, question: str) -> list[Passage]:
        return await self._rank(question, await self._find(question, (), Imagined()), {})

    async def _assemble(self, ranked: Sequence[Passage]) -> list[Passage]:
        budget = TokenBudget(self.k * self.settings.tokens_per_passage)
        if self.settings.expansion == "none":
            return best_within(ranked, self.k, budget)
        with self.stopwatch.stage("expand"):
            most_chunks = MOST_CHUNKS[self.settings.expansion]
            return await expand(ranked, self.k, budget, most_chunks, self._fetch)

    async def _fetch(self, keys: Sequence[ChunkKey]) -> dict[ChunkKey, Passage]:
        reach = self.searcher.reach
        return await confirm(await self.searcher.index.fetch(keys, reach), self.catalog, reach)
