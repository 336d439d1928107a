"""Dropping the headers, footers and page numbers that run through a PDF."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from bot.documents.readers.pdf_parts import Line, Part

_MARGIN = 0.14
"""The share of the page's height, at the top and at the bottom, in which they are looked for."""
_OUTER_MARGIN = 0.085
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

    def seems_to_run(line: Line, height: float) -> bool:
        """The same but for a number, as `Step 3` is too: so only in small type, or far out."""
        is_far_out = min(line.box.bottom, height - line.box.top) < height * _OUTER_MARGIN
        is_modest = line.size < body_size or (is_far_out and line.size <= body_size * 1.15)
        return is_modest and len(numbered[_without_number(line, body_size)]) >= needed

    kept = {}
    for number, parts in pages.items():
        sure = {i for i, line in candidates[number].items() if surely_runs(line, number)}
        likely = {
            i for i, line in candidates[number].items() if seems_to_run(line, heights[number])
        }
        dropped = sure | likely if len(sure | likely) < len(parts) else sure
        kept[number] = [part for index, part in enumerate(parts) if index not in dropped]
    return kept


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
    for ordered in (from_top, from_bottom):
        set_off, reach = 0, 0.0
        for place, (near, far, _) in enumerate(ordered[:-1]):
            reach = max(reach, far)
            if reach > height * _MARGIN:
                break
            if ordered[place + 1][0] - reach > (far - near) * 0.5:
                set_off = place + 1
        for _, _, index in ordered[:set_off]:
            if isinstance(line := parts[index], Line):
                yield index, line
