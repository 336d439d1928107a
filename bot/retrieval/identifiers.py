"""Error codes, versions and ticket numbers: to a model, a near miss looks like a match."""

import re
from collections.abc import Sequence

from bot.documents.chunking import embedded_text
from bot.retrieval.passage import Passage

_IDENTIFIER = re.compile(
    r"""(?<![\w.-])(?:
        [a-z][a-z0-9]*(?:_[a-z0-9]+)+     # ERR_CONN_4012
      | v\d+(?:\.\d+)+ | \d+(?:\.\d+){2,}   # v2.3, 2.3.1
      | [a-z]+-\d{3,}                      # INC-20431
      | [a-z](?:\+\+|\#)                   # C++
    )(?![a-z_])""",
    re.IGNORECASE | re.VERBOSE,
)


def exact_matches_first(question: str, passages: Sequence[Passage]) -> list[Passage]:
    """Ordered by how many of the question's identifiers they have, and otherwise as they were."""
    wanted = _identifiers(question)
    if not wanted:
        return list(passages)

    def missing(passage: Passage) -> int:
        return len(wanted - _identifiers(embedded_text(passage.document.title, passage.chunk)))

    return sorted(passages, key=missing)


def _identifiers(text: str) -> set[str]:
    return {re.sub(r"^v(?=\d)", "", found.lower()) for found in _IDENTIFIER.findall(text)}
