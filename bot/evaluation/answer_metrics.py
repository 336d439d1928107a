"""How close an answer is to a reference, and how much of it its sources support."""

import re
from collections import Counter

from bot.answering.answer import Answer
from bot.answering.checking.evidence import gather_evidence, plain_claim
from bot.answering.draft import Manner
from bot.answering.text.figures import find_figures, without_figures
from bot.answering.text.lines import Source
from bot.answering.text.words import share, terms
from bot.documents.sentences import split_sentences
from bot.evaluation.quotes import covers

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")
_ARTICLES = frozenset({"a", "an", "the"})


def tokens(text: str) -> list[str]:
    """As SQuAD counts them, without punctuation or articles. Unspaced scripts give characters."""
    bare = re.sub(r"[^\w\s]|_", "", text.casefold())
    return [token for token in _TOKEN.findall(bare) if token not in _ARTICLES]


def exact_match(text: str, reference: str) -> bool:
    return tokens(text) == tokens(reference)


def token_f1(text: str, reference: str) -> float:
    ours, theirs = tokens(text), tokens(reference)
    if not ours or not theirs:
        return float(ours == theirs)
    shared = (Counter(ours) & Counter(theirs)).total()
    return 2 * shared / (len(ours) + len(theirs))


def says(text: str, reference: str, question: str) -> bool:
    """Whether it says half of the reference's sentences, and contradicts none.

    A sentence is said if all of its figures and identifiers are there, and half of the words
    that it adds to the question's.
    """
    if text.replace("\\", "").split() == reference.replace("\\", "").split():
        return True
    source, present, asked = [Source.of(1, text)], terms(text), terms(question)
    said = []
    for sentence in map(plain_claim, split_sentences(reference)):
        found = gather_evidence(sentence, source)
        is_related = found.overlap >= 0.5 or _has_run(text, sentence)
        if is_related and (found.flipped or (found.rival and found.is_invented)):
            return False
        news = terms(without_figures(sentence)) - asked
        has_news = share(news, present) >= 0.5 or bool(find_figures(sentence))
        said.append(is_related and has_news and not found.is_invented)
    return 2 * sum(said) >= len(said) > 0


def has_figures_of(text: str, reference: str) -> bool:
    return not gather_evidence(plain_claim(reference), [Source.of(1, text)]).is_invented


def faithfulness(answer: Answer) -> float | None:
    """The share of the sentences shown that their cited passages support, if any are shown."""
    draft = answer.draft
    if draft.manner is Manner.WRITTEN:
        counts = draft.counts
        return 1 - counts.unconfirmed_after / counts.shown if counts.shown else None
    verbatim = [
        covers([answer.passages[support.n - 1].text], sentence, share=0.9)
        for support in draft.supports
        for sentence in support.sentences
    ]
    return sum(verbatim) / len(verbatim) if verbatim else None


def _has_run(text: str, reference: str) -> bool:
    return f" {' '.join(tokens(reference))} " in f" {' '.join(tokens(text))} "
