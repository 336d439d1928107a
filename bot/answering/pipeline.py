"""From a question to an answer: standalone query, then a verified answer or search and write."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from itertools import takewhile

from bot.access import Audience
from bot.answering.answer import Answer, Question
from bot.answering.answer_cache import AnswerCache
from bot.answering.draft import Draft, Manner
from bot.answering.rewriting import standalone_query
from bot.answering.writer import Writer
from bot.errors import BotError
from bot.ids import new_id
from bot.library.live_index import LiveIndex
from bot.metrics import count_answer
from bot.models.chat import ChatModel, count_tokens, current_usage
from bot.retrieval.filters import split_filters, without_filters
from bot.retrieval.passage import Passage, Retrieval
from bot.retrieval.query import Exchange, Query
from bot.retrieval.search import Retriever
from bot.retrieval.small_talk import is_small_talk
from bot.review.verified import Standing, VerifiedAnswers
from bot.settings import Settings
from bot.timing import Stopwatch

OnProgress = Callable[[str, tuple[Passage, ...]], Awaitable[None]]
"""Called with the checked text so far, and the passages that its markers number."""

MOST_QUESTION_CHARACTERS = 12_000
_GREETING = Draft("Happy to help. Ask me anything about the team's documents.", Manner.GREETED)


@dataclass(frozen=True, slots=True)
class Search:
    query: Query
    retrieval: Retrieval
    timings_ms: dict[str, float]


class Answerer:
    def __init__(
        self,
        settings: Settings,
        live: LiveIndex,
        retriever: Retriever,
        writer: Writer,
        chat: ChatModel | None,
        cache: AnswerCache,
        verified: VerifiedAnswers,
    ) -> None:
        self._settings = settings
        self._live = live
        self._retriever = retriever
        self._writer = writer
        self._chat = chat
        self._cache = cache
        self._verified = verified

    async def search(self, question: Question, audience: Audience, k: int | None = None) -> Search:
        stopwatch = Stopwatch()
        with count_tokens():
            query = await self._query(question, stopwatch)
            retrieval = await self._retrieve(query, audience, stopwatch, k)
        return Search(query, retrieval, stopwatch.timings_ms())

    async def answer(
        self,
        question: Question,
        audience: Audience,
        on_progress: OnProgress | None = None,
        *,
        fresh: bool = False,
        verified: bool = True,
    ) -> Answer:
        """`question.history` must already be limited to what the audience may see.

        A `fresh` answer is for evaluation: it bypasses the cache and counts in no metric.
        Without `verified`, reviewers' answers are passed over.
        """
        answer = await self._answer(question, audience, on_progress, fresh, verified)
        if not fresh:
            count_answer(answer)
        return answer

    async def _answer(
        self,
        question: Question,
        audience: Audience,
        on_progress: OnProgress | None,
        fresh: bool,
        verified: bool,
    ) -> Answer:
        stopwatch = Stopwatch()
        with count_tokens():
            if is_small_talk(question.text) and not question.context:
                query = Query(question.text)
                return self._finish(question, query, audience, Retrieval(()), _GREETING, stopwatch)
            query = await self._query(question, stopwatch)
            found = verified and await self._find_verified(question, query, audience, stopwatch)
            if found:
                return self._from_verified(question, query, audience, found, stopwatch)
            key = None if fresh else await self._cache.key(question, query, audience)
            if cached := await self._cache.get(key, audience):
                retrieval, draft = Retrieval(cached.passages, cached.rankings), cached.draft
            else:
                retrieval = await self._retrieve(query, audience, stopwatch)
                draft = await self._write(question, query, retrieval, stopwatch, on_progress)
            answer = self._finish(question, query, audience, retrieval, draft, stopwatch, key)
        if not cached:
            await self._cache.put(answer)
        return answer

    async def answer_beyond(
        self, question: Question, asker: Audience, shared: Answer
    ) -> Answer | None:
        """A second answer for the asker alone, if what only they may read answers it better."""
        if shared.draft.manner is Manner.GREETED:
            return None
        stopwatch = Stopwatch()

        def is_theirs(passage: Passage) -> bool:
            return passage.document.scope not in shared.audience.scopes

        with count_tokens():
            same_thread = question.history == shared.question.history
            query = shared.query if same_thread else await self._query(question, stopwatch)
            if found := await self._find_verified(question, query, asker, stopwatch):
                if shared.audience.may_read(found.provenance):
                    return None
                answer = self._from_verified(question, query, asker, found, stopwatch)
                count_answer(answer)
                return answer
            retrieval = await self._retrieve(query, asker, stopwatch)
            # Passages that didn't answer the channel's question have no rank to defend.
            select = filter if shared.abstained else takewhile
            theirs = list(select(is_theirs, retrieval.passages))
            if not theirs or not await self._writer.covers(query, theirs):
                return None
            draft = await self._write(question, query, retrieval, stopwatch)
            answer = self._finish(question, query, asker, retrieval, draft, stopwatch)
        if not any(map(is_theirs, answer.cited)):
            return None
        count_answer(answer)
        return answer

    def correct(self, flagged: Answer, found: Standing, audience: Audience) -> Answer:
        """A verified answer, in place of the one that it was written for."""
        return self._from_verified(flagged.question, flagged.query, audience, found, Stopwatch())

    async def _find_verified(
        self, question: Question, query: Query, audience: Audience, stopwatch: Stopwatch
    ) -> Standing | None:
        with stopwatch.stage("verified"):
            return await self._verified.find(question, query, audience)

    def _from_verified(
        self,
        question: Question,
        query: Query,
        audience: Audience,
        found: Standing,
        stopwatch: Stopwatch,
    ) -> Answer:
        # Its sources bind its readers, even those that it doesn't cite.
        question = replace(question, provenance=question.provenance | found.provenance)
        retrieval = Retrieval(found.passages)
        return self._finish(question, query, audience, retrieval, found.draft, stopwatch)

    async def _query(self, question: Question, stopwatch: Stopwatch) -> Query:
        if len(question.text) > MOST_QUESTION_CHARACTERS:
            raise BotError(
                f"That question is over {MOST_QUESTION_CHARACTERS:,} characters. Ask a shorter one."
            )
        words, filters = split_filters(question.text)
        if not words.strip():
            raise BotError("There is no question in that. Say what you are looking for.")
        # A forwarded message steers the search as an earlier turn would.
        forwarded = (Exchange(question.context),) if question.context else ()
        with stopwatch.stage("rewrite"):
            chat = self._chat if question.history else None
            query = await standalone_query(words, question.history + forwarded, chat)
        # Only the asker sets filters: a model must neither drop them nor add its own.
        text = without_filters(query.text).strip() if query.rewritten else words
        return replace(query, text=f"{text} {filters}".strip(), tags=question.tags)

    async def _retrieve(
        self, query: Query, audience: Audience, stopwatch: Stopwatch, k: int | None = None
    ) -> Retrieval:
        return await self._live.reading(
            lambda index: self._retriever.search(index, query, audience, stopwatch, k)
        )

    async def _write(
        self,
        question: Question,
        query: Query,
        retrieval: Retrieval,
        stopwatch: Stopwatch,
        on_progress: OnProgress | None = None,
    ) -> Draft:
        async def report(text: str) -> None:
            if on_progress:
                await on_progress(text, retrieval.passages)

        return await self._writer.write(
            question.text,
            query,
            retrieval.passages,
            stopwatch,
            report if on_progress else None,
            question.context,
        )

    def _finish(
        self,
        question: Question,
        query: Query,
        audience: Audience,
        retrieval: Retrieval,
        draft: Draft,
        stopwatch: Stopwatch,
        cache_key: str | None = None,
    ) -> Answer:
        usage = current_usage()
        return Answer(
            id=new_id(),
            question=question,
            query=query,
            audience=audience,
            passages=retrieval.passages,
            draft=draft,
            rankings=retrieval.rankings,
            settings=self._settings.behind_answers(),
            timings_ms=stopwatch.timings_ms(),
            tokens=usage.prompt_tokens + usage.completion_tokens,
            cache_key=cache_key,
        )
