"""Finding the titles, headers and tables in a sheet of cells."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, zip_longest

from bot.documents.readers.outline import Outline

Row = Sequence[str]

_NUMBER = re.compile(r"[-+−(]?[$€£¥]? ?[-−]?\d[\d.,'’ :/-]*[%)€]?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_UNIT = re.compile(r"[(\[][^\d()]{1,24}[)\]]|(?:in )?(?:[$€£¥%]|USD|EUR|GBP|CHF|JPY|CAD|AUD)[km]?")
_INNERMOST_LEVEL = 3
_LONGEST_TITLE = 120
_MOST_HEADER_ROWS = 3
_LOOK_AHEAD = 8


def is_figure(cell: str) -> bool:
    """A number or a date. A year is as often a column's name."""
    return bool(_NUMBER.fullmatch(cell)) and not _YEAR.fullmatch(cell)


def add_sheet(outline: Outline, sheet: Iterable[Row]) -> None:
    """An empty row alone never ends a table: what follows it must look like a new header."""
    rows: list[Row] = []
    after_gap: set[int] = set()
    for row in sheet:
        if any(row):
            rows.append(row)
        else:
            after_gap.add(len(rows))
    if all(_filled(row) == 1 for row in rows):
        _add_single_column(outline, rows)
        return
    start = 0
    while start < len(rows):
        header = _find_header(rows, start, after_gap)
        end = _find_end(rows, header, after_gap)
        _add_titles(outline, rows[start:header], has_table=header < end)
        outline.table(_with_joined_header(rows[header:end]))
        start = end


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _add_single_column(outline: Outline, rows: list[Row]) -> None:
    cells = [cell for row in rows for cell in row if cell]
    if any(len(cell) > _LONGEST_TITLE for cell in cells):
        for cell in cells:
            outline.add(cell)
    else:
        outline.table([cell] for cell in cells)


def _find_header(rows: list[Row], start: int, after_gap: set[int]) -> int:
    first = next((i for i in range(start, len(rows)) if not _is_title(rows, i)), len(rows))
    is_title = _is_title_in_cells(rows[first : first + 3], is_apart=first + 1 in after_gap)
    return first + 1 if is_title else first


def _is_title_in_cells(rows: list[Row], is_apart: bool) -> bool:
    """Such as `Hotel caps, 2024`, which its comma divides, over the names of more columns."""
    if len(rows) < 3:
        return False
    title, names, values = rows
    width = _filled(title)
    is_short = len(set(title[:width]) - {""}) == width < _filled(names)
    are_names = not any(map(is_figure, names)) and (is_apart or any(map(is_figure, values)))
    return is_short and are_names and not any(map(_UNIT.fullmatch, names))


def _is_title(rows: list[Row], index: int) -> bool:
    """A lone cell, or a note such as `Exported by: | Ana` over a wider table."""
    cells = [cell for cell in rows[index] if cell]
    if len(cells) != 2:
        return len(cells) == 1
    if _names_two_groups(rows[index : index + 3]):
        return False
    widest = max(map(_filled, rows[index : index + _LOOK_AHEAD]))
    return widest > 4 or (widest > 2 and cells[0].endswith(":"))


def _names_two_groups(rows: list[Row]) -> bool:
    """Such as `2023` and `2024`, each over several columns."""
    first, second = (column for column, cell in enumerate(rows[0]) if cell)
    are_wide = len(rows) == 3 and first + 1 < second < len(rows[1]) - 1
    return are_wide and not rows[0][first].endswith(":") and _groups_columns(*rows)


def _find_end(rows: list[Row], header: int, after_gap: set[int]) -> int:
    """Where the titles of the next table begin, or the notes under the last one."""
    last = header
    for index in range(header + 1, len(rows)):
        if _is_title(rows, index):
            continue
        gaps = after_gap.intersection(range(last + 1, index + 1))
        if rows[index] == rows[header]:
            return min(gaps, default=last + 1)
        if last > header and (gaps or index > last + 1):
            has_title = bool(gaps) and index > min(gaps)
            body = rows[max(header + 1, last - _LOOK_AHEAD) : last + 1]
            if _starts_table(rows[index], body, has_title):
                return min(gaps, default=last + 1)
        last = index
    return min((gap for gap in after_gap if last < gap < len(rows)), default=len(rows))


def _starts_table(row: Row, body: list[Row], has_title: bool) -> bool:
    if any(map(is_figure, row)):
        return False
    columns = list(zip_longest(*body, fillvalue=""))
    figures = [sum(map(is_figure, column)) * 2 > _filled(column) for column in columns]
    names_over_figures = sum(
        numeric and len(cell) > 3 for cell, numeric in zip(row, figures, strict=False)
    )
    if names_over_figures * 2 > sum(figures):
        return True
    return has_title and _filled(row) not in map(_filled, body)


def _add_titles(outline: Outline, rows: list[Row], has_table: bool) -> None:
    """Titles name the section, so that they travel with every part of a long table."""
    lines = [" ".join(filter(None, row)).removeprefix("# ") for row in rows]
    titles = [
        line
        for line in lines
        if has_table and len(line) <= _LONGEST_TITLE and not re.search(r"^[(*]|\.$|: ", line)
    ][-2:]
    for line in lines:
        if line in titles:
            outline.heading(line, _INNERMOST_LEVEL - titles[::-1].index(line))
        else:
            outline.add(line)


def _groups_columns(top: Row, names: Row, values: Row) -> bool:
    """Saved as CSV, a merged header cell leaves empty ones after it."""
    has_holes = _filled(top) < _filled(names) - 1
    return has_holes and not any(map(is_figure, names)) and any(map(is_figure, values))


def _qualifies_header(header: Row, row: Row, values: Row) -> bool:
    """Whether `row` holds units, or names for the columns that the header leaves out."""
    are_units = all(map(_UNIT.fullmatch, filter(None, row)))
    fills_in = any(name and not above for above, name in zip_longest(header, row))
    are_names = fills_in and not row[0] and not any(map(is_figure, row))
    return (are_units or are_names) and any(map(is_figure, values))


def _with_joined_header(rows: list[Row]) -> list[Row]:
    """A header with merged cells, which repeat their text, goes on in the row below."""
    if len(rows) > 2 and _groups_columns(*rows[:3]):
        groups = list(rows[0])
        for column in range(1, len(groups)):
            groups[column] = groups[column] or groups[column - 1]
        rows = [groups, *rows[1:]]
    depth = 1
    while depth < min(_MOST_HEADER_ROWS, len(rows) - 1):
        is_merged = any(left and left == right for left, right in pairwise(rows[depth - 1]))
        if not is_merged or any(map(is_figure, rows[depth])) or _filled(rows[depth]) == 1:
            break
        depth += 1
    if depth < len(rows) - 1 and _qualifies_header(*rows[depth - 1 : depth + 2]):
        depth += 1
    columns = zip_longest(*rows[:depth], fillvalue="")
    return [[" ".join(dict.fromkeys(filter(None, names))) for names in columns], *rows[depth:]]
