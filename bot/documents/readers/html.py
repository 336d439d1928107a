"""Web pages and HTML exports: the content, without the site around it."""

import re

import lxml.html
from lxml import etree
from lxml.html import HtmlElement

from bot.documents.content import Content
from bot.documents.readers.html_blocks import add_element, text_of
from bot.documents.readers.html_main import drop_unseen, main_content
from bot.documents.readers.metadata import iso_date, short_text, tags_of
from bot.documents.readers.outline import Outline, clean

_DATE_NAMES = (
    *("article:modified_time", "last-modified", "dcterms.modified", "datemodified"),
    *("article:published_time", "date", "dc.date", "datepublished"),
)
# libxml2 drops whatever follows these, where browsers carry on.
_EARLY_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)


def read_html(text: str, fallback_title: str) -> Content:
    root = _parse(text)
    meta = {
        (tag.get("name") or tag.get("property") or tag.get("itemprop") or "").lower(): value
        for tag in root.iter("meta")
        if (value := tag.get("content"))
    }
    page_title = short_text(root.findtext("head/title")) or short_text(meta.get("og:title"))
    author = meta.get("author") or root.xpath("string(//*[@class='author' or @rel='author'])")
    dates = [
        *(meta.get(name) for name in _DATE_NAMES),
        *root.xpath("//header//time/@datetime"),
        root.xpath("string(//*[@class='page-metadata'])"),
    ]
    drop_unseen(root)
    headings = [text_of(heading) for heading in root.iter("h1")]
    outline = Outline()
    add_element(outline, main_content(root))
    return Content(
        _title(page_title, outline.opening_heading, headings) or fallback_title,
        "html",
        outline.blocks,
        author=short_text(author),
        date=next(filter(None, map(iso_date, dates)), None),
        tags=tags_of(meta.get("keywords")),
    )


def add_html(outline: Outline, text: str) -> None:
    """All that a fragment or a mail shows, with no search for its main part."""
    root = _parse(text)
    drop_unseen(root)
    add_element(outline, root)


def _parse(text: str) -> HtmlElement:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    try:
        return lxml.html.document_fromstring(_EARLY_END.sub("", clean(text)).encode(), parser)
    except etree.ParserError:
        return lxml.html.Element("html")


def _title(page_title: str | None, opening: str | None, headings: list[str]) -> str | None:
    """A heading that the page's title repeats is that title without the site's name."""
    if not page_title:
        return opening or short_text(next(iter(headings), None))
    if opening and page_title.startswith(opening) and opening in headings:
        return opening
    return page_title
