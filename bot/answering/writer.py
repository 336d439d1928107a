"""From a question and its passages to a draft: written by the model, else quoted, else declined."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from bot.answering.citations import cited_numbers, escape_markers
from bot.answering.draft import Draft, Manner, Support
from bot.answering.prompt import NO_ANSWER, build_prompt
from bot.models.chat import ChatError, ChatModel
from bot.models.local import LocalModels
from bot.retrieval.passage import Passage
from bot.retrieval.query import Query
from bot.settings import Settings
from bot.timing import Stopwatch

logger = logging.getLogger(__name__)

_DECLINED = Draft("The documents that I can use here don't cover that.", Manner.DECLINED)


class Writer:
    def __init__(self, settings: Settings, models: LocalModels, chat: ChatModel | None) -> None:
        self._settings = settings
        self._models = models
        self._chat = chat

    async def warm_up(self) -> None:
        await self._models.reranker.score("ready", ["ready"])

    async def covers(self, query: Query, passages: Sequence[Passage]) -> bool:
        """Whether the passages answer the query, decided on this machine."""
        asked = " ".join([*(turn.question for turn in query.history[-1:]), query.text])
        scores = await self._models.reranker.score(asked, [each.text for each in passages[:2]])
        return max(scores, default=-99) > -5

    async def write(
        self,
        question: str,
        query: Query,
        passages: Sequence[Passage],
        stopwatch: Stopwatch,
        on_progress: Callable[[str], Awaitable[None]] | None = None,
        context: str = "",
    ) -> Draft:
        with stopwatch.stage("write"):
            if not await self.covers(query, passages):
                return _DECLINED
            best = passages[0].text
            quoted = Draft(
                f"{escape_markers(best)} [1]", Manner.QUOTED, (1,), supports=(Support(1, (best,)),)
            )
            if self._chat is None:
                return quoted
            prompt = build_prompt(
                question,
                query,
                passages,
                context=context,
                may_ask=False,
                context_tokens=self._settings.model_context_tokens,
            )
            try:
                text = await self._chat.complete(prompt.system, prompt.user)
            except ChatError as error:
                logger.warning("%s", error)
                notice = f"The language model {error.problem}, so this is quoted from the sources."
                return replace(quoted, notices=(notice,), model_failed=True)
        if NO_ANSWER in text:
            return _DECLINED
        cited = cited_numbers(text)
        if not cited or not all(1 <= n <= len(passages) for n in cited):
            return quoted
        supports = tuple(Support(n, (passages[n - 1].text,)) for n in cited)
        return Draft(text, Manner.WRITTEN, cited, supports=supports)
