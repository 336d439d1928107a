"""The names and identifiers in a sentence, which a source must spell out too."""

import re

from bot.answering.text.figures import without_figures
from bot.answering.text.words import FUNCTION_WORDS, stem, words

_TOKEN = re.compile(r"[A-Za-z0-9]+(?:(?:[-_./@]|--)[A-Za-z0-9]+)*")
_QUANTITY = re.compile(r"[\d.,/-]+(?:[A-Za-z]{1,4}|(?:-[A-Za-z]+)+)?|[a-z-]{3,}-[\d-]+[a-z-]*")
_LETTERS = re.compile(r"[^\W\d_]+")
_OPENS = re.compile(r"(?:^|[.!?:;|\n])[\W\d_]*$")


def find_identifiers(text: str) -> list[str]:
    """Such as ERR_CONN_4012, v2.3.1, an email address or a telephone number."""
    return [
        token
        for token in _TOKEN.findall(text)
        if re.search(r"[_@]|^\d+\.\d+\.\d{1,2}\b|\d{3}-\d{3}-\d{4}", token)
        or (re.search(r"\d", token) and not _QUANTITY.fullmatch(token))
    ]


def spells_out(source: str, identifier: str) -> bool:
    """Blind to case and to the punctuation and spaces inside it."""
    parts = re.findall(r"[A-Za-z]+|\d+", re.sub(r"^[vV](?=\d)", "", identifier))
    start = r"(?<!\d)" if parts[0].isdigit() else "(?<![a-z])"
    return bool(re.search(start + r"[\W_]{0,3}".join(parts) + r"(?!\.?\d)", source, re.I))


def find_names(text: str) -> list[str]:
    """Capitalised words, other than those that may only be opening a sentence."""
    text = without_figures(text)
    names = []
    for match in _LETTERS.finditer(text):
        word = match[0]
        if word.lower() == word or len(word) < 2:
            continue
        if word.lower() in FUNCTION_WORDS and not word.isupper():
            continue
        opens = _OPENS.search(text, max(0, match.start() - 12), match.start())
        continues = re.match(r" [A-Z][a-z]|['’]s\b", text[match.end() : match.end() + 4])
        if not opens or continues or not word.istitle():
            names.append(word)
    return names


def missing_names(claim: str, source: str) -> list[str]:
    """An acronym and the words that it stands for count as the same name."""
    known = {stem(word) for word in words(source)}
    initials = _initials(source)
    abbreviated = {
        word
        for run in re.findall(r"(?=\b([A-Z][a-z]+(?: (?:of |and |for )?[A-Z][a-z]+)+))", claim)
        if re.search(r"\b" + "[. ]{0,2}".join(_initials(run).upper()) + r"\b", source)
        for word in run.split()
    }
    return [
        name
        for name in find_names(claim)
        if not all(stem(word) in known for word in words(name))
        and name not in abbreviated
        and not (name.rstrip("s").isupper() and name.rstrip("s").lower() in initials)
    ]


def _initials(text: str) -> str:
    """The first letters of each run of capitalised words, with a space between runs."""
    kept = [word for word in _LETTERS.findall(text) if word not in ("of", "and", "for", "the")]
    return "".join(word[0].lower() if word[0].isupper() else " " for word in kept)
