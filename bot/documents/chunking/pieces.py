"""Breaking text that is too long at the strongest boundary that it has."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from bot.documents.chunking.budget import Budget
from bot.documents.sentences import sentence_ends

Boundaries = Callable[[str], Iterable[int]]


@dataclass(frozen=True, slots=True)
class Piece:
    """Text with the space that led up to it, so that joining pieces restores the original."""

    text: str
    size: int


def _before(pattern: str) -> Boundaries:
    compiled = re.compile(pattern)
    return lambda text: (found.start() for found in compiled.finditer(text))


def _after(pattern: str) -> Boundaries:
    compiled = re.compile(pattern)
    return lambda text: (found.end() for found in compiled.finditer(text))


_PARAGRAPHS = _before(r"\n\n")
_LINES = _before(r"\n")
_OUTER_LINES = _before(r"\n(?=\S)")
_CLAUSES = _after(r"[,;:](?=\s)|[，、；：،]")
_WORDS = _before(r"(?<=\S)\s")
_MEMBERS = _before(r"\n\n(?=(?: {1,4}|\t)[^\s})\]])")

WORDS = (_WORDS,)
PROSE = (_PARAGRAPHS, _LINES, sentence_ends, _CLAUSES, _WORDS)
LIST = (_OUTER_LINES, *PROSE)
CODE = (_before(r"\n\n(?=[^\s})\]])"), _MEMBERS, _PARAGRAPHS, _LINES, _WORDS)
SEPARATORS = (_PARAGRAPHS, _LINES, _WORDS)


def break_up(text: str, levels: Sequence[Boundaries], room: int, budget: Budget) -> Iterator[Piece]:
    """Pieces within `room`, each cut no finer than it had to be."""
    size = budget.size(text)
    if size <= room or len(text) == 1:
        yield Piece(text, size)
        return
    for depth, boundaries in enumerate(levels):
        parts = cut_at(text, boundaries(text))
        if len(parts) > 1:
            for part in parts:
                yield from break_up(part, levels[depth + 1 :], room, budget)
            return
    step = max(1, min(room // 2, len(text) // 2))
    for start in range(0, len(text), step):
        yield from break_up(text[start : start + step], (), room, budget)


def cut_at(text: str, offsets: Iterable[int]) -> list[str]:
    parts = []
    start = 0
    for end in (*offsets, len(text)):
        if end > start:
            parts.append(text[start:end])
            start = end
    return parts


def fill(pieces: Iterable[Piece], room: int) -> Iterator[Piece]:
    """Neighbouring pieces joined for as long as they fit."""
    texts: list[str] = []
    size = 0
    for piece in pieces:
        if texts and size + piece.size > room:
            yield Piece("".join(texts), size)
            texts, size = [], 0
        texts.append(piece.text)
        size += piece.size
    if texts:
        yield Piece("".join(texts), size)
