"""Tables without rules, found by the cells of their lines standing in columns."""

import re
from collections.abc import Iterator
from functools import reduce

from bot.documents.readers.pdf_parts import Box, Line, Part, Table, reads_as_prose

_FEWEST_ROWS = 3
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


def _aligned_run(parts: list[Part], start: int) -> tuple[list[Line], list[list[str]]]:
    """The lines from `start` whose spans each stand under one span of the first, as rows."""
    lines: list[Line] = []
    rows: list[list[str]] = []
    for index in range(start, len(parts)):
        line = parts[index]
        if not isinstance(line, Line) or len(line.spans) < 2:
            break
        if lines and not 0 < line.box.top - lines[-1].box.top < line.size * 3.5:
            break
        row = _row(line, lines[0] if lines else line)
        if row is None:
            break
        lines.append(line)
        rows.append(row)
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
