"""Answers to repeated questions."""

import hashlib
import json

from pydantic import ValidationError

from bot.access import Audience
from bot.answering.answer import Answer, Question
from bot.retrieval.query import Query
from bot.settings import Settings
from bot.store.cache import Cache
from bot.store.codec import decode, encode
from bot.store.documents import Documents

_PREFIX = "answer:"


class AnswerCache:
    def __init__(self, settings: Settings, cache: Cache, documents: Documents) -> None:
        self._settings = settings
        self._cache = cache
        self._documents = documents

    async def key(self, question: Question, query: Query, audience: Audience) -> str | None:
        """None unless the query's text says all that is being asked."""
        standalone = query.rewritten or not query.history
        if not self._settings.answer_cache_seconds or question.context or not standalone:
            return None
        parts = [
            " ".join(query.text.casefold().split()),
            question.tags,
            # Channels with no documents of their own get the same answers.
            sorted(audience.scopes & await self._documents.scopes_in_use()),
            await self._documents.corpus_version(),
            self._settings.behind_answers(),
            self._settings.openai_base_url,
            self._settings.openai_api_key is None,
        ]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()

    async def get(self, key: str | None, audience: Audience) -> Answer | None:
        stored = await self._cache.get(_PREFIX + key) if key else {}
        if not stored:
            return None
        try:
            answer = decode(Answer, json.loads(stored["answer"]))
        except ValidationError:  # Another release wrote it.
            return None
        return answer if await self._documents.usable(answer.provenance, audience) else None

    async def put(self, answer: Answer) -> None:
        # What was written from a thread's history may repeat that thread, so it stays there.
        if answer.cache_key and not answer.question.history and not answer.draft.model_failed:
            fields = {"answer": json.dumps(encode(answer))}
            seconds = self._settings.answer_cache_seconds
            await self._cache.put(_PREFIX + answer.cache_key, fields, seconds)

    async def evict(self, answer: Answer) -> None:
        if answer.cache_key:
            await self._cache.delete(_PREFIX + answer.cache_key)

    async def clear(self) -> None:
        await self._cache.clear(_PREFIX)
