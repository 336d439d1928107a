"""Which format a file is in: by its content first, then by its name and media type."""

import io
import re
import zipfile

from bot.documents.readers.encoding import looks_binary
from bot.documents.readers.raw import (
    ENCRYPTED,
    RawFile,
    UnreadableError,
    extension,
    file_name,
    is_web_address,
)

_EXTENSIONS = {
    "pdf": "pdf",
    "docx": "docx docm dotx",
    "pptx": "pptx pptm ppsx potx",
    "xlsx": "xlsx xlsm xltx",
    "zip": "zip",
    "csv": "csv tsv",
    "html": "html htm xhtml",
    "markdown": "md markdown mdx mdown mkd",
    "rst": "rst rest",
    "text": "txt text adoc asciidoc org tex",
    "json": "json jsonl ndjson",
    "yaml": "yaml yml",
    "email": "eml",
    # Documents with no reader are opened all the same, so that the receipt can say what to do.
    "other": "doc xls ppt msg rtf odt ods odp pages numbers epub",
    "code": "py pyi js jsx mjs cjs ts tsx go rs java kt kts scala c h cc cpp cxx hpp cs swift m rb "
    "php pl lua r jl dart ex exs erl hs clj sh bash zsh ps1 bat sql tf hcl proto graphql gradle "
    "groovy vue svelte css scss toml ini cfg conf xml",
}
_BY_EXTENSION = {name: kind for kind, names in _EXTENSIONS.items() for name in names.split()}
_BY_NAME = {
    **dict.fromkeys(("readme", "changelog", "contributing", "license", "notice", "faq"), "text"),
    **dict.fromkeys(("makefile", "dockerfile", "jenkinsfile", "justfile", "codeowners"), "code"),
}
# Office leaves a ~$ file beside each document that is open.
_GENERATED = re.compile(r"^~\$|^\._|\.min\.(js|css)$|-lock\.(json|yaml)$")
_BY_MEDIA_TYPE = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "application/vnd.slack-docs": "html",
    "text/markdown": "markdown",
    "text/csv": "csv",
    "text/tab-separated-values": "csv",
    "application/json": "json",
    "application/yaml": "yaml",
    "message/rfc822": "email",
}
_OFFICE_PARTS = {"word/": "docx", "ppt/": "pptx", "xl/": "xlsx"}
_BINARY = ("pdf", "docx", "pptx", "xlsx", "zip")
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
# Whole signatures: tesseract takes input that is no picture for a list of files to open.
_PICTURES = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*")
_PAGE = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(?:!doctype html|html|head|body)\b", re.I
)
_FRAGMENT = re.compile(r"\s*<(?:div|p|h[1-6]|table|article|section|ul|meta)\b[^<>]*>", re.I)
_MAIL_HEADER = re.compile(r"^(from|to|subject|date|mime-version|message-id|received):", re.I | re.M)
_RST = re.compile(r"^\.\. (?:_[\w .-]+:|[\w-]+::)", re.MULTILINE)
_MARKDOWN = re.compile(r"\A---\n\w+:|^#{1,3} \S.*\n\n|^\|? ?:?-{3,}:? ?\|", re.MULTILINE)


def is_readable_name(name: str) -> bool:
    """Whether a file of this name in a folder or a zip is worth opening."""
    base = file_name(name).lower()
    return not _GENERATED.search(base) and (extension(name) in _BY_EXTENSION or base in _BY_NAME)


def binary_format(raw: RawFile) -> str | None:
    """None for a file of text. Raises for binary files that have no reader."""
    data = raw.data
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_format(data)
    if data.lstrip()[:5] == b"%PDF-" or (b"%PDF-" in data[:1024] and _named(raw) == "pdf"):
        return "pdf"
    if data.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise UnreadableError(ENCRYPTED)
        raise UnreadableError(
            "It is in an old Office format. Save it as DOCX, XLSX, PPTX or EML and add that."
        )
    if data.startswith(_PICTURES):
        return "picture"
    if data.startswith(b"\x89PNG"):
        raise UnreadableError("It is a damaged picture. Save it again and add that.")
    if data.startswith(b"{\\rtf"):
        raise UnreadableError("It is in Rich Text Format. Save it as DOCX or PDF and add that.")
    if looks_binary(data):
        if (named := _named(raw)) in _BINARY:
            raise UnreadableError(f"It is damaged, or no {named.upper()} file. Export it again.")
        raise UnreadableError("It is not in a format that I read. Save it as PDF, DOCX or text.")
    return None


def text_format(raw: RawFile, text: str) -> str:
    named = _named(raw)
    served = _BY_MEDIA_TYPE.get((raw.media_type or "").partition(";")[0].strip().lower())
    start = text[:4096]
    is_page = bool(_PAGE.match(start))
    # An address such as index.php or blob/main/app.py leads to a page, and not to that file.
    is_markup = is_page or (named == "code" and start.lstrip().startswith("<"))
    if served == "html" and is_web_address(raw.name) and named not in _BINARY and is_markup:
        return "html"
    if named in _BINARY:
        if is_page:
            raise UnreadableError(
                f"It is a web page, not a {named.upper()} file: probably a sign-in or error page. "
                "Download the file itself and add that."
            )
        raise UnreadableError(f"It is damaged, or no {named.upper()} file. Export it again.")
    if is_page and named != "code":
        return "html"
    if named not in ("", "text", "other"):
        return named
    return served or _sniff(start, is_named=named == "text")


def _named(raw: RawFile) -> str:
    return _BY_EXTENSION.get(extension(raw.name)) or _BY_NAME.get(file_name(raw.name).lower(), "")


def _sniff(start: str, is_named: bool) -> str:
    headers = {name.lower() for name in _MAIL_HEADER.findall(start.partition("\n\n")[0])}
    if len(headers) >= 3 and headers & {"mime-version", "message-id", "received"}:
        return "email"
    if start.startswith("#!"):
        return "code"
    if not is_named and _FRAGMENT.match(start):
        return "html"
    if not is_named and re.match(r'\s*(\{\s*"|\[\s*[{"])', start):
        return "json"
    if _RST.search(start):
        return "rst"
    if _MARKDOWN.search(start):
        return "markdown"
    lines = start.strip("\n").split("\n")[:-1][:20]
    for delimiter in "\t" if is_named else "\t;,":
        counts = {line.count(delimiter) for line in lines}
        spaced = any(line.startswith(delimiter) or ", " in line for line in lines[:1])
        if len(lines) > 1 and len(counts) == 1 and counts != {0} and not spaced:
            return "csv"
    return "text"


def _zip_format(data: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise UnreadableError("It is damaged or cut short. Export or download it again.") from None
    if "[Content_Types].xml" in names:
        for folder, kind in _OFFICE_PARTS.items():
            if any(name.startswith(folder) for name in names):
                return kind
    if "mimetype" in names or "Index/Document.iwa" in names:
        raise UnreadableError(
            "It is an OpenDocument, iWork or EPUB file. Save it as DOCX, XLSX, PPTX or PDF."
        )
    return "zip"
