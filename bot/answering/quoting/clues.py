"""What suggests that a line answers a question, before any model has read it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from bot.answering.text.lines import Line, Source
from bot.answering.text.statements import Kind
from bot.answering.text.words import stem, terms, terms_in_order, words
from bot.documents.sentences import split_sentences
from bot.retrieval.query import Exchange, Query

Clues = dict[str, float]

_NO_SUBJECT = terms("right true correct sure ok okay yeah tell explain go details really")
_EARLIER_CHARACTERS = 300
_ELLIPTICAL_TERMS = 2


class Wording:
    """A text's terms, each weighed by how few of the lines have it."""

    def __init__(self, text: str, lines: Sequence[Line]) -> None:
        wanted = terms(text)
        seen = Counter(term for line in lines for term in line.terms & wanted)
        self._weights = {term: math.log(1 + (len(lines) + 5) / (1 + seen[term])) for term in wanted}
        self._total = sum(self._weights.values()) or 1

    def held_by(self, present: frozenset[str]) -> float:
        return sum(self._weights[term] for term in present & self._weights.keys()) / self._total


def with_subject(query: Query) -> Query:
    """A bare "is this right?" or "yes" is about what came before, or what was just offered."""
    if not query.history or terms(query.text) - _NO_SUBJECT:
        return query
    last = query.history[-1]
    offer = [each for each in split_sentences(last.answer)[-1:] if each.endswith("?")]
    text = " ".join([last.question[:_EARLIER_CHARACTERS], *offer])
    return with_subject(Query(text, query.history[:-1]))


def with_earlier_name(query: Query, sources: Sequence[Source]) -> Query:
    """After a question about Berlin, "and meals?" is about Berlin too."""
    asked = terms(query.text)
    lines = [line for source in sources for line in source.body if asked & line.terms]
    names = frozenset[str]().union(*(line.names for line in lines))
    if query.rewritten or len(asked) > _ELLIPTICAL_TERMS or asked & names:
        return query
    for exchange in reversed(query.history[-2:]):
        if named := [word for word in words(exchange.question) if stem(word) in names]:
            return replace(query, text=" ".join([query.text, *named]))
    return query


def weigh(clues: Clues, weights: Clues) -> float:
    return sum(weight * clues[name] for name, weight in weights.items())


def gather_clues(query: Query, sources: Sequence[Source]) -> dict[Line, Clues]:
    everything = [line for source in sources for line in source.lines]
    last = query.history[-1] if query.history and not query.rewritten else Exchange("")
    asked, earlier = Wording(query.text, everything), Wording(last.question, everything)
    answered = Wording(last.answer, everything)
    own = terms(query.text)
    phrases = set(pairwise(terms_in_order(query.text)))
    clues = {}
    for source in sources:
        labels = frozenset[str]().union(*(each.terms for each in source.labels))
        for line in source.body:
            before = source.lines[line.place - 1]
            after = source.lines[line.place + 1 : line.place + 2]
            beside = before.terms.union(*(each.terms for each in after))
            clues[line] = {
                "words": asked.held_by(line.terms),
                "words_with_heading": asked.held_by(line.terms | labels),
                "words_before": asked.held_by(before.terms),
                "words_around": asked.held_by(line.terms | beside),
                "phrases": len(phrases & set(pairwise(line.sequence))) / (len(phrases) or 1),
                "earlier_words": earlier.held_by(line.terms),
                "answer_words": answered.held_by(line.terms),
                "rank": math.log(source.n),
                "news": math.log(1 + min(len(line.terms - own), 15)),
                "opens": before.kind in (Kind.LABEL, Kind.HEADING),
                "asks": line.reading.endswith(("?", "？")),
            }
    return clues
