"""Mail saved as EML, with the attachments that can be read."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import EmailMessage, MIMEPart
from email.utils import parseaddr

from bot.documents.content import Block, Content
from bot.documents.readers.encoding import decode
from bot.documents.readers.formats import is_readable_name
from bot.documents.readers.html import add_html
from bot.documents.readers.metadata import iso_date, short_text, tags_of
from bot.documents.readers.outline import Outline, one_line
from bot.documents.readers.raw import ENCRYPTED, RawFile, UnreadableError
from bot.documents.readers.text import add_text
from bot.documents.sources.source import Failed, Found
from bot.settings.reading import ReadingSettings

_SHOWN_HEADERS = ("Subject", "From", "To", "Date")
_SEALED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def read_mail(
    raw: RawFile,
    settings: ReadingSettings,
    read_attachment: Callable[[RawFile], list[Found | Failed]],
) -> Content:
    message = message_from_bytes(raw.data.removeprefix(b"\xef\xbb\xbf"), policy=policy.default)
    if message.get_content_type() in _SEALED:
        raise UnreadableError(ENCRYPTED)
    outline = Outline()
    headers = {name: _header(message, name) for name in _SHOWN_HEADERS}
    outline.add("\n".join(f"{name}: {value}" for name, value in headers.items() if value))
    attached: list[Block] = []
    warnings: list[str] = []
    for part in _parts(message):
        file = _as_file(part)
        if not file.name and part.get_content_type() == "text/html":
            add_html(outline, decode(file, settings).text)
        elif not file.name and part.get_content_maintype() in ("text", "multipart"):
            # A multipart with no parts has lost its boundaries, and holds the text itself.
            add_text(outline, decode(file, settings).text)
        elif is_readable_name(file.name):
            for item in read_attachment(file):
                if isinstance(item, Failed):
                    warnings.append(f"I left out the attachment {item.source}. {item.error}")
                elif item.conversation is None:
                    attached += [
                        replace(block, section=(item.source, *block.section))
                        for block in item.content.blocks
                    ]
                    warnings += [f"{item.source}: {line}" for line in item.content.warnings]
    name, address = parseaddr(headers["From"])
    return Content(
        short_text(headers["Subject"]) or raw.fallback_title,
        "email",
        (*outline.blocks, *attached),
        author=short_text(name or address),
        date=iso_date(headers["Date"]),
        tags=tags_of(_header(message, "Keywords")),
        warnings=tuple(warnings),
    )


def _header(message: EmailMessage, name: str) -> str:
    try:
        return one_line(str(message.get(name, "")))
    except (ValueError, IndexError, AttributeError, TypeError):
        # The standard parser raises these on some malformed addresses.
        values = (value for key, value in message.raw_items() if key.lower() == name.lower())
        return one_line(next(values, ""))


def _parts(part: MIMEPart) -> Iterator[MIMEPart]:
    """Of alternatives, the last and richest: the plain one is often a stub."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    children = list(part.iter_parts())
    if part.get_content_subtype() == "alternative":
        children = [child for child in children if child.get_content_subtype() != "calendar"][-1:]
    for child in children:
        yield from _parts(child)


def _as_file(part: MIMEPart) -> RawFile:
    if part.get_content_type() == "message/rfc822":
        inner = part.get_payload(0)
        return RawFile("forwarded.eml", inner.as_bytes() if isinstance(inner, MIMEPart) else b"")
    data = part.get_payload(decode=True)
    media_type = f"{part.get_content_type()}; charset={part.get_content_charset('')}"
    name = one_line(part.get_filename(""))
    return RawFile(name, data if isinstance(data, bytes) else b"", media_type)
