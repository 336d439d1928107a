"""The lines of a PDF page, in the order in which they are drawn, with their place and type."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium

from bot.documents.readers.outline import raised
from bot.documents.readers.pdf_parts import UNMAPPED, Box, Line, Span

_WORD = re.compile(r"[^\s\x02]+\x02?")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_ALEF_LAM = re.compile("[آأإا]ل")
# TeX puts its ff ligature in the slot that is otherwise a return arrow.
_TEX_FF = re.compile(r"(?<=[a-zA-Z])↵")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi|-bd|cmbx", re.IGNORECASE)
_MONOSPACED = re.compile(rb"courier|mono(?!type)|consol|menlo|cmtt", re.IGNORECASE)
_BULLET = re.compile("[\x80-\x9f\ue000-\uf8ff•◦▪■●‣]")
_WIDE_GAP_EMS = 1.0


@dataclass(frozen=True, slots=True)
class _Word:
    index: int
    text: str
    box: Box
    after_break: bool


def page_lines(page: Any) -> tuple[list[Line], float]:
    """The lines, and the height of the page."""
    text_page = page.get_textpage()
    try:
        handle = text_page.raw
        codes = (pdfium.FPDFText_GetUnicode(handle, i) for i in range(text_page.count_chars()))
        text = "".join(
            chr(code) if code < 0xFFFE or 0xFFFF < code < 0x110000 else UNMAPPED for code in codes
        )
        box_of, height = _upright(handle, len(text), page.get_cropbox())
        lines = [_line(handle, words) for words in _rows(_words(text, box_of))]
        return lines, height
    finally:
        text_page.close()


def _matrix(handle: Any, index: int) -> Any:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(handle, index, matrix)
    return matrix


def _upright(
    handle: Any, characters: int, bounds: tuple[float, float, float, float]
) -> tuple[Callable[[int], Box], float]:
    samples = (_matrix(handle, index) for index in range(0, characters, characters // 15 + 1))
    turns = Counter(round(math.atan2(m.b, m.a) / (math.pi / 2)) % 4 for m in samples)
    turn = max(turns, key=turns.__getitem__, default=0)
    left, bottom, right, top = bounds
    found = pdfium.FS_RECTF()

    def box_of(index: int) -> Box:
        pdfium.FPDFText_GetLooseCharBox(handle, index, found)
        x0, x1, y0, y1 = found.left, found.right, found.bottom, found.top
        if turn == 0:
            return Box(x0 - left, top - y1, x1 - left, top - y0)
        if turn == 1:
            return Box(y0 - bottom, x0 - left, y1 - bottom, x1 - left)
        if turn == 2:
            return Box(right - x1, y0 - bottom, right - x0, y1 - bottom)
        return Box(top - y1, right - x1, top - y0, right - x0)

    return box_of, right - left if turn % 2 else top - bottom


def _words(text: str, box_of: Callable[[int], Box]) -> Iterator[_Word]:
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
            word = _TEX_FF.sub("ff", word)
        yield _Word(start, word, first.union(last), start == end or "\n" in text[end:start])
        end = found.end()


def _rows(words: Iterator[_Word]) -> Iterator[list[_Word]]:
    """PDFium also breaks around a superscript, which the boxes show to be on the same line."""
    row: list[_Word] = []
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


def _line(handle: Any, words: list[_Word]) -> Line:
    longest = max(words, key=lambda word: len(word.text))
    matrix = _matrix(handle, longest.index)
    size = abs(pdfium.FPDFText_GetFontSize(handle, longest.index)) * math.hypot(matrix.c, matrix.d)
    fonts = [_font(handle, word.index) for word in (words[0], longest, words[-1])]
    is_bullet = len(words) > 1 and _BULLET.fullmatch(words[0].text)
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
            spans[-1] = Span(last.text + space + word.text, last.box.union(word.box))
    whole = spans[0].box.union(spans[-1].box)
    return Line(
        tuple(spans),
        Box(whole.left, longest.box.top, whole.right, longest.box.bottom),
        round(size, 1),
        is_bold=all(map(_BOLD.search, fonts)),
        is_monospaced=all(map(_MONOSPACED.search, fonts)),
    )


def _font(handle: Any, index: int) -> bytes:
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    return name.value
