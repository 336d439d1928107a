"""Telling a PDF's headings from its text, and carrying a table's header from page to page."""

import re
from collections import Counter
from dataclasses import replace

from bot.documents.content import BlockKind
from bot.documents.readers.outline import LIST_MARKER, Outline, one_line
from bot.documents.readers.pdf_paragraphs import Joiner, Paragraph, box_of
from bot.documents.readers.pdf_parts import Line, Table
from bot.documents.readers.sheet import is_figure

_LONGEST_HEADING = 150
_MOST_COVER_LINES = 12
_CAPTION = re.compile(r"(figure|fig\.|table|example|note)\b", re.IGNORECASE)
_DOT_LEADER = re.compile(r"(?: ?\.){5,}")
_COLUMN_DRIFT = 25


class PageWriter:
    def __init__(self, every_line: list[Line]) -> None:
        self.outline = Outline()
        characters: Counter[tuple[float, bool]] = Counter()
        for line in every_line:
            characters[line.size, line.is_bold] += len(line.text)
        self.body_size, self._body_is_bold = max(
            characters, key=characters.__getitem__, default=(10.0, False)
        )
        self._joiner = Joiner(every_line)
        self._open_table: Table | None = None

    def is_cover(self, items: list[Paragraph | Table]) -> bool:
        """A few lines, most of them in large type."""
        lines = [line for item in items if isinstance(item, list) for line in item]
        large = sum(line.size > self.body_size * 1.15 for line in lines)
        has_table = any(isinstance(item, Table) for item in items)
        return not has_table and 1 < len(lines) <= _MOST_COVER_LINES and large * 2 > len(lines)

    def add_cover(self, items: list[Paragraph | Table]) -> str:
        """Returns the title. Authors and dates in large type are no headings over what follows."""
        texts = [(item[0].size, self._text(item)) for item in items if isinstance(item, list)]
        for _, text in texts:
            self.outline.add(text)
        return one_line(max(texts, key=lambda sized: sized[0])[1])

    def add_page(self, items: list[Paragraph | Table]) -> None:
        carried, self._open_table = self._open_table, None
        bold_rows = Counter(_row(i) for i in items if isinstance(i, list) and i[0].is_bold)
        for item in items:
            if isinstance(item, Table):
                if carried and _carries_on(item, carried):
                    item = replace(item, rows=[carried.rows[0], *item.rows])
                self._add_table(item)
                carried, self._open_table = None, item
                continue
            text = self._text(item)
            # Several bold labels side by side are the header of a table or a figure.
            if self._is_heading(item, text) and bold_rows[_row(item)] < 3:
                # The larger the type, the higher the heading.
                self.outline.heading(text, -round(item[0].size))
                carried = self._open_table = None
            else:
                self.outline.add(text, _kind(item, text))
                carried = carried if len(item) == 1 and not _CAPTION.match(text) else None

    def _add_table(self, table: Table) -> None:
        for title in table.titles:
            self.outline.add(self._joiner.cell(title))
        self.outline.table(
            [_DOT_LEADER.sub("", self._joiner.cell(cell)) for cell in row] for row in table.rows
        )

    def _text(self, lines: Paragraph) -> str:
        return _DOT_LEADER.sub(" …", self._joiner.text(lines))

    def _is_heading(self, lines: Paragraph, text: str) -> bool:
        first, scale = lines[0], lines[0].size / max(self.body_size, 1)
        is_bolder = all(line.is_bold for line in lines) and not self._body_is_bold
        stands_out = scale > 1.15 or (is_bolder and scale >= 0.95)
        is_short = len(lines) <= 3 and len(text) <= _LONGEST_HEADING and len(first.spans) <= 2
        is_name = re.search(r"[^\W\d]{2}", text) and text[-1] not in ".,;" and not text[0].islower()
        is_other = _CAPTION.match(text) or "…" in text or first.is_sideways
        return bool(stands_out and is_short and is_name and not is_other)


def _carries_on(table: Table, before: Table) -> bool:
    first, header = table.rows[0], before.rows[0]
    is_data = not table.has_header or any(map(is_figure, first))
    in_line = abs(table.box.left - before.box.left) < _COLUMN_DRIFT
    is_header = first != header and not any(map(is_figure, header))
    return len(first) == len(header) and is_header and is_data and in_line


def _row(lines: Paragraph) -> int:
    return round(box_of(lines).middle / 4)


def _kind(lines: Paragraph, text: str) -> BlockKind:
    if all(line.is_monospaced for line in lines):
        return BlockKind.CODE
    return BlockKind.LIST if LIST_MARKER.match(text) else BlockKind.PROSE
