"""Whether text holds a quote, blind to markup, spacing and where the chunks were cut."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from bot.retrieval.passage import Passage

_SHINGLE = 12


@dataclass(frozen=True, slots=True)
class Excerpt:
    document: str
    text: str

    @classmethod
    def of(cls, passage: Passage) -> "Excerpt":
        return cls(passage.document.id, passage.text)


@dataclass(frozen=True, slots=True)
class Wanted:
    """A piece of evidence, once its document's name has been looked up."""

    documents: frozenset[str]
    """The ids of all the documents that have that name."""
    quote: str | None

    def is_held_by(self, excerpts: Iterable[Excerpt]) -> bool:
        """Whether they come from the right document, and between them cover half of the quote."""
        texts = self.own(excerpts)
        return bool(texts) and (self.quote is None or covers(texts, self.quote))

    def own(self, excerpts: Iterable[Excerpt]) -> list[str]:
        return [each.text for each in excerpts if each.document in self.documents]


def covers(texts: Iterable[str], quote: str, share: float = 0.5) -> bool:
    wanted = _letters(quote)
    held = [_letters(text) for text in texts]
    # A quote that is shorter than a shingle is one shingle, and must be there whole.
    starts = range(max(1, len(wanted) - _SHINGLE + 1))
    shingles = {wanted[start : start + _SHINGLE] for start in starts}
    found = sum(any(shingle in text for text in held) for shingle in shingles)
    return found >= share * len(shingles)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
