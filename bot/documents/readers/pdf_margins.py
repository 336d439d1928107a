"""Dropping the headers, footers and page numbers that run through a PDF."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from bot.documents.readers.pdf_lines import Line
from bot.documents.readers.pdf_tables import Part

_MARGIN = 0.14
"""The share of the page's height, at the top and at the bottom, in which they are looked for."""
_NUMBER = r"(?:\d{1,5}|[ivx]{1,6})"
_PAGE_NUMBER = re.compile(rf"[-–\s]*(?:page )?{_NUMBER}(?: ?(?:of|/) ?\d+)?[-–\s]*")
_NUMBER_IN_LINE = re.compile(rf"^{_NUMBER}\b|\b{_NUMBER}$|\b(?:page )?\d+ ?(?:of|/) ?\d+$|page \d+")


def without_running_lines(
    pages: Mapping[int, list[Part]], heights: Mapping[int, float], body_size: float
) -> dict[int, list[Part]]:
    candidates = {n: dict(_in_margins(parts, heights[n])) for n, parts in pages.items()}
    seen_on = defaultdict(set)
    for number, lines in candidates.items():
        for line in lines.values():
            seen_on[_key(line, body_size)].add(number)
    needed = 2 if len(pages) <= 3 else 3

    def is_running(line: Line, number: int) -> bool:
        on_pages = seen_on[_key(line, body_size)]
        if _is_large(line, body_size):
            # A title that every page repeats still counts once.
            return len(on_pages) >= max(needed, len(pages) / 2) and number - 1 in on_pages
        is_own_number = line.text == str(number) or "page" in line.text.lower()
        return len(on_pages) >= needed or bool(
            is_own_number and _PAGE_NUMBER.fullmatch(line.text.lower())
        )

    return {
        number: [
            part
            for index, part in enumerate(parts)
            if index not in candidates[number] or not is_running(candidates[number][index], number)
        ]
        for number, parts in pages.items()
    }


def _is_large(line: Line, body_size: float) -> bool:
    return line.size > body_size * 1.3


def _key(line: Line, body_size: float) -> str:
    text = line.text.lower()
    return text if _is_large(line, body_size) else _NUMBER_IN_LINE.sub("", text).strip(" -–|")


def _in_margins(parts: list[Part], height: float) -> Iterator[tuple[int, Line]]:
    """The lines near an edge that white space sets off from the rest of the page."""
    from_top = sorted((p.box.top, p.box.bottom, index) for index, p in enumerate(parts))
    from_bottom = sorted(
        (height - p.box.bottom, height - p.box.top, index) for index, p in enumerate(parts)
    )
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
