"""Tables without rules, found by the cells of their lines standing in columns."""

import re
from collections.abc import Iterator
from functools import reduce

from bot.documents.readers.pdf_parts import Box, Line, Part, Table, reads_as_prose

_FEWEST_ROWS = 3
_MOST_HEADER_LINES = 3
_ITEM_NUMBER = re.compile(r"\(?\w{1,3}[.)]|\d+(\.\d+)+\.?|\W")


def with_aligned_tables(parts: list[Part]) -> Iterator[Part]:
    start = 0
    while start < len(parts):
        lines, rows = _aligned_run(parts, start)
        if _is_table(rows):
            box = reduce(Box.union, (line.box for line in lines))
            yield Table(rows, box, has_header=lines[0].is_bold and not lines[1].is_bold)
        else:
            yield from parts[start : start + max(len(lines), 1)]
        start += max(len(lines), 1)


def with_missed_header(before: list[Part], table: Table) -> list[Part]:
    """`before` and then `table`, which takes the bold lines just above it as its header."""
    for start in range(len(before) - 1, max(len(before) - _MOST_HEADER_LINES, 0) - 1, -1):
        lines, rows = _aligned_run(before, start)
        if len(lines) == len(before) - start and len(rows[0]) == len(table.rows[0]):
            last = lines[-1]
            is_over = -last.size < table.box.top - last.box.bottom < last.size * 2
            if is_over and all(line.is_bold for line in lines):
                header = [" ".join(names).strip() for names in zip(*rows, strict=True)]
                box = table.box.union(lines[0].box)
                return [*before[:start], Table([header, *table.rows], box, has_header=True)]
    return [*before, table]


def _aligned_run(parts: list[Part], start: int) -> tuple[list[Line], list[list[str]]]:
    """The lines from `start` whose spans each stand under one span of the first, as rows."""
    lines: list[Line] = []
    rows: list[list[str]] = []
    for index in range(start, len(parts)):
        line = parts[index]
        if not isinstance(line, Line):
            break
        if lines and not 0 < line.box.top - lines[-1].box.top < line.size * 3.5:
            break
        row = _row(line, lines[0] if lines else line)
        if row is None:
            break
        if len(line.spans) > 1:
            rows.append(row)
        elif lines and not row[0] and line.box.top - lines[-1].box.bottom < line.size / 2:
            # The second line of a cell.
            rows[-1] = [f"{a} {b}".strip() for a, b in zip(rows[-1], row, strict=True)]
        else:
            break
        lines.append(line)
    return lines, rows


def _row(line: Line, first: Line) -> list[str] | None:
    row = [""] * len(first.spans)
    for span in line.spans:
        columns = [
            column
            for column, above in enumerate(first.spans)
            if span.box.left < above.box.right and above.box.left < span.box.right
        ]
        if not columns or row[columns[0]]:
            return None
        # Cells that almost touch arrive as one span, which stays whole under its first column.
        row[columns[0]] = span.text
    return row


def _is_table(rows: list[list[str]]) -> bool:
    if len(rows) < _FEWEST_ROWS:
        return False
    is_list = len(rows[0]) == 2 and all(_ITEM_NUMBER.fullmatch(row[0]) for row in rows)
    return not is_list and not reads_as_prose([cell for row in rows for cell in row if cell])
