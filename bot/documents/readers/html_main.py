"""Telling a page's content from its menus, banners and footers."""

import re

from lxml.html import HtmlElement

_UNSEEN = {
    *("head", "script", "style", "template", "svg", "canvas", "iframe", "object", "select"),
    *("noscript", "textarea", "rp", "annotation"),
}
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_UNSEEN_CLASSES = {"sr-only", "visually-hidden", "headerlink", "hash-link", "mw-editsection"}
_MAIN = (
    "//*[@id='main-content' or @id='mw-content-text' or @itemprop='articleBody']",
    "//main | //*[@role='main']",
    "//article",
    "//*[@id='content' or @id='main']",
)
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "search", "dialog", "menu", "menubar"}
_FURNITURE_NAME = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navigation|menu|sidebar|sphinxsidebar|breadcrumbs?|footer|toc|"
    r"masthead|pagination|cookies?|consent|share|social|skip|related|feedback)(?:$|[\s_-])",
    re.IGNORECASE,
)
_SURELY_FURNITURE = re.compile(
    r"(?:^|\s)(?:(?:site-|page-)?footer|nav(?:header|footer)|"
    r"cookie[_-]?(?:banner|notice|consent|bar))(?:$|\s)",
    re.I,
)


def drop_unseen(root: HtmlElement) -> None:
    """Remove what a reader of the page never sees. Closed tabs and accordions can be opened."""
    for element in list(root.iterdescendants()):
        classes = element.get("class") or ""
        openable = element.get("role") in ("tabpanel", "region") or re.search(
            "tab|accordion|collaps|expand|answer|panel", classes
        )
        hidden = element.get("hidden") in ("", "hidden") or _HIDING_STYLE.search(
            element.get("style") or ""
        )
        if (
            not isinstance(element.tag, str)
            or element.tag in _UNSEEN
            or _UNSEEN_CLASSES.intersection(classes.split())
            or (hidden and not openable and element.tag != "body")
            or (element.tag == "a" and element.text_content().strip() in ("#", "¶", "§"))
        ):
            element.drop_tree()


def main_content(root: HtmlElement) -> HtmlElement:
    main = _marked_main(root)
    whole = _length(main)
    stack = list(main)
    while stack:
        element = stack.pop()
        if _is_furniture(element, whole, in_main=main is not root):
            element.drop_tree()
        elif element.tag not in ("pre", "code"):
            stack.extend(element)
    return main


def _marked_main(root: HtmlElement) -> HtmlElement:
    """The element that the page marks as its content, if it holds a fair part of the text."""
    unlinked = _length(root) - _linked_length(root)
    for path in _MAIN:
        found = root.xpath(path)
        share = 0.7 if path == "//article" else 0.15
        if len(found) == 1 and _length(found[0]) > unlinked * share:
            return found[0]
    return root


def _is_furniture(element: HtmlElement, whole: int, in_main: bool) -> bool:
    tag = element.tag
    if tag == "nav" or element.get("role") in _FURNITURE_ROLES:
        return True
    if tag == "button":
        return element.get("aria-expanded") is None and _length(element) < 20
    if tag == "a":
        is_within_page = (element.get("href") or "").startswith("#")
        return is_within_page and element.text_content().startswith("Skip to")
    if tag not in ("div", "ul", "ol", "section", "header", "footer", "aside", "td", "table", "p"):
        return False
    names = f"{element.get('id') or ''} {element.get('class') or ''}"
    sure = tag == "footer" or _SURELY_FURNITURE.search(names)
    likely = tag in ("header", "aside") or _FURNITURE_NAME.search(names)
    if not (sure or likely or (tag == "ul" and not in_main)):
        return False
    length, linked = _length(element), _linked_length(element)
    if sure:
        in_quote = element.getparent().tag in ("blockquote", "figure")
        return length < whole and not in_quote and "footnote" not in names
    if in_main and element.find(".//h1") is not None:
        return False
    return length < whole and linked > length * (0.5 if likely else 0.9)


def _length(element: HtmlElement) -> int:
    return len("".join(element.text_content().split()))


def _linked_length(element: HtmlElement) -> int:
    return sum(_length(link) for link in element.iter("a"))
