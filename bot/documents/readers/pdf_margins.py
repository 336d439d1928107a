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
_FEWEST_IN_BAND = 4
_EDGE_NUMBER = re.compile(r"^\d{1,4}(?= )|(?<= )\d{1,4}$")
_NUMBER = r"(?:\d{1,5}|[ivx]{1,6})"
_PAGE_NUMBER = re.compile(r"[-–\s]*(?:page )?\d{1,3}(?: ?(?:of|/) ?\d+)?[-–\s]*")
_NUMBER_IN_LINE = re.compile(rf"^{_NUMBER}\b|\b{_NUMBER}$|\b(?:page )?\d+ ?(?:of|/) ?\d+$|page \d+")


def without_running_lines(
    pages: Mapping[int, list[Part]], heights: Mapping[int, float], body_size: float
) -> dict[int, list[Part]]:
    candidates = {n: dict(_in_margins(parts, heights[n])) for n, parts in pages.items()}
    exact: dict[str, set[int]] = defaultdict(set)
    numbered: dict[str, set[int]] = defaultdict(set)
    for number, lines in candidates.items():
        for line in lines.values():
            exact[line.text].add(number)
            numbered[_without_number(line, body_size)].add(number)
    needed = 2 if len(pages) <= 3 else 3

    def surely_runs(line: Line, number: int) -> bool:
        on_pages = exact[line.text]
        if line.size > body_size * 1.15:
            # A title that most pages repeat still counts once.
            return len(on_pages) >= max(needed, len(pages) / 2) and number - 1 in on_pages
        return len(on_pages) >= needed or bool(_PAGE_NUMBER.fullmatch(line.text.lower()))

    def is_outermost(line: Line, number: int) -> bool:
        from_edge = min(line.box.bottom, heights[number] - line.box.top)
        return from_edge < heights[number] * _OUTER_MARGIN and line.size <= body_size * 1.15

    def seems_to_run(line: Line, number: int) -> bool:
        """The same but for a number, as `Step 3` is too: so only in small type, or far out."""
        is_modest = line.size < body_size or is_outermost(line, number)
        return is_modest and len(numbered[_without_number(line, body_size)]) >= needed

    # A footer that names each page's section never repeats, but stands where others do, or
    # carries a number that keeps step with the page's.
    bands: dict[Band, set[int]] = defaultdict(set)
    steps: dict[tuple[Band, int], set[int]] = defaultdict(set)
    for number, lines in candidates.items():
        for line in lines.values():
            if line.is_sideways or not is_outermost(line, number):
                continue
            if surely_runs(line, number) or seems_to_run(line, number):
                bands[_band(line)].add(number)
            for printed in _EDGE_NUMBER.findall(line.text):
                steps[_band(line), int(printed) - number].add(number)
    running = {
        band
        for band, on_pages in (*bands.items(), *((band, on) for (band, _), on in steps.items()))
        if len(on_pages) >= max(_FEWEST_IN_BAND, len(pages) * 0.3)
    }

    kept = {}
    for number, parts in pages.items():
        sure = {i for i, line in candidates[number].items() if surely_runs(line, number)}
        likely = {
            i
            for i, line in candidates[number].items()
            if seems_to_run(line, number) or (_band(line) in running and is_outermost(line, number))
        }
        dropped = sure | likely if len(sure | likely) < len(parts) else sure
        kept[number] = [part for index, part in enumerate(parts) if index not in dropped]
    return kept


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
