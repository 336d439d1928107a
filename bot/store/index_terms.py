"""Prepares text for the full-text index. Chunks and queries are spelled alike."""

import re
import unicodedata

# The tokenizer's own list would drop `IT`, `ci`, `os` and other words that teams search for.
STOP_WORDS = tuple(
    """a about am an and any are as at be been but by can could did do does for from had has have
    he her his how i if in into is its me my of on or our please she should so than that the their
    them then there these they this those to was we were what when where which why will with
    would you your""".split()  # noqa: SIM905
)

_APOSTROPHES = str.maketrans("’‘ʼ", "'''")
_POSSESSIVE = re.compile(r"(?<=\w)'s\b")
_SYMBOL_NAME = re.compile(r"(?<![\w+#])([A-Za-z])(\+\+|#)(?![A-Za-z_+#])")
_COMPOUND = re.compile(r"(?<!\w)_*[^\W_]+(?:[._]+[^\W_]+)+")
_HYPHENATED = re.compile(r"(?<!\w)\w+(?:[-‐]\w+)+")
_HYPHENS = re.compile(r"[-‐]")
_SEPARATORS = re.compile(r"[._]+")
_NUMBER = re.compile(r"\d+\.\d+")


def query_terms(text: str) -> str:
    """The text with `C++` and `C#` as words, and the parts of identifiers after it.

    The tokenizer keeps `ERR_CONN_4012` and `v2.3.1` whole, so the whole ranks first and a part
    is found too.
    """
    text = _POSSESSIVE.sub("", unicodedata.normalize("NFKC", text).translate(_APOSTROPHES))
    text = _SYMBOL_NAME.sub(lambda m: m[1] + ("sharp " if m[2] == "#" else "plusplus "), text)
    compounds = [each for each in _COMPOUND.findall(text) if not _NUMBER.fullmatch(each)]
    return " ".join([text, *(_SEPARATORS.sub(" ", each) for each in compounds)])


def chunk_terms(text: str) -> str:
    """Hyphenated words are added whole too, so that `wifi` finds `Wi-Fi`.

    Doing so in a query would count the word twice.
    """
    joined = (_HYPHENS.sub("", each) for each in _HYPHENATED.findall(text))
    return " ".join([query_terms(text), *joined])
