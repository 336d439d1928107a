"""What suggests that a line answers a question, before any model has read it."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from bot.answering.text.lines import Line, Source
from bot.answering.text.statements import Kind
from bot.answering.text.words import share, terms, terms_in_order
from bot.retrieval.passage import Passage
from bot.retrieval.query import Exchange, Query

Clues = dict[str, float]

_WANTS_A_FIGURE = re.compile(
    r"\b(?:how (?:many|much|long|often|old|soon|far)|when\b(?! (?:i|you|we|my)\b)|"
    r"what (?:time|year|date|day|age|percent\w*|proportion)|cost|price|fee|rate|number)\b",
    re.I,
)


class Wording:
    """A text's terms, each weighed by how few of the lines have it."""

    def __init__(self, text: str, lines: Sequence[Line]) -> None:
        wanted = terms(text)
        seen = Counter(term for line in lines for term in line.terms & wanted)
        self._weights = {term: math.log(1 + (len(lines) + 5) / (1 + seen[term])) for term in wanted}
        self._total = sum(self._weights.values()) or 1

    def held_by(self, present: frozenset[str]) -> float:
        return (
            sum(self._weights[term] for term in present & self._weights.keys()) / self._total
        )


def gather_clues(
    query: Query, passages: Sequence[Passage], sources: Sequence[Source]
) -> dict[Line, Clues]:
    everything = [line for source in sources for line in source.lines]
    last = query.history[-1] if query.history and not query.rewritten else Exchange("")
    asked, earlier = Wording(query.text, everything), Wording(last.question, everything)
    answered = Wording(last.answer, everything)
    words, said = terms(query.text), terms(last.answer)
    phrases = set(pairwise(terms_in_order(query.text)))
    wants_a_figure = bool(_WANTS_A_FIGURE.search(query.text))
    best = max((each.relevance for each in passages if each.relevance is not None), default=0)
    clues = {}
    for source, passage in zip(sources, passages, strict=True):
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
                "already_said": share(line.terms, said) ** 2 if line.terms else 0,
                "answer_words": answered.held_by(line.terms),
                "follows_what_was_said": answered.held_by(before.terms),
                "rank": math.log(source.n),
                "passage": (best if passage.relevance is None else passage.relevance) - best,
                "news": math.log(1 + min(len(line.terms - words), 15)),
                "opens": before.kind in (Kind.LABEL, Kind.HEADING),
                "asks": line.reading.endswith(("?", "？")),
                "figure": wants_a_figure and bool(re.search(r"\d", line.reading)),
            }
    return clues
