"""From a question and its passages to a draft: written by the model, else quoted, else declined."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from bot.answering.checking.checker import Checker, supports
from bot.answering.checking.reply import CheckedReply, ReplyChecker
from bot.answering.citations import cited_numbers
from bot.answering.confidence import confidence, gather_signs
from bot.answering.draft import Draft, Manner, Verdict
from bot.answering.prompt import Prompt, build_prompt, may_ask_back
from bot.answering.quoting.clues import with_subject
from bot.answering.quoting.disagreement import find_disagreement, side_by_side
from bot.answering.quoting.quotations import quotation
from bot.answering.quoting.selection import choose_lines, rank_lines
from bot.answering.text.lines import Line, Source, read_passages
from bot.answering.text.words import is_english
from bot.models.chat import ChatError, ChatModel
from bot.models.local import LocalModels
from bot.retrieval.filters import split_filters
from bot.retrieval.passage import Passage
from bot.retrieval.query import Query
from bot.settings import Settings
from bot.timing import Stopwatch

logger = logging.getLogger(__name__)

OnText = Callable[[str], Awaitable[None]]

_DECLINED = Draft("The documents that I can use here don't cover that.", Manner.DECLINED)
_UNSUPPORTED = "The sources didn't bear out the language model's answer, so this is quoted."
_OTHER_LANGUAGE = "I find more when I am asked in the language of the documents."
# A language model judges near misses better than the local models do, so it gets to see them.
_SHARE_OF_THRESHOLD_FOR_A_MODEL = 0.15
_READ_EVERY_SECONDS = 0.2


@dataclass(frozen=True, slots=True)
class _Material:
    """The passages, as the local models read them for one query."""

    query: Query
    passages: Sequence[Passage]
    sources: Sequence[Source]
    best_lines: Sequence[Line]
    confidence: float

    @property
    def is_english(self) -> bool:
        return is_english(self.query.text) and all(each.is_english for each in self.sources[:1])

    @property
    def crosses_languages(self) -> bool:
        asked_in_english = is_english(self.query.text)
        return {each.is_english for each in self.sources} == {not asked_in_english}

    def disagreement(self, lines: Sequence[Line]) -> tuple[Line, ...]:
        asked = " ".join([*(turn.question for turn in self.query.history[-1:]), self.query.text])
        return find_disagreement(lines, self.sources, self.passages, asked)


class Writer:
    def __init__(self, settings: Settings, models: LocalModels, chat: ChatModel | None) -> None:
        self._settings = settings
        self._models = models
        self._chat = chat
        self.checker = Checker(settings, models)

    async def warm_up(self) -> None:
        await self._models.reranker.score("ready", ["ready"])
        if self._chat:
            await self.checker.warm_up()

    async def covers(self, query: Query, passages: Sequence[Passage]) -> bool:
        """Whether the passages answer the query, decided on this machine."""
        return self._is_covered(await self._read(_unfiltered(query), passages))

    async def write(
        self,
        question: str,
        query: Query,
        passages: Sequence[Passage],
        stopwatch: Stopwatch,
        on_progress: OnText | None = None,
        context: str = "",
    ) -> Draft:
        pool = self._models.pool
        question, query = split_filters(question)[0], _unfiltered(query)
        with stopwatch.stage("quote"):
            material = await self._read(query, passages)
            draft = await pool.run(self._quote, material)
        if self._chat and self._is_worth_a_call(material):
            prompt = build_prompt(question, query, passages, context, self._settings)
            replies = ReplyChecker(self.checker, material.sources[: prompt.passages], question)
            try:
                with stopwatch.stage("write"):
                    reply = await _stream(self._chat, prompt, replies, on_progress)
            except ChatError as error:
                logger.warning("%s", error)
                draft = _after_failure(draft, error)
            else:
                with stopwatch.stage("check"):
                    checked = await replies.read(reply)
                    draft = await pool.run(_from_reply, checked, query, material, draft)
        is_poor_match = material.crosses_languages and not self._is_covered(material)
        if is_poor_match and not self._settings.multilingual:
            draft = replace(draft, notices=(*draft.notices, _OTHER_LANGUAGE))
        return replace(draft, confidence=material.confidence)

    async def _read(self, query: Query, passages: Sequence[Passage]) -> _Material:
        query = with_subject(query)
        sources = await self._models.pool.run(read_passages, passages)
        candidates = await rank_lines(self._models, query, passages, sources)
        signs = await gather_signs(self._models, query, passages, sources, candidates)
        lines = choose_lines(query, candidates, sources)
        return _Material(query, passages, sources, lines, confidence(signs))

    def _is_covered(self, material: _Material) -> bool:
        return bool(material.best_lines) and material.confidence >= self._settings.decline_below

    def _is_worth_a_call(self, material: _Material) -> bool:
        if not material.best_lines:
            return False
        if not material.is_english:
            return True
        least = self._settings.decline_below * _SHARE_OF_THRESHOLD_FOR_A_MODEL
        return material.confidence >= least

    def _quote(self, material: _Material) -> Draft:
        if not self._is_covered(material):
            return _DECLINED
        if differing := material.disagreement(material.best_lines[:1]):
            return _citing(side_by_side(differing, material.passages), Manner.QUOTED, differing)
        return _citing(quotation(material.best_lines), Manner.QUOTED, material.best_lines)


def _unfiltered(query: Query) -> Query:
    """Filters have done their work, and would only count as words that the passages lack."""
    return replace(query, text=split_filters(query.text)[0])


def _from_reply(reply: CheckedReply, query: Query, material: _Material, quoted: Draft) -> Draft:
    verdicts = {check.verdict for check in reply.checks if check.supports}
    is_confirmed = bool(verdicts & {Verdict.SUPPORTED, Verdict.REPAIRED})
    is_on_topic = bool(quoted.citations) or not material.is_english
    is_plausible = Verdict.UNCONFIRMED in verdicts and is_on_topic and not reply.admits_ignorance
    if reply.question_back and may_ask_back(query):
        draft = Draft(reply.question_back, Manner.ASKED)
    elif is_confirmed or is_plausible:
        text, lines = reply.text, reply.lines
        if differing := material.disagreement(lines):
            text += f"\n\n{side_by_side(differing, material.passages)}"
        draft = _citing(text, Manner.WRITTEN, (*lines, *differing))
    elif reply.admits_ignorance or quoted.manner is Manner.DECLINED:
        draft = _DECLINED
    else:
        draft = replace(quoted, notices=(_UNSUPPORTED,))
    return replace(draft, checks=reply.checks)


async def _stream(
    chat: ChatModel, prompt: Prompt, replies: ReplyChecker, on_progress: OnText | None
) -> str:
    """The whole reply. Meanwhile its finished sentences are checked, and only then reported."""
    beginning, grown = "", asyncio.Event()

    def on_text(text: str) -> None:
        nonlocal beginning
        beginning = text
        grown.set()

    writing = asyncio.create_task(chat.complete(prompt.system, prompt.user, on_text=on_text))
    writing.add_done_callback(lambda _: grown.set())
    try:
        shown = ""
        while on_progress and await grown.wait() and not writing.done():
            grown.clear()
            checked = await replies.read_beginning(beginning)
            if checked.has_own_words and checked.text != shown:
                await on_progress(shown := checked.text)
            await asyncio.wait([writing], timeout=_READ_EVERY_SECONDS)
        return await writing
    finally:
        writing.cancel()


def _after_failure(quoted: Draft, error: ChatError) -> Draft:
    outcome = "this is quoted from the sources" if quoted.citations else "I looked without it"
    notice = f"The language model {error.problem}, so {outcome}."
    return replace(quoted, notices=(notice,), model_failed=True)


def _citing(text: str, manner: Manner, lines: Sequence[Line]) -> Draft:
    citations = cited_numbers(text)
    return Draft(text, manner, citations, supports=supports(citations, lines))
