"""PDF files: text in reading order with its pages, headings and tables, and OCR for scans."""

import re
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from bot.documents.content import Content
from bot.documents.readers.metadata import author_name, document_title, iso_date, tags_of
from bot.documents.readers.ocr import recognise
from bot.documents.readers.outline import Outline
from bot.documents.readers.pdf_lines import page_text
from bot.documents.readers.pdf_margins import without_running_lines
from bot.documents.readers.pdf_paragraphs import finish_sentence, paragraphs
from bot.documents.readers.pdf_parts import Line, Part
from bot.documents.readers.pdf_tables import with_tables
from bot.documents.readers.pdf_writer import PageWriter
from bot.documents.readers.raw import ENCRYPTED, RawFile, UnreadableError, check_pages
from bot.settings.reading import ReadingSettings

_LONGEST_STAMP = 120
"""A scan can carry this many characters of real text, such as a scanner's stamp."""
_FEWEST_PAGES_WITH_A_COVER = 4
_NO_TEXT_LAYER = "no text layer"
_GARBLED = re.compile("[\x00-\x1f\ue000-\uf8ff\ufffd]")
"""What a font with no map to Unicode gives. A page that is mostly this is read as a scan."""


@dataclass(slots=True)
class _Pages:
    lines: list[Line] = field(default_factory=list)
    parts: dict[int, list[Part]] = field(default_factory=dict)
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
    outline, cover_title = _outline(raw.data, pages)
    warnings = [f"I couldn't read {_listed(n)}: {cause}" for cause, n in pages.unread.items()]
    if warnings and not outline.blocks:
        raise UnreadableError(" ".join(warnings))
    if pages.scanned:
        warnings.append(f"I read {_listed(list(pages.scanned))} by OCR, which can make mistakes.")
    return Content(
        document_title(
            about["Title"], document_title(cover_title or outline.sole_heading, raw.fallback_title)
        ),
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
    found = page_text(page)
    pages.parts[number], pages.heights[number] = found.parts, found.height
    text = "".join(line.text for line in found.lines)
    if len(_GARBLED.findall(text)) * 2 > len(text):
        pages.parts[number], text = [], ""
    else:
        pages.lines += found.lines
    if len(text) > _LONGEST_STAMP or not _looks_scanned(page, has_text=bool(text)):
        return
    try:
        recognised = recognise(page, settings.ocr_languages)
    except UnreadableError as error:
        pages.unread[f"{_NO_TEXT_LAYER}. {error}"].append(number)
        return
    if sum(map(len, recognised)) > len(text) * 1.5:
        pages.scanned[number], pages.parts[number] = recognised, []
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


def _outline(data: bytes, pages: _Pages) -> tuple[Outline, str | None]:
    """The text, and the title on its cover."""
    writer = PageWriter(pages.lines)
    parts_by_page = with_tables(data, pages.parts)
    kept = without_running_lines(parts_by_page, pages.heights, writer.body_size)
    items = {number: paragraphs(parts) for number, parts in kept.items()}
    for number in items:
        finish_sentence(items[number], items.get(number + 1, []), writer.body_size)
    title = None
    for number, on_page in items.items():
        writer.outline.page = number
        for text in pages.scanned.get(number, ()):
            writer.outline.add(text)
        if number == 1 and len(items) >= _FEWEST_PAGES_WITH_A_COVER and writer.is_cover(on_page):
            title = writer.add_cover(on_page)
        else:
            writer.add_page(on_page)
    return writer.outline, title
