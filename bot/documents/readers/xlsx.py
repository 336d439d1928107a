"""Excel workbooks, streamed row by row so that a large sheet costs little more than its text."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from lxml import etree

from bot.documents.content import Content
from bot.documents.readers.archive import Archive
from bot.documents.readers.cell_formats import BUILT_IN, Formatter, formatter, general
from bot.documents.readers.outline import Outline, one_line
from bot.documents.readers.properties import Element, local_name, office_content, xml_part
from bot.documents.readers.raw import UnreadableError
from bot.documents.readers.sheet import add_sheet, is_figure

Cells = dict[int, dict[int, str]]

_WORKBOOK = "xl/workbook.xml"
_REFERENCE = re.compile(r"([A-Z]{1,3})(\d+)")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_UNNAMED_SHEET = re.compile(r"(sheet|tabelle|feuil|hoja|foglio|blad|лист) ?\d*", re.IGNORECASE)
_LARGEST_MERGE = 2000
_LONGEST_REPEATED = 120


def read_xlsx(archive: Archive, fallback_title: str) -> Content:
    if _WORKBOOK not in archive:
        raise UnreadableError("It is a binary or damaged workbook. Save it as XLSX and add that.")
    workbook = _Workbook(archive)
    outline = Outline()
    hidden = []
    for name, path, is_hidden in workbook.sheets():
        if is_hidden:
            hidden.append(name)
        elif cells := workbook.cells(path):
            outline.leave(1)
            if not _UNNAMED_SHEET.fullmatch(name):
                outline.heading(name, 1)
            add_sheet(outline, _rows(cells))
    warnings = [f"I left out hidden sheets: {', '.join(hidden)}."] if hidden else []
    if workbook.uncalculated:
        warnings.append(
            f"Formulas with no saved result are left empty ({workbook.uncalculated:,}). "
            "Open the file in a spreadsheet program, save it and add it again."
        )
    return office_content(archive, "xlsx", outline.blocks, fallback_title, warnings)


class _Workbook:
    def __init__(self, archive: Archive) -> None:
        self.uncalculated = 0
        self._archive = archive
        self._root = xml_part(archive, _WORKBOOK)
        self._links = list(xml_part(archive, "xl/_rels/workbook.xml.rels"))
        self._strings = [_string(item) for item in self._stream(self._path("sharedStrings"), "si")]
        self._formats = self._read_formats()

    def sheets(self) -> Iterator[tuple[str, str, bool]]:
        targets = {link.get("Id"): _target(link) for link in self._links}
        for sheet in self._root.iterfind("{*}sheets/{*}sheet"):
            link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            is_hidden = sheet.get("state", "visible") != "visible"
            yield one_line(sheet.get("name", "")), targets.get(link, ""), is_hidden

    def cells(self, path: str) -> Cells:
        """The text of each cell that has some, by row and then column."""
        cells: Cells = defaultdict(dict)
        row = 0
        for element in self._stream(path, "row", "mergeCell"):
            if merged := element.get("ref"):
                _fill_merged(cells, merged)
                continue
            stated = element.get("r", "")
            row = int(stated) if stated.isdecimal() and len(stated) < 8 else row + 1
            column = 0
            for cell in element:
                reference = cell.get("r")
                column = _column(reference.rstrip("0123456789")) if reference else column + 1
                if len(cell) and (text := self._value(cell)):
                    cells[row][column] = text
        return cells

    def _value(self, cell: Element) -> str:
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            return _string(cell)
        value: str | None = cell.findtext("{*}v")
        if not value:
            self.uncalculated += kind == "n" and cell.find("{*}f") is not None
            return ""
        if kind == "s":
            if not value.strip().isdecimal() or int(value) >= len(self._strings):
                raise UnreadableError("Some of its text is missing or damaged. Save it again.")
            return self._strings[int(value)]
        if kind == "b":
            return "TRUE" if value == "1" else "FALSE"
        if kind == "n":
            try:
                return self._formats.get(cell.get("s", "0"), general)(float(value))
            except (ValueError, ArithmeticError):
                return one_line(value)
        return one_line(value)

    def _read_formats(self) -> dict[str, Formatter]:
        styles = xml_part(self._archive, self._path("styles"))
        codes = {str(number): code for number, code in BUILT_IN.items()}
        for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
            codes[custom.get("numFmtId")] = custom.get("formatCode", "")
        options = self._root.iterfind("{*}workbookPr")
        from_1904 = any(option.get("date1904") in ("1", "true") for option in options)
        return {
            str(index): formatter(codes.get(style.get("numFmtId"), ""), from_1904)
            for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        }

    def _path(self, relation: str) -> str:
        links = (link for link in self._links if link.get("Type", "").endswith(f"/{relation}"))
        return next(map(_target, links), "")

    def _stream(self, path: str, *tags: str) -> Iterator[Element]:
        if path not in self._archive:
            return
        with self._archive.open(path) as part:
            wanted = [f"{{*}}{tag}" for tag in tags]
            for _, element in etree.iterparse(part, tag=wanted, resolve_entities=False):
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]


def _target(link: Element) -> str:
    target: str = link.get("Target", "")
    return posixpath.normpath(posixpath.join("xl", target)).lstrip("/")


def _string(item: Element) -> str:
    """Without the phonetic guides that Japanese workbooks keep beside their text."""
    runs = (run.text or "" for run in item.iter("{*}t") if local_name(run.getparent()) != "rPh")
    return one_line(_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), "".join(runs)))


@lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters[::-1]))


def _fill_merged(cells: Cells, merged: str) -> None:
    """Repeat a merged label in the rows and columns that it covers. A title stays one cell."""
    corners = [(int(row), _column(letters)) for letters, row in _REFERENCE.findall(merged)]
    if len(corners) != 2:
        return
    (top, left), (bottom, right) = corners
    text = cells.get(top, {}).get(left, "")
    if not text or len(text) > _LONGEST_REPEATED:
        return
    if len(cells[top]) == 1 or is_figure(text):
        right = left
    if (bottom - top + 1) * (right - left + 1) <= _LARGEST_MERGE:
        for row in filter(cells.__contains__, range(top, bottom + 1)):
            cells[row].update(dict.fromkeys(range(left, right + 1), text))


def _rows(cells: Cells) -> Iterator[list[str]]:
    used = sorted({column for row in cells.values() for column in row})
    places = {column: place for place, column in enumerate(used)}
    previous = 0
    for number in sorted(cells):
        if number > previous + 1:
            yield []
        previous = number
        row = cells.pop(number)
        yield [row.get(column, "") for column in used[: places[max(row)] + 1]]
