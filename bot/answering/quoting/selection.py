"""Which lines of the passages answer a question."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bot.answering.text.lines import Line, Source, heading
from bot.answering.text.statements import Kind
from bot.answering.text.words import terms
from bot.models.reranker import Reranker
from bot.retrieval.passage import Passage
from bot.retrieval.query import Query

_READ = 10
_PAIR_TOKENS = 128


@dataclass(frozen=True, slots=True)
class Candidate:
    line: Line
    relevance: float
    score: float


async def rank_lines(
    reranker: Reranker, query: Query, passages: Sequence[Passage], sources: Sequence[Source]
) -> list[Candidate]:
    """The likeliest lines, best first."""
    earlier = "" if query.rewritten else " ".join(turn.question for turn in query.history[-1:])
    lines = [line for source in sources for line in source.body]
    seen = Counter(term for line in lines for term in line.terms)

    def overlap(text: str, line: Line) -> float:
        weights = {term: math.log(1 + len(lines) / (1 + seen[term])) for term in terms(text)}
        return sum(weights[term] for term in line.terms & weights.keys()) / (
            sum(weights.values()) or 1
        )

    priors = {
        line: 6 * overlap(query.text, line) + overlap(earlier, line) - math.log(line.n)
        for line in lines
    }
    read = sorted(lines, key=lambda line: -priors[line])[:_READ]
    texts = [f"{heading(passages[line.n - 1])}: {line.reading}" for line in read]
    logits = await reranker.score(f"{earlier} {query.text}".strip(), texts, _PAIR_TOKENS)
    candidates = [
        Candidate(line, logit, logit + priors[line])
        for line, logit in zip(read, logits, strict=True)
    ]
    return sorted(candidates, key=lambda each: -each.score)


def choose_lines(candidates: Sequence[Candidate], sources: Sequence[Source]) -> list[Line]:
    best = candidates[0]
    chosen = [each.line for each in candidates[:2] if each.score > best.score - 2]
    following = sources[best.line.n - 1].lines[best.line.place + 1 :]
    chosen += [line for line in following[:1] if line.kind is Kind.SENTENCE]
    return list(dict.fromkeys(chosen))
