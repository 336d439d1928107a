"""Which lines of the passages answer a question, and what must be quoted with them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from bot.answering.quoting.clues import Clues, gather_clues, weigh, with_earlier_name
from bot.answering.text.lines import Line, Source, in_context
from bot.answering.text.statements import Kind
from bot.models.local import LocalModels
from bot.retrieval.passage import Passage
from bot.retrieval.query import Query

# Log odds that a line is the answer, as `benchmarks.quoted_answers` fits them. The first set picks
# the lines that the reranker reads.
_BEFORE_READING = {
    "words": 1.32,
    "words_with_heading": 1.76,
    "words_before": 1.0,
    "words_around": 2.49,
    "phrases": 1.44,
    "earlier_words": 0.27,
    "answer_words": 0.61,
    "rank": -1.44,
    "news": 0.72,
    "opens": -0.54,
    "asks": -1.58,
}
_AFTER_READING = {"prior": 0.68, "relevance": 0.14}
_LINES_READ = 8
_PAIR_TOKENS = 128
# How far behind the best a line may be, in log odds, and still be quoted.
_CLOSE = 2.5
# In the reranker's logits.
_FAR_BEHIND = 4
_IRRELEVANT = -6
_MUCH_OF_THE_QUESTION = 0.4
# The lines of one passage tend to be wrong together.
_SECOND_OPINION = 0.7
_MOST_SENTENCES = 3
_MOST_STEPS = 8
_MOST_CHARACTERS = 600

_ENDS = re.compile(r"[.!?。！？]\W*$")
_QUALIFIES = re.compile(
    r"\W*(?:however|but|except|unless|only|otherwise|note|please note|exceptions?|the exception"
    r"|this (?:does not|doesn't|applies|excludes|includes)|never|jedoch|aber|mais|sauf|pero)\b",
    re.I,
)
_REFERS_BACK = re.compile(
    r"(?:it|they|he|she|this|these|that|those|however|otherwise|yes|no)\b", re.I
)
_ASKS_HOW = re.compile(r"\bhow (?:do|can|to|should|would)\b|\b(?:steps?|process|procedure)\b", re.I)


@dataclass(frozen=True, slots=True)
class Candidate:
    line: Line
    clues: Clues

    @property
    def relevance(self) -> float:
        """The reranker's logit."""
        return self.clues["relevance"]

    @property
    def has_every_word(self) -> bool:
        return self.clues["words_with_heading"] > 0.9

    @property
    def score(self) -> float:
        return weigh(self.clues, _AFTER_READING)


async def rank_lines(
    models: LocalModels, query: Query, passages: Sequence[Passage], sources: Sequence[Source]
) -> list[Candidate]:
    """The likeliest few, best first."""
    query = with_earlier_name(query, sources)
    clues = await models.pool.run(gather_clues, query, sources)
    priors = {line: weigh(each, _BEFORE_READING) for line, each in clues.items()}
    read = sorted(priors, key=lambda line: -priors[line])[:_LINES_READ]
    texts = [in_context(line, passages) for line in read]
    logits = await models.reranker.score(query.text, texts, _PAIR_TOKENS)
    candidates = [
        Candidate(line, clues[line] | {"prior": priors[line], "relevance": logit})
        for line, logit in zip(read, logits, strict=True)
    ]
    return sorted(candidates, key=lambda each: -each.score)


def choose_lines(
    query: Query, candidates: Sequence[Candidate], sources: Sequence[Source]
) -> list[Line]:
    """The best line, what it can't be read without, and then its close rivals."""
    if not candidates:
        return []
    best, *rivals = candidates
    source = sources[best.line.n - 1]
    chosen = [best.line, *_companions(query.text, best.line, source)]

    def odds(rival: Candidate) -> float:
        return rival.score - best.score + _SECOND_OPINION * (rival.line.n != best.line.n)

    others = [] if best.has_every_word else _continuation(best.line, source)
    others += [
        rival.line
        for rival in sorted(rivals, key=odds, reverse=True)
        if odds(rival) > -_CLOSE and not _is_outclassed(rival, best)
    ]
    for line in others:
        fits = sum(len(each.reading) for each in (*chosen, line)) <= _MOST_CHARACTERS
        is_new = all(not line.terms <= each.terms for each in chosen)
        whole = sum(not _is_fragment(each) for each in chosen)
        if fits and is_new and whole < _MOST_SENTENCES and len(chosen) < 2 * _MOST_SENTENCES:
            chosen.append(line)
    return chosen


def _is_outclassed(rival: Candidate, best: Candidate) -> bool:
    """In a small library, being second says little: there may be nothing else to come second."""

    def lead(clue: str) -> float:
        return best.clues[clue] - rival.clues[clue]

    if rival.line.kind is best.line.kind is Kind.ROW and (lead("words"), lead("phrases")) > (0, 0):
        return True
    if not rival.clues["words"] and lead("words") > _MUCH_OF_THE_QUESTION:
        return True
    is_far_behind = lead("relevance") > _FAR_BEHIND
    if rival.line.n == best.line.n:
        return is_far_behind and best.has_every_word and best.relevance > 0 and lead("words") > 0
    is_irrelevant = rival.relevance < min(_IRRELEVANT, best.relevance - 1)
    return is_far_behind or is_irrelevant or lead("words_with_heading") > _MUCH_OF_THE_QUESTION


def _is_fragment(line: Line) -> bool:
    return line.kind is Kind.SENTENCE and not _ENDS.search(line.reading)


def _continuation(line: Line, source: Source) -> list[Line]:
    """The next sentence, to its end: a loose match is often only the start of the answer."""
    found = []
    for following in source.lines[line.place + 1 :] if line.kind is Kind.SENTENCE else ():
        goes_on = following.statement.paragraph == line.statement.paragraph or _is_fragment(line)
        if following.kind is not Kind.SENTENCE or not goes_on:
            break
        found.append(following)
        if not _is_fragment(following):
            break
    return found


def _companions(question: str, line: Line, source: Source) -> list[Line]:
    before, after = source.lines[: line.place], source.lines[line.place + 1 :]
    if line.kind is Kind.ITEM:
        return _rest_of_list(question, line, before, after)
    if line.kind is Kind.CODE:
        return [each for each in before[-1:] if each.reading.endswith(":")]
    if line.kind is not Kind.SENTENCE:
        return []
    found = []
    if _REFERS_BACK.match(line.reading):
        found += [each for each in before[-1:] if each.kind is Kind.SENTENCE]
    if not after or after[0].kind is Kind.HEADING:
        return found
    following = after[0]
    if following.kind is Kind.ITEM and (line.reading.endswith(":") or _ASKS_HOW.search(question)):
        return [*found, *_items(after)[:_MOST_STEPS]]
    is_unfinished = line.reading.endswith((":", "?", "？", ","))
    if is_unfinished or following.kind is Kind.CODE or _QUALIFIES.match(following.reading):
        found.append(following)
    return found


def _rest_of_list(
    question: str, item: Line, before: Sequence[Line], after: Sequence[Line]
) -> list[Line]:
    """One step of a procedure is no use alone."""
    if not (_ASKS_HOW.search(question) and item.statement.text.lstrip()[0].isdigit()):
        return []
    earlier = _items(before[::-1])[: _MOST_STEPS - 1]
    opening = [
        each for each in before[: len(before) - len(earlier)][-1:] if each.reading.endswith(":")
    ]
    return [*opening, *earlier, *_items(after)[: _MOST_STEPS - 1 - len(earlier)]]


def _items(lines: Sequence[Line]) -> list[Line]:
    return list(takewhile(lambda line: line.kind is Kind.ITEM, lines))
