"""A second reading of some PDF pages by liteparse, for their tables and unmapped glyphs."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from statistics import median
from typing import Any

from bot.documents.readers.pdf_aligned import with_aligned_tables, with_missed_header
from bot.documents.readers.pdf_parts import UNMAPPED, Box, Line, Part, Span, Table, reads_as_prose

_PAGES_AT_ONCE = 50
_NOT_A_LETTER = re.compile(r"[\W_]+")
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-z]{2,}")
_WORDS_OF_A_SENTENCE = 7
_WORD_WITH_GAP = re.compile(r"[\w\x00]+")


def with_tables(data: bytes, pages: dict[int, list[Part]]) -> dict[int, list[Part]]:
    """Each page's parts, with the lines that make up a table without rules replaced by it."""
    parts = dict(pages)
    wanted = [number for number, found in pages.items() if _needs_second_reading(found)]
    for page in _parse(data, wanted):
        parts[page.page_num] = [_repaired(part, page.text) for part in pages[page.page_num]]
        for block in page.blocks or ():
            if block.kind == "table" and block.bbox:
                parts[page.page_num] = _place(_table(block), parts[page.page_num])
    return {number: list(with_aligned_tables(found)) for number, found in parts.items()}


def _needs_second_reading(parts: list[Part]) -> bool:
    lines = [part for part in parts if isinstance(part, Line)]
    spans_by_height: Counter[int] = Counter()
    for line in lines:
        spans_by_height[round(line.box.middle / 3)] += len(line.spans)
    has_rows = sum(spans > 1 for spans in spans_by_height.values()) > 1
    return has_rows or any(UNMAPPED in line.text for line in lines)


def _parse(data: bytes, numbers: list[int]) -> Iterator[Any]:
    for start in range(0, len(numbers), _PAGES_AT_ONCE):
        from liteparse import LiteParse, ParseError

        parser = LiteParse(
            target_pages=",".join(map(str, numbers[start : start + _PAGES_AT_ONCE])),
            max_pages=numbers[-1],
            ocr_enabled=False,
            extract_blocks=True,
            extract_links=False,
            keep_headers_footers=True,
            continue_on_page_error=True,
            num_workers=1,
            quiet=True,
        )
        try:
            yield from parser.parse(data).pages
        except ParseError:
            # The text is already in hand: only the columns of its tables are lost.
            return


def _repaired(line: Part, second_reading: str) -> Part:
    def repair(word: re.Match[str]) -> str:
        if word[0].count(UNMAPPED) not in (1, 2) or not word[0].strip(UNMAPPED):
            return word[0]
        pattern = r"\w{2,3}".join(map(re.escape, word[0].split(UNMAPPED)))
        found = re.search(rf"\b{pattern}\b", second_reading)
        return found[0] if found else word[0]

    if isinstance(line, Table) or UNMAPPED not in line.text:
        return line
    spans = (Span(_WORD_WITH_GAP.sub(repair, span.text), span.box) for span in line.spans)
    return replace(line, spans=tuple(spans))


def _table(block: Any) -> Table:
    rows = [block.header, *block.rows] if block.header else block.rows
    area = block.bbox
    return Table(
        [[cell.text.strip() for cell in row] for row in rows],
        Box(area.x, area.y, area.x + area.width, area.y + area.height),
        has_header=bool(block.header),
    )


def _place(table: Table, parts: list[Part]) -> list[Part]:
    inside = {
        index: part
        for index, part in enumerate(parts)
        if isinstance(part, Line) and _is_within(part.box, table.box)
    }
    texts = [line.text for line in inside.values()]
    is_list = sum(text.startswith("- ") for text in texts) * 2 >= len(texts)
    if is_list or not _is_real(table, _letters("".join(texts))) or _merges_rows(table, inside):
        return parts
    if _cuts_sentences(table, inside.values()) or _is_fragment(table, parts):
        return parts
    start = min(inside)
    after = [part for index, part in enumerate(parts) if index > start and index not in inside]
    return [*with_missed_header(parts[:start], table), *after]


def _cuts_sentences(table: Table, lines: Iterable[Line]) -> bool:
    """Whether a run of prose with no wide gap in it was dealt out among cells."""
    cells = "|".join(_letters(cell) for row in table.rows for cell in row)
    return any(
        len(_LOWER_CASE_WORD.findall(span.text)) >= _WORDS_OF_A_SENTENCE
        and _letters(span.text) not in cells
        for line in lines
        for span in line.spans
    )


def _is_fragment(table: Table, parts: list[Part]) -> bool:
    """Whether the lines themselves show more rows of the same table."""
    return any(
        isinstance(other, Table)
        and len(other.rows[0]) == len(table.rows[0])
        and len(other.rows) > len(table.rows)
        and _is_within(table.box, other.box)
        for other in with_aligned_tables(parts)
    )


def _merges_rows(table: Table, inside: dict[int, Line]) -> bool:
    """Where every line is a whole row, the lines are a better guide than a shorter table."""
    are_rows = all(
        len(line.spans) > 1 and line.box.left < table.box.left + line.size * 2
        for line in inside.values()
    )
    drawn = _letters("".join(line.text for line in inside.values()))
    is_scrambled = any(_letters("".join(row)) not in drawn for row in table.rows)
    return are_rows and is_scrambled and len(inside) > len(table.rows)


def _is_within(line: Box, table: Box) -> bool:
    return table.top <= line.middle <= table.bottom and (
        line.left < table.right and table.left < line.right
    )


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", text))


def _is_real(table: Table, drawn: str) -> bool:
    """liteparse also takes figures and columns of prose for tables, and scrambles them.

    A real one has exactly the letters drawn in its area, and was either drawn row by row, or is
    a full grid of short cells.
    """
    rows = [row for row in ([_letters(cell) for cell in row] for row in table.rows) if any(row)]
    cells = [cell for row in rows for cell in row if cell]
    divided_rows = sum(sum(map(bool, row)) > 1 for row in rows)
    if divided_rows < 2 or Counter("".join(cells)) != Counter(drawn):
        return False
    if reads_as_prose([cell for row in table.rows for cell in row if cell]):
        return False
    if sum("".join(row) in drawn for row in rows) >= len(rows) * 0.7:
        return True
    is_full = len(cells) >= sum(map(len, rows)) * 0.7
    is_intact = sum(cell in drawn for cell in cells) >= len(cells) * 0.9
    return len(cells) >= 6 and is_full and is_intact and median(map(len, cells)) <= 20
