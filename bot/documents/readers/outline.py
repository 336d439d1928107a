"""Collecting a document's blocks under their headings, as clean text."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from bot.documents.content import Block, BlockKind

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]"
)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[mK]")
_LINE_BREAK = re.compile("\r\n|[\r\x0b\x0c\u2028\u2029]")
_ODD_SPACE = re.compile("[\u00a0\u2007\u202f]")
_LIGATURES = re.compile("[\ufb00-\ufb06\ufb50-\ufdef\ufe70-\ufefc]+")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LONGEST_HEADING = 200
LIST_MARKER = re.compile(r"\s*(?:[-*+•◦▪■●‣–]|\(?\d{1,3}[.)]|\(?[a-z]\))\s")


def clean(text: str) -> str:
    """Without the characters that can't be seen, searched for or stored."""
    if text.isascii() and text.isprintable():
        return text
    text = _INVISIBLE.sub("", _COLOUR_CODE.sub("", _LINE_BREAK.sub("\n", text)))
    text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", text))


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def raised(text: str) -> str:
    """Digits as superscripts, so that 10³ and a price with a footnote don't read as 103."""
    return text.translate(_SUPERSCRIPTS)


def markdown_table(rows: Iterable[Sequence[str]]) -> str:
    """The first row is the header. Rows and columns with nothing in them are left out."""
    cells = ([one_line(cell).replace("|", "\\|") for cell in row] for row in rows)
    filled = [row for row in cells if any(row)]
    used = sorted({index for row in filled for index, cell in enumerate(row) if cell})
    lines = [
        "| " + " | ".join(row[index] if index < len(row) else "" for index in used) + " |"
        for row in filled
    ]
    if len(lines) > 1:
        lines.insert(1, "|" + "-|" * len(used))
    return "\n".join(lines)


class Outline:
    def __init__(self) -> None:
        self.page: int | None = None
        self._blocks: list[Block] = []
        self._levels: list[int] = []
        self._section: tuple[str, ...] = ()

    @property
    def blocks(self) -> tuple[Block, ...]:
        return tuple(self._blocks)

    @property
    def opening_heading(self) -> str | None:
        """The heading that the document starts with."""
        if self._blocks and self._blocks[0].kind is BlockKind.HEADING:
            return self._blocks[0].text
        return None

    @property
    def sole_heading(self) -> str | None:
        """The opening heading, if all else stands under it: then it is as good as a title."""
        opening = self.opening_heading
        return opening if all(block.section[:1] == (opening,) for block in self._blocks) else None

    def heading(self, text: str, level: int) -> None:
        text = one_line(text)
        if len(text) > _LONGEST_HEADING:
            self.add(text)
        elif text:
            self.enter(text, level)
            self.add(text, BlockKind.HEADING)

    def enter(self, name: str, level: int) -> None:
        """Start a section whose name is not part of the text."""
        self.leave(level)
        self._levels.append(level)
        self._section = (*self._section, one_line(name))

    def leave(self, level: int) -> None:
        """End the open sections at `level` and below it."""
        self._levels = [outer for outer in self._levels if outer < level]
        self._section = self._section[: len(self._levels)]

    def add(self, text: str, kind: BlockKind = BlockKind.PROSE) -> None:
        text = "\n".join(line.rstrip() for line in clean(text).split("\n"))
        text = text.strip("\n") if kind is BlockKind.CODE else text.strip()
        if not text:
            return
        self._blocks.append(Block(text, kind, self._section, self.page))

    def table(self, rows: Iterable[Sequence[str]]) -> None:
        self.add(markdown_table(rows), BlockKind.TABLE)
