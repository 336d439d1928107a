"""Looking at a web page before it is read: its links, and whether it is a document at all."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from yarl import URL

SIGN_IN_ADVICE = (
    "Footnote can't sign in, so export the document (as PDF, Word, HTML or Markdown) "
    "and add the file."
)

_IDENTITY_HOSTS = (
    "accounts.google.com", "login.microsoftonline.com", "login.live.com", "id.atlassian.com",
)  # fmt: skip
# Where a visitor who isn't signed in is shown an application, with HTTP 200, and not the text.
_APPLICATION_HOSTS = (
    "docs.google.com", "drive.google.com", "notion.so", "notion.site", "notion.com",
    "atlassian.net", "sharepoint.com",
)  # fmt: skip
_SIGN_IN_PATH = re.compile(r"/(log[-_]?[io]n|sign[-_]?in|sso|authorize|auth)(\.\w+)?/?$", re.I)
_RETURN_PARAMETER = re.compile(r"next|continue|goto|rd|.*(redirect|return|destination).*", re.I)
_SIGN_IN_TITLE = re.compile(r"(please )?(sign|log)[- ]?(in|on)\b|single sign[- ]on", re.I)
_ERROR_TITLE = re.compile(
    r"((http )?(error )?[45]\d\d( error)?\W*)?"
    r"((page |file )?not found|forbidden|access denied|unauthori[sz]ed|(an )?error( occurred)?"
    r"|(internal )?server error|bad gateway|gateway time-?out|service (temporarily )?unavailable"
    r"|too many requests|(down for|under) maintenance|something went wrong|just a moment"
    r"|attention required|you need access)?\W*",
    re.I,
)
_FILE_SUFFIXES = frozenset({".pdf", ".docx", ".pptx", ".xlsx", ".zip", ".csv"})

# Characters of text, menus aside. A guide to signing in, or to an error, says more than _BRIEF.
_BRIEF = 600
_EMPTY = 80
_LOOKED_AT_BYTES = 5 * 1024 * 1024


@dataclass(frozen=True, slots=True)
class Page:
    title: str
    text_length: int
    links: tuple[str, ...]
    base: str | None
    asks_password: bool
    asks_user: bool
    posts_saml: bool
    needs_script: bool


def is_html(data: bytes, media_type: str | None) -> bool:
    start = data[:1024].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if start.startswith((b"<!doctype html", b"<html")):
        return True
    return "html" in (media_type or "").lower() and not start.startswith((b"%pdf", b"pk\x03"))


def look_at(data: bytes) -> Page:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8" if _is_utf8(data) else None)
    root = etree.fromstring(data[:_LOOKED_AT_BYTES] or b" ", parser)
    if root is None:
        root = etree.Element("html")

    def values(path: str) -> list[str]:
        return [str(value) for value in root.xpath(path)]

    fields = {value.lower() for value in values("//input/@type") + values("//input/@name")}
    title = " ".join(root.xpath("string(//title)").split()) or root.xpath("string(//h1)").strip()
    links, bases = values("//a/@href"), values("//base/@href")
    needs_script = "javascript" in "".join(values("//noscript//text()")).lower()
    # Many sites have a sign-in box in the header or sidebar of every page.
    unseen = ("head", "script", "style", "noscript", "template", "svg", "select")
    etree.strip_elements(root, *unseen, "nav", "header", "footer", "aside", with_tail=False)
    return Page(
        title=title[:200],
        text_length=len(" ".join(root.xpath("string()").split())),
        links=tuple(links),
        base=bases[0] if bases else None,
        asks_password="password" in map(str.lower, values("//input/@type")),
        asks_user=bool(fields & {"email", "username", "identifier", "login"}),
        posts_saml=bool(fields & {"samlrequest", "samlresponse"}),
        needs_script=needs_script,
    )


def is_identity_provider(url: URL) -> bool:
    """Whether a redirect to this URL is certainly a demand to sign in."""
    if _is_under(url, _IDENTITY_HOSTS) or "SAMLRequest" in url.query:
        return True
    if "client_id" in url.query and "response_type" in url.query:
        return True
    comes_back = any(_RETURN_PARAMETER.fullmatch(name) for name in url.query)
    return comes_back and bool(_SIGN_IN_PATH.search(url.path))


def objection(page: Page, asked: URL, reached: URL) -> str | None:
    """Why a page that came with HTTP 200 must not be indexed, if it mustn't."""
    brief = page.text_length < _BRIEF
    title_parts = re.split(r"\s+[-–—|·•]\s+", page.title)
    if _is_sign_in(page, title_parts, asked, reached):
        return f"This URL leads to a sign-in page. {SIGN_IN_ADVICE}"
    if brief and _is_under(reached, _APPLICATION_HOSTS) and page.needs_script:
        return f"This site shows its documents only in a browser. {SIGN_IN_ADVICE}"
    if brief and any(re.search(r"\w", p) and _ERROR_TITLE.fullmatch(p) for p in title_parts):
        return "The site answered with an error page. Check the URL, or try again later."
    if page.needs_script and page.text_length < _EMPTY:
        return "This page has no text until JavaScript runs. Export it and add the file."
    if (suffix := PurePosixPath(asked.path).suffix.lower()) in _FILE_SUFFIXES:
        return (
            f"The site answered with a web page, not a {suffix} file. "
            "Use the direct download link, or download the file and add that."
        )
    return None


def _is_sign_in(page: Page, title_parts: list[str], asked: URL, reached: URL) -> bool:
    titled = any(_SIGN_IN_TITLE.match(part) for part in title_parts)
    sent_there = bool(_SIGN_IN_PATH.search(reached.path)) and not _SIGN_IN_PATH.search(asked.path)
    if page.posts_saml or (page.asks_password and (titled or sent_there)):
        return True
    if page.text_length >= _BRIEF:
        return False
    has_form_only = page.asks_user or page.text_length < _EMPTY
    return page.asks_password or sent_there or (titled and has_form_only)


def _is_under(url: URL, domains: tuple[str, ...]) -> bool:
    return any(f".{url.host}".endswith(f".{domain}") for domain in domains)


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
