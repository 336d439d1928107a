"""A second reading of some PDF pages by liteparse, for their tables and unmapped glyphs."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from statistics import median
from typing import Any

from bot.documents.readers.pdf_aligned import with_aligned_tables
from bot.documents.readers.pdf_parts import UNMAPPED, Box, Line, Part, Span, Table, reads_as_prose

_PAGES_AT_ONCE = 50
_NOT_A_LETTER = re.compile(r"[\W_]+")
_DOT_LEADER = re.compile(r"\.{4,}")
_WORD_WITH_GAP = re.compile(r"[\w\x00]+")


def with_tables(data: bytes, pages: dict[int, list[Line]]) -> dict[int, list[Part]]:
    """Each page's lines, with those that make up a table replaced by it."""
    parts: dict[int, list[Part]] = {number: list(lines) for number, lines in pages.items()}
    wanted = [number for number, lines in pages.items() if _needs_second_reading(lines)]
    for page in _parse(data, wanted):
        parts[page.page_num] = [_repaired(line, page.text) for line in pages[page.page_num]]
        for block in page.blocks or ():
            if block.kind == "table" and block.bbox:
                parts[page.page_num] = _place(_table(block), parts[page.page_num])
    return {number: list(with_aligned_tables(found)) for number, found in parts.items()}


def _needs_second_reading(lines: list[Line]) -> bool:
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


def _repaired(line: Line, second_reading: str) -> Line:
    def repair(word: re.Match[str]) -> str:
        if word[0].count(UNMAPPED) not in (1, 2) or not word[0].strip(UNMAPPED):
            return word[0]
        pattern = r"\w{2,3}".join(map(re.escape, word[0].split(UNMAPPED)))
        found = re.search(rf"\b{pattern}\b", second_reading)
        return found[0] if found else word[0]

    if UNMAPPED not in line.text:
        return line
    spans = (Span(_WORD_WITH_GAP.sub(repair, span.text), span.box) for span in line.spans)
    return replace(line, spans=tuple(spans))


def _table(block: Any) -> Table:
    rows = [block.header, *block.rows] if block.header else block.rows
    area = block.bbox
    return Table(
        [[_DOT_LEADER.sub("", cell.text).strip() for cell in row] for row in rows],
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
    rest = [part for index, part in enumerate(parts) if index not in inside]
    rest.insert(min(inside), table)
    return rest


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
    if sum(sum(map(bool, row)) > 1 for row in rows) < 2 or Counter("".join(cells)) != Counter(
        drawn
    ):
        return False
    lengths = [len(cell) for cell in cells]
    if reads_as_prose([cell for row in table.rows for cell in row if cell]):
        return False
    if sum("".join(row) in drawn for row in rows) >= len(rows) * 0.7:
        return True
    is_full = len(cells) >= sum(map(len, rows)) * 0.7
    is_intact = sum(cell in drawn for cell in cells) >= len(cells) * 0.9
    return len(cells) >= 6 and is_full and is_intact and median(lengths) <= 20
