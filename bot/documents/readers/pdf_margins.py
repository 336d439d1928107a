"""Dropping the headers, footers and page numbers that run through a PDF."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from statistics import median

from bot.documents.readers.pdf_parts import Line, Part

Band = tuple[int, int]
"""A height on the page and a size of type."""

_MARGIN = 0.14
"""The share of the page's height, at the top and at the bottom, in which they are looked for."""
_OUTER_MARGIN = 0.085
_CHAPTER = re.compile(r"(?:chapter|appendix) \w{1,4}[.:] ", re.IGNORECASE)
_FEWEST_IN_BAND = 4
_EDGE_NUMBER = re.compile(r"^\d{1,4}(?= )|(?<= )\d{1,4}$")
_NUMBER = r"(?:\d{1,5}|[ivx]{1,6})"
_PAGE_NUMBER = re.compile(r"[-–\s]*(?:page )?\d{1,3}(?: ?(?:of|/) ?\d+)?[-–\s]*")
_NUMBER_IN_LINE = re.compile(rf"^{_NUMBER}\b|\b{_NUMBER}$|\b(?:page )?\d+ ?(?:of|/) ?\d+$|page \d+")


def without_running_lines(
    pages: Mapping[int, list[Part]], heights: Mapping[int, float], body_size: float
) -> dict[int, list[Part]]:
    margins = _Margins(pages, heights, body_size)
    kept = {}
    for number, parts in pages.items():
        candidates = margins.lines[number].items()
        sure = {index for index, line in candidates if margins.repeats(line, number)}
        likely = sure | {index for index, line in candidates if margins.seems_to_run(line, number)}
        dropped = likely if len(likely) < len(parts) else sure
        kept[number] = [part for index, part in enumerate(parts) if index not in dropped]
    return kept


class _Margins:
    def __init__(
        self, pages: Mapping[int, list[Part]], heights: Mapping[int, float], body_size: float
    ) -> None:
        self.lines = {n: dict(_in_margins(parts, heights[n])) for n, parts in pages.items()}
        self._heights = heights
        self._body_size = body_size
        self._needed = 2 if len(pages) <= 3 else 3
        self._exact: dict[str, set[int]] = defaultdict(set)
        self._numbered: dict[str, set[int]] = defaultdict(set)
        for line, number in self._each():
            self._exact[line.text].add(number)
            self._numbered[_without_number(line, body_size)].add(number)
        self._bands = self._running_bands()

    def repeats(self, line: Line, number: int) -> bool:
        on_pages = self._exact[line.text]
        if line.size > self._body_size * 1.15:
            # A title that most pages repeat still counts once.
            is_on_most = len(on_pages) >= max(self._needed, len(self.lines) / 2)
            return is_on_most and number - 1 in on_pages
        return len(on_pages) >= self._needed or bool(_PAGE_NUMBER.fullmatch(line.text.lower()))

    def seems_to_run(self, line: Line, number: int) -> bool:
        is_in_band = _band(line) in self._bands and self._is_outermost(line, number)
        return is_in_band or self._repeats_but_for_a_number(line, number)

    def _repeats_but_for_a_number(self, line: Line, number: int) -> bool:
        """As `Step 3` does too: so only in small type, or far out."""
        is_modest = line.size < self._body_size or self._is_outermost(line, number)
        on_pages = self._numbered[_without_number(line, self._body_size)]
        return is_modest and len(on_pages) >= self._needed

    def _running_bands(self) -> set[Band]:
        """Where headers and footers stand, since one that names each page's section never repeats.

        Others there do repeat, or name a chapter, or have a number in step with the page's.
        """
        signs: dict[tuple[Band, int | None], set[int]] = defaultdict(set)
        for line, number in self._each():
            if line.is_sideways or not self._is_outermost(line, number):
                continue
            repeats = self.repeats(line, number) or self._repeats_but_for_a_number(line, number)
            if repeats or _CHAPTER.match(line.text):
                signs[_band(line), None].add(number)
            for printed in _EDGE_NUMBER.findall(line.text):
                signs[_band(line), int(printed) - number].add(number)
        needed = max(_FEWEST_IN_BAND, len(self.lines) * 0.3)
        return {band for (band, _), on_pages in signs.items() if len(on_pages) >= needed}

    def _is_outermost(self, line: Line, number: int) -> bool:
        height = self._heights[number]
        from_edge = min(line.box.bottom, height - line.box.top)
        return from_edge < height * _OUTER_MARGIN and line.size <= self._body_size * 1.15

    def _each(self) -> Iterator[tuple[Line, int]]:
        return ((line, n) for n, lines in self.lines.items() for line in lines.values())


def _band(line: Line) -> Band:
    return round(line.box.middle), round(line.size)


def _without_number(line: Line, body_size: float) -> str:
    if line.size < body_size * 0.75 and len(line.text) > 60 and not line.text.endswith("."):
        # A printer's line of job and frame numbers.
        return re.sub(r"\d+", "", line.text)
    return _NUMBER_IN_LINE.sub("", line.text.lower()).strip(" -–|")


def _in_margins(parts: list[Part], height: float) -> Iterator[tuple[int, Line]]:
    """The lines near an edge that white space sets off from the rest, or that run up it."""
    for index, part in enumerate(parts):
        if isinstance(part, Line) and part.is_sideways:
            yield index, part
    upright = [(i, p) for i, p in enumerate(parts) if not (isinstance(p, Line) and p.is_sideways)]
    from_top = sorted((p.box.top, p.box.bottom, index) for index, p in upright)
    from_bottom = sorted((height - p.box.bottom, height - p.box.top, index) for index, p in upright)
    gaps = ((below[0] - above[1], parts[above[2]]) for above, below in pairwise(from_top))
    leading = [gap for gap, part in gaps if isinstance(part, Line) and 0 < gap < part.size]
    usual_gap = median(leading) if len(leading) > 5 else 0
    for ordered in (from_top, from_bottom):
        set_off, reach = 0, 0.0
        for place, (near, far, _) in enumerate(ordered[:-1]):
            reach = max(reach, far)
            if reach > height * _MARGIN:
                break
            if ordered[place + 1][0] - reach > max((far - near) * 0.5, usual_gap * 1.3):
                set_off = place + 1
        for _, _, index in ordered[:set_off]:
            if isinstance(line := parts[index], Line):
                yield index, line
