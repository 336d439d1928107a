"""The XML parts of Office files, and what such a file says of itself."""

from typing import Any

from lxml import etree

from bot.documents.content import Block, Content
from bot.documents.readers.archive import Archive
from bot.documents.readers.metadata import author_name, document_title, iso_date, tags_of

Element = Any


def office_content(
    archive: Archive, kind: str, blocks: tuple[Block, ...], title: str, warnings: list[str]
) -> Content:
    """`title` is used where the file states none."""
    about = {local_name(field): field.text for field in xml_part(archive, "docProps/core.xml")}
    return Content(
        document_title(about.get("title"), title),
        kind,
        blocks,
        author=author_name(about.get("creator")),
        date=iso_date(about.get("modified") or about.get("created")),
        tags=tags_of(about.get("keywords")),
        warnings=tuple(warnings),
    )


def xml_part(archive: Archive, path: str) -> Element:
    """An element with no children where the part is absent."""
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True)
    return etree.fromstring(archive.read(path) if path in archive else b"<absent/>", parser)


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]
