"""PDF files: text in reading order with its pages, headings and tables, and OCR for scans."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from bot.documents.content import BlockKind, Content
from bot.documents.readers.metadata import author_name, document_title, iso_date, tags_of
from bot.documents.readers.ocr import recognise
from bot.documents.readers.outline import LIST_MARKER, Outline
from bot.documents.readers.pdf_lines import page_lines
from bot.documents.readers.pdf_margins import without_running_lines
from bot.documents.readers.pdf_paragraphs import Joiner, Paragraph, box_of, paragraphs
from bot.documents.readers.pdf_parts import UNMAPPED, Line, Part, Table
from bot.documents.readers.pdf_tables import with_tables
from bot.documents.readers.raw import ENCRYPTED, RawFile, UnreadableError, check_pages
from bot.documents.readers.sheet import is_figure
from bot.settings.reading import ReadingSettings

_LONGEST_STAMP = 120
"""A scan can carry this many characters of real text, such as a scanner's stamp."""
_LONGEST_HEADING = 150
_CAPTION = re.compile(r"(figure|fig\.|table|example|note)\b", re.IGNORECASE)
_DOT_LEADER = re.compile(r"(?: ?\.){5,}")
_COLUMN_DRIFT = 25
_NO_TEXT_LAYER = "no text layer"


@dataclass(slots=True)
class _Pages:
    lines: dict[int, list[Line]] = field(default_factory=dict)
    heights: dict[int, float] = field(default_factory=dict)
    scanned: dict[int, list[str]] = field(default_factory=dict)
    unread: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """The pages that could not be read, by cause."""


def read_pdf(raw: RawFile, settings: ReadingSettings) -> Content:
    pages = _Pages()
    with closing(_open(raw.data)) as document:
        check_pages(len(document), settings)
        about = {key: _stated(document, key) for key in ("Title", "Author", "Keywords")}
        date = iso_date(_stated(document, "ModDate") or _stated(document, "CreationDate"))
        for number in range(1, len(document) + 1):
            try:
                with closing(document[number - 1]) as page:
                    _read_page(page, number, pages, settings)
            except pypdfium2.PdfiumError:
                pages.unread["damaged. Export the file again."].append(number)
    outline = _outline(raw.data, pages)
    warnings = [f"I couldn't read {_listed(n)}: {cause}" for cause, n in pages.unread.items()]
    if warnings and not outline.blocks:
        raise UnreadableError(" ".join(warnings))
    if pages.scanned:
        warnings.append(f"I read {_listed(list(pages.scanned))} by OCR, which can make mistakes.")
    return Content(
        document_title(about["Title"], outline.sole_heading or raw.fallback_title),
        "pdf",
        outline.blocks,
        author=author_name(about["Author"]),
        date=date,
        tags=tags_of(about["Keywords"]),
        warnings=tuple(warnings),
    )


def _open(data: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise UnreadableError(ENCRYPTED) from None
        raise UnreadableError("It is damaged or cut short. Export or download it again.") from None


def _stated(document: Any, key: str) -> str:
    try:
        return str(document.get_metadata_value(key))
    except UnicodeError:
        return ""


def _read_page(page: Any, number: int, pages: _Pages, settings: ReadingSettings) -> None:
    lines, pages.heights[number] = page_lines(page)
    text = "".join(line.text for line in lines)
    if len(re.findall(f"[{UNMAPPED}-\x1f\ue000-\uf8ff\ufffd]", text)) * 2 > len(text):
        lines, text = [], ""
    pages.lines[number] = lines
    if len(text) > _LONGEST_STAMP or not _looks_scanned(page, has_text=bool(text)):
        return
    try:
        recognised = recognise(page, settings.ocr_languages)
    except UnreadableError as error:
        pages.unread[f"{_NO_TEXT_LAYER}. {error}"].append(number)
        return
    if sum(map(len, recognised)) > len(text) * 1.5:
        pages.scanned[number], pages.lines[number] = recognised, []
    elif not text:
        pages.unread[f"{_NO_TEXT_LAYER}, and OCR found no words."].append(number)


def _looks_scanned(page: Any, has_text: bool) -> bool:
    """A page with something drawn but no text, or with a picture over most of it."""
    if not has_text:
        return next(page.get_objects(), None) is not None
    width, height = page.get_size()
    pictures = (item.get_bounds() for item in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    return bool(sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in pictures) > width * height * 0.6)


def _listed(numbers: list[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    shown = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:20])
    return f"page{'s' if len(numbers) > 1 else ''} {shown}{' and more' if runs[20:] else ''}"


def _outline(data: bytes, pages: _Pages) -> Outline:
    every_line = [line for lines in pages.lines.values() for line in lines]
    body = _body_type(every_line)
    joiner = Joiner(every_line)
    outline = Outline()
    open_table: Table | None = None
    parts_by_page: dict[int, list[Part]] = with_tables(data, pages.lines)
    for number, parts in without_running_lines(parts_by_page, pages.heights, body[0]).items():
        outline.page = number
        for text in pages.scanned.get(number, ()):
            outline.add(text)
        open_table = _add_page(outline, paragraphs(parts), open_table, joiner, body)
    return outline


def _add_page(
    outline: Outline,
    items: list[Paragraph | Table],
    carried: Table | None,
    joiner: Joiner,
    body: tuple[float, bool],
) -> Table | None:
    """Returns the table that the next page may carry on, as this page may carry on `carried`."""
    open_table = None
    bold_rows = Counter(_row(item) for item in items if isinstance(item, list) and item[0].is_bold)
    for item in items:
        if isinstance(item, Table):
            if carried and _carries_on(item, carried):
                item = replace(item, rows=[carried.rows[0], *item.rows])
            outline.table(item.rows)
            carried, open_table = None, item
            continue
        text = _DOT_LEADER.sub(" …", joiner.text(item))
        # Several bold labels side by side are the header of a table or a figure.
        if _is_heading(item, text, body) and bold_rows[_row(item)] < 3:
            # The larger the type, the higher the heading.
            outline.heading(text, -round(item[0].size))
            carried = open_table = None
        else:
            outline.add(text, _kind(item, text))
            carried = carried if len(item) == 1 and not _CAPTION.match(text) else None
    return open_table


def _carries_on(table: Table, before: Table) -> bool:
    first, header = table.rows[0], before.rows[0]
    is_data = not table.has_header or any(map(is_figure, first))
    in_line = abs(table.box.left - before.box.left) < _COLUMN_DRIFT
    is_header = first != header and not any(map(is_figure, header))
    return len(first) == len(header) and is_header and is_data and in_line


def _body_type(lines: Iterable[Line]) -> tuple[float, bool]:
    """The size that most of the text is set in, and whether it is bold."""
    characters: Counter[tuple[float, bool]] = Counter()
    for line in lines:
        characters[line.size, line.is_bold] += len(line.text)
    return max(characters, key=characters.__getitem__, default=(10.0, False))


def _row(lines: Paragraph) -> int:
    return round(box_of(lines).middle / 4)


def _is_heading(lines: Paragraph, text: str, body: tuple[float, bool]) -> bool:
    first, (body_size, body_is_bold) = lines[0], body
    is_bolder = all(line.is_bold for line in lines) and not body_is_bold
    stands_out = first.size > body_size * 1.15 or (is_bolder and first.size >= body_size * 0.95)
    is_short = len(lines) <= 3 and len(text) <= _LONGEST_HEADING and len(first.spans) <= 2
    is_name = re.search(r"[^\W\d]{2}", text) and text[-1] not in ".,;" and not text[0].islower()
    is_other = _CAPTION.match(text) or "…" in text or first.is_sideways
    return bool(stands_out and is_short and is_name and not is_other)


def _kind(lines: Paragraph, text: str) -> BlockKind:
    if all(line.is_monospaced for line in lines):
        return BlockKind.CODE
    return BlockKind.LIST if LIST_MARKER.match(text) else BlockKind.PROSE
