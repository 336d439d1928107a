"""How likely it is that the passages answer the question.

`benchmarks.quoted_answers` fits its two logistic models: for a first question, and a follow-up.
"""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from bot.answering.quoting.clues import Clues, Wording, weigh
from bot.answering.quoting.selection import Candidate
from bot.answering.text.lines import Line, Source, in_context
from bot.answering.text.names import find_identifiers, missing_names, spells_out
from bot.answering.text.words import FUNCTION_WORDS, is_english, stem, terms, words
from bot.documents.chunking import embedded_text
from bot.models.local import LocalModels
from bot.retrieval.passage import Passage
from bot.retrieval.query import Query

_FIRST_QUESTION = {
    "constant": -0.9,
    "relevance": 0.2,
    "words": 2.18,
    "another_kind": -2.91,
    "likeness": 5.67,
}
_FOLLOW_UP = {
    "constant": 1.38,
    "relevance": 0.17,
    "words": 0.58,
    "another_kind": -1.24,
    "relevance_together": 0.22,
    "relevance_before": -0.07,
    "is_remark": 1.32,
    "is_yes_or_no": -1.27,
}
# The models hardly tell Paris from Berlin, or one error code from the next.
_ABOUT_SOMETHING_ELSE = 0.4
_YES_OR_NO = re.compile(r"(?:is|are|can|do|does)(?:n['’]?t)?\b", re.I)
_EARLIER_CHARACTERS = 200
_PAIR_TOKENS = 256
_LINES_COMPARED = 3
# In a longer question, an unknown word is seldom its subject.
_PLAIN_QUESTION_TERMS = 4


def confidence(signs: Clues) -> float:
    if not signs:
        return 0.0
    weights = _FOLLOW_UP if "relevance_together" in signs else _FIRST_QUESTION
    chance = 1 / (1 + math.exp(-weigh(signs, weights)))
    return chance * _ABOUT_SOMETHING_ELSE if signs["another_name"] else chance


async def gather_signs(
    models: LocalModels,
    query: Query,
    passages: Sequence[Passage],
    sources: Sequence[Source],
    candidates: Sequence[Candidate],
) -> Clues:
    if not candidates:
        return {}
    asked = Wording(query.text, [line for source in sources for line in source.lines])
    reranked = (each.relevance for each in passages if each.relevance is not None)
    signs = {
        "constant": 1.0,
        "relevance": max([*reranked, *(each.relevance for each in candidates)]),
        "words": max(asked.held_by(source.terms) for source in sources),
        "another_kind": _asks_for_another_kind(query.text, candidates[0].line, sources),
        "another_name": _asks_for_another_name(query.text, candidates[0].line, sources),
    }
    has_new_subject = not signs["words"] and len(terms(query.text)) > 1
    if query.history and not query.rewritten and not has_new_subject:
        return signs | await _in_the_thread(models, query, passages[0])
    lines = [in_context(each.line, passages) for each in candidates[:_LINES_COMPARED]]
    question, *answers = await models.embedder.embed_queries([query.text, *lines])
    return signs | {"likeness": max(float(question @ answer) for answer in answers)}


def _asks_for_another_name(question: str, best: Line, sources: Sequence[Source]) -> bool:
    if not (_is_plain(question) and is_english(question) and sources[0].is_english):
        return False
    text = "\n".join(source.text for source in sources)
    if not all(spells_out(text, each) for each in find_identifiers(question)):
        return True
    # An acronym may stand for the sources' own words.
    unknown = [name for name in missing_names(question, text) if name.istitle()]
    return bool(unknown and best.names - terms(question))


def _is_plain(question: str) -> bool:
    return len(terms(question)) <= _PLAIN_QUESTION_TERMS


def _asks_for_another_kind(question: str, best: Line, sources: Sequence[Source]) -> bool:
    """Such as the probation period, of a text on the notice period."""
    if not _is_plain(question):
        return False
    known = frozenset[str]().union(*(source.terms for source in sources))
    qualified = {head for _, head in _compounds(best.reading)}
    return any(kind not in known and head in qualified for kind, head in _compounds(question))


def _compounds(text: str) -> list[tuple[str, str]]:
    pairs = (pair for pair in pairwise(words(text)) if FUNCTION_WORDS.isdisjoint(pair))
    return [(stem(kind), stem(head)) for kind, head in pairs]


async def _in_the_thread(models: LocalModels, query: Query, best: Passage) -> Clues:
    """A passage that fits the earlier question may fit both together for that reason alone."""
    earlier = query.history[-1].question[:_EARLIER_CHARACTERS]
    text = [embedded_text(best.document.title, best.chunk)]
    (together,) = await models.reranker.score(f"{earlier} {query.text}", text, _PAIR_TOKENS)
    (before,) = await models.reranker.score(earlier, text, _PAIR_TOKENS)
    return {
        "relevance_together": together,
        "relevance_before": before,
        # The reranker underrates what isn't put as a question, and overrates a yes-or-no one.
        "is_remark": "?" not in query.text,
        "is_yes_or_no": bool(_YES_OR_NO.match(query.text)),
    }
