"""Handing a file to the reader for its format. Parsers are imported only when needed."""

import logging
from collections.abc import Iterator
from dataclasses import replace

from bot.documents.content import Content
from bot.documents.readers.archive import Allowance, Archive
from bot.documents.readers.code import read_code
from bot.documents.readers.delimited import read_delimited
from bot.documents.readers.encoding import decode
from bot.documents.readers.formats import binary_format, is_readable_name, text_format
from bot.documents.readers.markdown import read_markdown
from bot.documents.readers.ocr import read_picture
from bot.documents.readers.raw import RawFile, UnreadableError, check_size
from bot.documents.readers.rst import read_rst
from bot.documents.readers.slack_export import export_root, read_export
from bot.documents.readers.structured import read_json, read_yaml
from bot.documents.readers.text import read_text
from bot.documents.sources.source import Failed, Found
from bot.settings.reading import ReadingSettings

logger = logging.getLogger(__name__)

_DAMAGED = "It is damaged, or saved in a way that I can't read. Export it again and add that."
_TEXT_READERS = {
    "code": read_code,
    "csv": read_delimited,
    "json": read_json,
    "markdown": read_markdown,
    "rst": read_rst,
    "text": read_text,
    "yaml": read_yaml,
}


def read_file(raw: RawFile, settings: ReadingSettings) -> list[Found | Failed]:
    """One item for an ordinary file, and one for each member of a zip. Bad input never raises."""
    return _read(raw, settings, Allowance(settings), depth=0)


def _read(
    raw: RawFile, settings: ReadingSettings, allowance: Allowance, depth: int
) -> list[Found | Failed]:
    try:
        check_size(len(raw.data), settings)
        if not raw.data:
            raise UnreadableError("It is empty, with no text. Export or download it again.")
        kind = binary_format(raw)
        if kind == "zip":
            items = list(_members(raw, settings, allowance, depth + 1))
            if not items:
                raise UnreadableError("There is no document in it that I can read.")
            return items
        content = _content(raw, kind, settings, allowance, depth)
        if not content.blocks:
            raise UnreadableError("It has no text in it. Check that it is the file you meant.")
        return [Found(raw.name, content, raw.url)]
    except UnreadableError as error:
        return [Failed(raw.name, str(error))]
    except MemoryError:
        # Whoever set the limit on memory knows what to say.
        raise
    except Exception as error:
        # Parsers fail in many ways on damaged files, and their messages can quote the document.
        logger.info("A reader failed with %s", type(error).__name__)
        return [Failed(raw.name, _DAMAGED)]


def _members(
    raw: RawFile, settings: ReadingSettings, allowance: Allowance, depth: int
) -> Iterator[Found | Failed]:
    _check_depth(depth, settings)
    archive = Archive(raw.data, allowance)
    if (root := export_root(archive)) is not None:
        yield from read_export(archive, root, raw.name, settings)
        return
    for name in filter(is_readable_name, archive.names):
        source = f"{raw.name}/{name}"
        try:
            check_size(archive.size(name), settings)
            member = RawFile(source, archive.read(name), url=raw.url)
        except UnreadableError as error:
            yield Failed(source, str(error))
        else:
            yield from _read(member, settings, allowance, depth)


def _check_depth(depth: int, settings: ReadingSettings) -> None:
    if depth > settings.max_zip_depth:
        raise UnreadableError(
            f"It is packed more than {settings.max_zip_depth} levels deep. "
            "Unpack it first, or raise FOOTNOTE_MAX_ZIP_DEPTH."
        )


def _content(
    raw: RawFile, kind: str | None, settings: ReadingSettings, allowance: Allowance, depth: int
) -> Content:
    if kind == "pdf":
        from bot.documents.readers.pdf import read_pdf

        return read_pdf(raw, settings)
    if kind == "picture":
        return read_picture(raw, settings.ocr_languages)
    if kind == "xlsx":
        from bot.documents.readers.xlsx import read_xlsx

        return read_xlsx(Archive(raw.data, allowance), raw.fallback_title)
    if kind is not None:
        from bot.documents.readers.office import read_docx, read_pptx

        archive = Archive(raw.data, allowance)
        return read_docx(raw, archive) if kind == "docx" else read_pptx(raw, archive, settings)
    text, warnings = decode(raw, settings)
    kind = text_format(raw, text)
    if kind == "email":
        from bot.documents.readers.mail import read_mail

        def read_attachment(attachment: RawFile) -> list[Found | Failed]:
            _check_depth(depth + 1, settings)
            return _read(attachment, settings, allowance, depth + 1)

        return read_mail(raw, settings, read_attachment)
    if kind == "html":
        from bot.documents.readers.html import read_html

        content = read_html(text, raw.fallback_title)
    else:
        # A program or a data file is known by its whole name.
        title = raw.file_title if kind in ("code", "json", "yaml") else raw.fallback_title
        content = _TEXT_READERS[kind](text, title)
    return replace(content, warnings=content.warnings + warnings)
