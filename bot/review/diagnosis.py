"""Why an answer went wrong, from how far the right passage got."""

import asyncio
from collections.abc import Sequence
from enum import StrEnum

from bot.access import Audience
from bot.answering.answer import Question
from bot.answering.citations import without_markers
from bot.answering.instructions import reads_as_instruction
from bot.answering.quoting.disagreement import find_disagreement
from bot.answering.text.lines import read_passages
from bot.answering.text.words import share, terms
from bot.engine import Engine
from bot.evaluation.case import Case, CasePassage, Expected
from bot.evaluation.example import as_askable_today
from bot.evaluation.quotes import covers
from bot.retrieval.passage import Passage, Ranking
from bot.review.evidence import cited_passages, right_passages

# Of an answer's words, the share that a passage must have for the answer to have come from it.
_TAKEN_FROM = 0.7


class Diagnosis(StrEnum):
    MISSING = "not in the documents"
    BAD_REWRITE = "bad rewrite"
    MISS = "retrieval miss"
    RANKED_LOW = "ranked too low"
    CUT = "cut by the budget"
    MISREAD = "retrieved but misread"
    WRONG_CITATION = "wrong citation"
    DISAGREEMENT = "sources disagree"
    STALE = "stale document"
    INSTRUCTIONS = "instructions in a document"


_ADVICE: dict[str, str] = {
    Diagnosis.MISSING: "No passage that those readers could use is known to have the answer. If "
    "one does, pick it.",
    Diagnosis.BAD_REWRITE: "The asker's own words find the right passage. The search that was "
    "made from the thread didn't.",
    Diagnosis.MISS: "The search didn't find the right passage at all. A glossary entry, or the "
    "asker's words in the document, would help.",
    Diagnosis.RANKED_LOW: "The search found the right passage, but put others ahead of it.",
    Diagnosis.CUT: "The right passage ranked high enough, but longer ones left no room for it.",
    Diagnosis.MISREAD: "The right passage was among those read, and the answer still missed it.",
    Diagnosis.WRONG_CITATION: "The answer says what the right passage says, but cites another.",
    Diagnosis.DISAGREEMENT: "Another document says otherwise. Mark it as out of date, or fix it.",
    Diagnosis.STALE: "The answer came from a document that is out of date.",
    Diagnosis.INSTRUCTIONS: "A passage has text that speaks to a language model. Check that it "
    "belongs in its document.",
}


def advice(diagnosis: str) -> str:
    return _ADVICE.get(diagnosis, "")


async def diagnose(engine: Engine, case: Case) -> Diagnosis | None:
    """None until a reviewer has said what the answer should have been."""
    expected = case.expected
    if case.status != "reviewed" or expected is None or expected == Expected():
        return None
    if any(reads_as_instruction(each.text) for each in case.cited):
        return Diagnosis.INSTRUCTIONS
    if any(each.document in expected.outdated for each in case.cited):
        return Diagnosis.STALE
    right = [p for p in await right_passages(engine, case) if p.document.scope in case.scopes]
    if not right:
        return Diagnosis.MISSING
    cited_versions = {each.document: each.version for each in case.cited}
    if any(cited_versions.get(p.document.id, p.key.version) < p.key.version for p in right):
        return Diagnosis.STALE
    if case.asked_at and all(each.document.updated_at > case.asked_at for each in right):
        return Diagnosis.MISSING
    if _holds(case.passages, right):
        return await _after_retrieval(engine, case, right)
    return await _in_retrieval(engine, case, right)


async def _after_retrieval(engine: Engine, case: Case, right: list[Passage]) -> Diagnosis:
    if any(reads_as_instruction(each.text) for each in case.passages):
        return Diagnosis.INSTRUCTIONS
    cited = await cited_passages(engine, case)
    said = terms(without_markers(case.answer))

    def fit(passages: Sequence[Passage]) -> float:
        return share(said, terms(" ".join(each.text for each in passages)))

    if cited and not _holds(case.cited, right) and fit(cited) < fit(right) >= _TAKEN_FROM:
        return Diagnosis.WRONG_CITATION
    if await asyncio.to_thread(_disagree, case.standalone, right[0], cited):
        return Diagnosis.DISAGREEMENT
    return Diagnosis.MISREAD


async def _in_retrieval(engine: Engine, case: Case, right: list[Passage]) -> Diagnosis:
    audience, keys = Audience(frozenset(case.scopes)), {each.key for each in right}
    rankings = await _rankings(engine, case, audience)
    most = case.settings.get("passages")
    most = most if isinstance(most, int) else engine.settings.passages
    if rankings and keys & set(rankings[-1].keys[:most]):
        return Diagnosis.CUT
    own_words = [case.question] if case.history else []
    if case.rewritten and case.history:
        own_words.append(f"{case.history[-1].question} {case.question}")
    for text in own_words:
        found = await engine.answerer.search(Question(text, tags=case.tags), audience, most)
        if keys & {each.key for each in found.retrieval.passages}:
            return Diagnosis.BAD_REWRITE
    was_found = any(keys & set(ranking.keys) for ranking in rankings)
    return Diagnosis.RANKED_LOW if was_found else Diagnosis.MISS


async def _rankings(engine: Engine, case: Case, audience: Audience) -> tuple[Ranking, ...]:
    """The trace's, or once that has expired, those of the same search today."""
    trace = await engine.records.traces.get(case.id)
    if trace and trace.answer.rankings:
        return trace.answer.rankings
    case = await as_askable_today(case, engine.records.documents)
    question = Question(case.query, tags=case.tags) if case.rewritten else case.as_question()
    return (await engine.answerer.search(question, audience)).retrieval.rankings


def _holds(passages: Sequence[CasePassage], right: Sequence[Passage]) -> bool:
    return any(
        each.document == wanted.document.id and covers([each.text], wanted.text, 0.8)
        for each in passages
        for wanted in right
    )


def _disagree(question: str, right: Passage, cited: Sequence[Passage]) -> bool:
    passages = [right, *cited]
    sources = read_passages(passages)
    return bool(find_disagreement(sources[0].body, sources, passages, question))
