"""Markdown, with front matter."""

import re
from html import unescape
from typing import Any

from bot.documents.content import BlockKind, Content
from bot.documents.readers.metadata import iso_date, short_text, tags_of
from bot.documents.readers.outline import Outline, clean
from bot.documents.readers.text import unwrap
from bot.documents.table_rows import row_cells

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(.{0,20000}?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.S
)
_IMAGE = re.compile(r"!\[([^\[\]]*)\]\([^()]*\)")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_CODE_SPAN = re.compile(r"(`[^`\n]+`)")
_CODE_SPAN_OR_COMMENT = re.compile(rf"{_CODE_SPAN.pattern}|<!--(?:(?!<!--).)*?-->", re.DOTALL)
_ENTITY = re.compile(r"&#?\w{2,8};")
_HEADING_MARKUP = re.compile(r"\*\*|`|\{#[\w-]+\}$|</?(?:a|span|img|b|em|code)\b[^<>]*>")
_QUOTE_MARK = re.compile(r"^ {0,3}(?:> ?)+", re.MULTILINE)
# Anything else in angle brackets is more likely a placeholder, such as <your-token>.
_HTML = re.compile(
    r"\s*(?:<!--|</?(?:a|blockquote|br|center|details|div|dl|figure|h[1-6r]|img|li|ol|p|picture|"
    r"pre|section|span|style|summary|table|tbody|td|tr|ul)[\s/>])",
    re.IGNORECASE,
)
_DATE_KEYS = ("updated", "last_updated", "lastmod", "last_modified_at", "modified", "date")
_KNOWN_KEYS = {"title", "author", "authors", "tags", "keywords", *_DATE_KEYS}
_LAYOUT_KEY = re.compile(r"layout|slug|id|weight|permalink|draft|toc|template|(sidebar|nav|hide).*")


def read_markdown(text: str, fallback_title: str) -> Content:
    fields, body = _split_front_matter(clean(text))
    outline = Outline()
    _add_markdown(outline, body)
    heading = outline.opening_heading if body.lstrip().startswith("# ") else outline.sole_heading
    title = short_text(fields.get("title")) or heading or fallback_title
    details = Outline()
    details.add("\n".join(_detail_lines(fields)))
    authors = fields.get("author") or fields.get("authors")
    return Content(
        title,
        "markdown",
        details.blocks + outline.blocks,
        author=short_text(authors) or ", ".join(tags_of(authors)) or None,
        date=next(filter(None, (iso_date(short_text(fields.get(k))) for k in _DATE_KEYS)), None),
        tags=tags_of(fields.get("tags") or fields.get("keywords")),
    )


def _split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    """What merely looks like front matter, such as text between two rules, stays in the body."""
    found = _FRONT_MATTER.match(text)
    if not found:
        return {}, text
    import tomllib

    import yaml

    try:
        if found[1] == "+++":
            fields = {
                key: value if isinstance(value, list | dict) else str(value)
                for key, value in tomllib.loads(found[2]).items()
            }
        else:
            # Every value stays the text that was typed: `no` is not False, nor `1.10` 1.1.
            fields = yaml.load(found[2], yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, RecursionError):
        return {}, text
    if not isinstance(fields, dict):
        return {}, text
    return {key.lower(): value for key, value in fields.items()}, text[found.end() :]


def _detail_lines(fields: dict[str, Any]) -> list[str]:
    """Front matter such as an owner or a summary can answer a question too."""
    return [
        f"{key}: {shown}"
        for key, value in fields.items()
        if key not in _KNOWN_KEYS and not _LAYOUT_KEY.fullmatch(key)
        if (shown := value if isinstance(value, str) else ", ".join(tags_of(value)))
    ]


def _add_markdown(outline: Outline, text: str) -> None:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable("table").disable(["inline", "reference"])
    lines = text.split("\n")
    tokens = parser.parse(text)
    for index, token in enumerate(tokens):
        if token.level or token.map is None:
            continue
        source = "\n".join(lines[token.map[0] : token.map[1]])
        match token.type:
            case "heading_open":
                heading = _LINK.sub(r"\1", _inline(tokens[index + 1].content))
                outline.heading(_HEADING_MARKUP.sub("", heading), int(token.tag[1]))
            case "fence" | "code_block":
                outline.add(token.content, BlockKind.CODE)
            case "table_open":
                header, _, *rows = f"{_inline(source)}\n".split("\n")
                outline.table(_cells(row) for row in (header, *rows))
            case "html_block" if _HTML.match(source):
                from bot.documents.readers.html import add_html

                add_html(outline, source)
            case "bullet_list_open" | "ordered_list_open":
                has_code = "```" in source or "~~~" in source
                items = source if has_code else unwrap(_inline(source).split("\n"))
                outline.add(items, BlockKind.LIST)
            case "blockquote_open":
                outline.add(unwrap(_inline(_QUOTE_MARK.sub("", source)).split("\n")))
            case "paragraph_open" | "html_block":
                outline.add(unwrap(_inline(source).split("\n")))


def _cells(row: str) -> list[str]:
    return [cell.replace("\\|", "|") for cell in row_cells(row)]


def _inline(text: str) -> str:
    """Without comments and the addresses of pictures. Code spans are left as they are."""
    parts = _CODE_SPAN.split(_CODE_SPAN_OR_COMMENT.sub(r"\1", text))
    for index in range(0, len(parts), 2):
        shown = _IMAGE.sub(r"\1", parts[index])
        parts[index] = _ENTITY.sub(lambda found: unescape(found[0]), shown)
    return "".join(parts)
