"""Dates and tags as documents give them."""

import re
from datetime import date

from bot.documents.readers.outline import one_line

_YEAR_FIRST = re.compile(r"(?:D:)?(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d))")
_YEAR_LAST = re.compile(r"\b(\d\d?)([-/.])(\d\d?)\2(\d{4})")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_SPELLED = (
    re.compile(rf"\b{_DAY}[ -]{_MONTH},?[ -](?P<year>\d{{4}})", re.IGNORECASE),
    re.compile(rf"\b{_MONTH} {_DAY},? (?P<year>\d{{4}})", re.IGNORECASE),
)
_PLACEHOLDER = re.compile(
    r"^\(?(untitled|anonymous|unspecified|microsoft \w+ - |(word )?document ?\d*$|slide ?\d+$)"
    r"|^(powerpoint )?presentation ?\d*$"
    r"|\.(docx?|pptx?|xlsx?|pdf|indd|dvi|qxd|tex|png|jpe?g)$|^[\W\d]*$",
    re.IGNORECASE,
)
_NOBODY = re.compile(
    r"\(?(anonymous|unknown|admin(istrator)?|(microsoft office |windows )?user|"
    r"python-\w+|openpyxl)\)?",
    re.IGNORECASE,
)
_EARLIEST_YEAR = 1900
_MOST_TAGS = 30
_LONGEST_VALUE = 200


def iso_date(value: object) -> str | None:
    """YYYY-MM-DD, or None where it is no date or could be two, as 01/02/2024 could."""
    text = one_line(str(value)[:_LONGEST_VALUE])
    if found := _YEAR_FIRST.match(text):
        return _checked(int(found[1]), int(found[2] or found[4]), int(found[3] or found[5]))
    if found := _YEAR_LAST.search(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        readings = {_checked(year, second, first)}
        if found[2] != ".":
            readings.add(_checked(year, first, second))
        readings.discard(None)
        return readings.pop() if len(readings) == 1 else None
    for pattern in _SPELLED:
        if found := pattern.search(text):
            month = _MONTHS.index(found["month"].casefold()) + 1
            return _checked(int(found["year"]), month, int(found["day"]))
    return None


def _checked(year: int, month: int, day: int) -> str | None:
    try:
        return date(year, month, day).isoformat() if year > _EARLIEST_YEAR else None
    except ValueError:
        return None


def short_text(value: object) -> str | None:
    """A title or a name, where the value is one."""
    if not isinstance(value, str):
        return None
    return one_line(value)[:_LONGEST_VALUE] or None


def tags_of(value: object) -> tuple[str, ...]:
    """From a list, or from text with commas or semicolons in it."""
    items = re.split("[,;]", value) if isinstance(value, str) else value
    if not isinstance(items, list):
        return ()
    tags = ((short_text(item) or "").lstrip("#") for item in items)
    return tuple(dict.fromkeys(filter(None, tags)))[:_MOST_TAGS]


def document_title(stated: object, fallback: str) -> str:
    """Office and PDF files often carry a template's or a program's title, which says nothing."""
    title = short_text(stated)
    return title if title and not _PLACEHOLDER.search(title) else fallback


def author_name(stated: object) -> str | None:
    name = short_text(stated)
    return None if not name or _NOBODY.fullmatch(name) else name
