"""Handing a file to the reader for its format. Parsers are imported only when needed."""

import logging

from bot.documents.content import Content
from bot.documents.readers.encoding import decode
from bot.documents.readers.formats import binary_format, text_format
from bot.documents.readers.markdown import read_markdown
from bot.documents.readers.raw import MEGABYTE, RawFile, UnreadableError
from bot.documents.readers.text import read_text
from bot.documents.sources.source import Failed, Found
from bot.settings.reading import ReadingSettings

logger = logging.getLogger(__name__)


def read_file(raw: RawFile, settings: ReadingSettings) -> list[Found | Failed]:
    """One item for an ordinary file, and one for each member of a zip. Bad input never raises."""
    try:
        if len(raw.data) > settings.max_file_mb * MEGABYTE:
            raise UnreadableError("It is too large.")
        if binary_format(raw) == "pdf":
            import pypdfium2

            from bot.documents.readers.outline import Outline

            outline = Outline()
            for number, page in enumerate(pypdfium2.PdfDocument(raw.data), 1):
                outline.page = number
                outline.add(page.get_textpage().get_text_range())
            content = Content(raw.fallback_title, "pdf", outline.blocks)
        else:
            text = decode(raw, settings)
            kind = text_format(raw, text)
            from bot.documents.readers.html import read_html

            reader = {"html": read_html, "markdown": read_markdown}.get(kind, read_text)
            content = reader(text, raw.fallback_title)
        if not content.blocks:
            raise UnreadableError("It has no text in it.")
        return [Found(raw.name, content, raw.url)]
    except Exception as error:
        return [Failed(raw.name, str(error))]
