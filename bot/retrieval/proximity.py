"""The question's words in one sentence say more than the same words strewn over a chunk."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.documents.sentences import split_sentences
from bot.retrieval.passage import Passage, best_first
from bot.store.index_terms import STOP_WORDS

_BONUS = 0.5
# Cutting words short stands in for a stemmer, in any language that has spaces.
_STEM_LETTERS = 5
_IGNORED = frozenset(STOP_WORDS)


def favour_close_words(question: str, passages: Sequence[Passage]) -> list[Passage]:
    """Raises scores by the share of the question's words in a passage's best sentence."""
    wanted = _stems(question)
    if not wanted:
        return list(passages)

    def share(passage: Passage) -> float:
        counts = (len(wanted & _stems(each)) for each in split_sentences(passage.text))
        return max(counts, default=0) / len(wanted)

    return best_first(replace(each, score=each.score + _BONUS * share(each)) for each in passages)


def _stems(text: str) -> set[str]:
    return {word[:_STEM_LETTERS] for word in set(re.findall(r"\w+", text.casefold())) - _IGNORED}
