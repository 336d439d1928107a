"""Error codes, versions and ticket numbers: to a model, a near miss looks like a match."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.documents.chunking import embedded_text
from bot.retrieval.passage import Passage, best_first

# Enough to beat a near miss, but not to put a passing mention ahead of the answer.
_BONUS = 0.4
_IDENTIFIER = re.compile(
    r"""(?<![\w.-])(?:
        [a-z][a-z0-9]*(?:_[a-z0-9]+)+     # ERR_CONN_4012
      | v\d+(?:\.\d+)+ | \d+(?:\.\d+){2,}   # v2.3, 2.3.1
      | [a-z]+-\d{3,}                      # INC-20431
      | [a-z](?:\+\+|\#)                   # C++
    )(?![a-z_])""",
    re.IGNORECASE | re.VERBOSE,
)


def favour_exact_matches(question: str, passages: Sequence[Passage]) -> list[Passage]:
    """Raises scores by the share of the question's identifiers that a passage has."""
    wanted = _identifiers(question)
    if not wanted:
        return list(passages)

    def share(passage: Passage) -> float:
        found = _identifiers(embedded_text(passage.document.title, passage.chunk))
        return len(wanted & found) / len(wanted)

    return best_first(replace(each, score=each.score + _BONUS * share(each)) for each in passages)


def _identifiers(text: str) -> set[str]:
    return {re.sub(r"^v(?=\d)", "", found.lower()) for found in _IDENTIFIER.findall(text)}
