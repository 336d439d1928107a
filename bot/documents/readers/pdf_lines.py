"""The lines of a PDF page, in the order in which they are drawn, with their place and type."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Any

import pypdfium2.raw as pdfium

from bot.documents.readers.outline import raised
from bot.documents.readers.pdf_grids import Grid, page_grids
from bot.documents.readers.pdf_parts import UNMAPPED, Box, Line, Part, Span, Table, Word
from bot.documents.readers.pdf_ruled import ruled_table

_WORD = re.compile(r"[^\s\x02]+\x02?")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_ALEF_LAM = re.compile("[آأإا]ل")
# TeX puts its ff ligature in the slot that is otherwise a return arrow.
_TEX_FF = re.compile(r"(?<=[a-zA-Z])↵")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi|-bd|cmbx", re.IGNORECASE)
_MONOSPACED = re.compile(
    rb"courier|mono(?!type)|nimbusmon|consol|menlo|(?:cm|sf|tx|x)tt", re.IGNORECASE
)
_BULLET = re.compile("[\x80-\x9f\ue000-\uf8ff•◦▪■●‣]")
_BULLET_FONT = re.compile(rb"wingding|dingbat|webding", re.IGNORECASE)
_WIDE_GAP_EMS = 1.0


@dataclass(frozen=True, slots=True)
class PageText:
    lines: list[Line]
    parts: list[Part]
    """The lines, with those of each ruled table replaced by the table."""
    height: float


def page_text(page: Any) -> PageText:
    text_page = page.get_textpage()
    try:
        handle = text_page.raw
        codes = (pdfium.FPDFText_GetUnicode(handle, i) for i in range(text_page.count_chars()))
        text = "".join(
            chr(code) if code < 0xFFFE or 0xFFFF < code < 0x110000 else UNMAPPED for code in codes
        )
        upright, height = _upright(handle, len(text), page.get_bbox())
        found = pdfium.FS_RECTF()

        def box_of(index: int) -> Box:
            pdfium.FPDFText_GetLooseCharBox(handle, index, found)
            return upright(found.left, found.bottom, found.right, found.top)

        words = list(_words(text, box_of))
        tables = _tables(handle, page_grids(page, upright) if words else [], words)
        lines: list[Line] = []
        parts: dict[int, Part] = {}
        for _, run in groupby(words, lambda word: id(tables.get(word.index))):
            for row in _rows(run):
                lines.append(_line(handle, row))
                part = tables.get(row[0].index, lines[-1])
                parts[id(part)] = part
        return PageText(lines, list(parts.values()), height)
    finally:
        text_page.close()


def _tables(handle: Any, grids: list[Grid], words: list[Word]) -> dict[int, Table]:
    """The table that each word is in, by its index. An inner table goes before its frame."""
    tables: dict[int, Table] = {}
    for grid in sorted(grids, key=lambda grid: grid.box.height):
        if found := ruled_table(grid, [word for word in words if word.index not in tables]):
            table, taken = found
            top = [word for word in taken if word.box.middle < grid.ys[1]]
            is_bold = all(_BOLD.search(_font(handle, word.index)) for word in top)
            table = replace(table, has_header=is_bold and bool(top))
            tables |= {word.index: table for word in taken}
    return tables


def _matrix(handle: Any, index: int) -> Any:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(handle, index, matrix)
    return matrix


def _upright(
    handle: Any, characters: int, bounds: tuple[float, float, float, float]
) -> tuple[Callable[[float, float, float, float], Box], float]:
    """What turns a left, bottom, right and top into a box, and the page's height so turned."""
    samples = (_matrix(handle, index) for index in range(0, characters, characters // 15 + 1))
    turns = Counter(round(math.atan2(m.b, m.a) / (math.pi / 2)) % 4 for m in samples)
    turn = max(turns, key=turns.__getitem__, default=0)
    left, bottom, right, top = bounds

    def upright(x0: float, y0: float, x1: float, y1: float) -> Box:
        if turn == 0:
            return Box(x0 - left, top - y1, x1 - left, top - y0)
        if turn == 1:
            return Box(y0 - bottom, x0 - left, y1 - bottom, x1 - left)
        if turn == 2:
            return Box(right - x1, y0 - bottom, right - x0, y1 - bottom)
        return Box(top - y1, right - x1, top - y0, right - x0)

    return upright, right - left if turn % 2 else top - bottom


def _words(text: str, box_of: Callable[[int], Box]) -> Iterator[Word]:
    end = 0
    for found in _WORD.finditer(text):
        start, word = found.start(), found[0]
        for pair in _ALEF_LAM.finditer(word):
            # PDFium reverses the two letters of a lam-alef ligature, which share one box.
            at = pair.start()
            if box_of(start + at) == box_of(start + at + 1):
                word = word[:at] + pair[0][::-1] + word[at + 2 :]
        first, last = box_of(start), box_of(found.end() - 1)
        if word[-1].isdigit() and last.bottom < first.bottom - first.height / 4:
            low = len(word) - 1
            while low > 1 and box_of(start + low - 1).bottom < first.bottom - first.height / 4:
                low -= 1
            word = word[:low] + raised(word[low:])
        if not word.isascii():
            word = word.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
            word = "•" if _BULLET.fullmatch(word) else _TEX_FF.sub("ff", word)
        yield Word(start, word, first.union(last), start == end or "\n" in text[end:start])
        end = found.end()


def _rows(words: Iterable[Word]) -> Iterator[list[Word]]:
    """PDFium also breaks around a superscript, which the boxes show to be on the same line."""
    row: list[Word] = []
    for word in words:
        if row and word.after_break:
            last = row[-1]
            height = max(word.box.height, last.box.height)
            is_level = abs(word.box.middle - last.box.middle) < height / 2
            goes_on = word.box.left > last.box.right - height or _RIGHT_TO_LEFT.search(word.text)
            if not (is_level and goes_on):
                yield row
                row = []
        row.append(word)
    if row:
        yield row


def _line(handle: Any, words: list[Word]) -> Line:
    # The longest word alone may be a name set in another type, so the commonest height decides.
    letters: Counter[int] = Counter()
    for word in words:
        letters[round(word.box.height)] += len(word.text)
    typical = max(words, key=lambda word: (letters[round(word.box.height)], len(word.text)))
    size = _size(handle, typical.index)
    fonts = [_font(handle, word.index) for word in (words[0], typical, words[-1])]
    is_symbol = len(words[0].text) == 1 and _BULLET_FONT.search(fonts[0])
    is_bullet = len(words) > 1 and (is_symbol or words[0].text == "•")
    spans = [Span("-" if is_bullet else words[0].text, words[0].box)]
    gaps = [max(b.box.left - a.box.right, a.box.left - b.box.right) for a, b in pairwise(words)]
    # Justified text stretches all of its spaces alike.
    is_stretched = len(gaps) > 2 and max(gaps) < min(min(gaps) * 1.15, size * 2)
    for place, (gap, word) in enumerate(zip(gaps, words[1:], strict=True)):
        last = spans[-1]
        if gap > size * _WIDE_GAP_EMS and not is_stretched and not (is_bullet and place == 0):
            spans.append(Span(word.text, word.box))
        else:
            space = "" if word.after_break and word.text[:1] in ",.;:)" else " "
            is_mark = word.text.isdigit() and word.box.bottom < typical.box.bottom - size / 3
            text = raised(word.text) if is_mark else word.text
            spans[-1] = Span(last.text + space + text, last.box.union(word.box))
    whole = spans[0].box.union(spans[-1].box)
    return Line(
        tuple(spans),
        Box(whole.left, typical.box.top, whole.right, typical.box.bottom),
        round(size, 1),
        is_bold=all(map(_BOLD.search, fonts)),
        is_monospaced=all(map(_MONOSPACED.search, fonts)),
    )


def _size(handle: Any, index: int) -> float:
    matrix = _matrix(handle, index)
    return float(abs(pdfium.FPDFText_GetFontSize(handle, index))) * math.hypot(matrix.c, matrix.d)


def _font(handle: Any, index: int) -> bytes:
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    return name.value
