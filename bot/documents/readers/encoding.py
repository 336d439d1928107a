"""Bytes to text, however the file was saved."""

import codecs
import re
import unicodedata
from typing import NamedTuple

from bot.documents.readers.raw import RawFile
from bot.settings.reading import ReadingSettings

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = re.compile(
    rb"<(?:meta|\?xml)[^>]{0,200}?(?:charset|encoding)\s*=\s*[\"']?([\w-]+)", re.I
)
# As in browsers, these labels mean their Windows supersets.
_SUPERSETS = {"iso8859-1": "cp1252", "ascii": "cp1252", "shift_jis": "cp932", "gb2312": "gb18030"}
_LEGACY = [
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("cp932", "euc_jp", "gb18030", "big5", "cp949", "koi8_r", "mac_roman", "cp850"),
]
_WESTERN_ALPHABETS = (
    "àáâãäåçèéëíîñóôöúûüß",
    "àâæçéèêëîïôœùûüÿ",
    "äöüßé",
    "áéíóúñüºª",
    "áàâãçéêíóôõúºª",
    "àèéìòù",
    "åäöæøéü",
    "áéíóúýþæöð",
)
"""The letters of each language, after those that a list of names might mix."""
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE_BYTES = 65536


class Decoded(NamedTuple):
    text: str
    """With `\\n` for every kind of line ending."""
    warnings: tuple[str, ...]


def decode(raw: RawFile, settings: ReadingSettings) -> Decoded:
    text = _decode_if_known(raw, settings.legacy_encoding)
    warnings: tuple[str, ...] = ()
    if text is None:
        encoding = _guess(raw.data)
        text = raw.data.decode(encoding, "replace")
        warnings = (
            f"It is not saved as Unicode, so I guessed {encoding}. "
            "If its letters look wrong, save it as UTF-8 and add it again.",
        )
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text.rstrip("\x1a\0"), warnings)


def looks_binary(data: bytes) -> bool:
    sample = data[:4096]
    text = sample.decode(_unicode_encoding(sample) or "latin-1", "replace").rstrip("\0")
    return len(_CONTROLS.findall(text)) > max(2, len(text) // 50)


def _decode_if_known(raw: RawFile, legacy: str | None) -> str | None:
    data = raw.data
    if encoding := _unicode_encoding(data):
        return data.decode(encoding, "replace").lstrip("\ufeff")
    # ISO-2022, common in Japanese mail, is all ASCII bytes and so passes for UTF-8.
    if not (raw.charset or "").lower().startswith("iso-2022"):
        text = data.decode("utf-8", "replace")
        # A stray byte in a UTF-8 file must not turn the rest of it into mojibake.
        broken = text.count("\ufffd") - data.count("\ufffd".encode())
        if broken * 10 <= len(text) - len(text.encode("ascii", "ignore")):
            return text
    declared = _DECLARED.search(data[:4096])
    for label in (raw.charset, declared[1].decode() if declared else None, legacy):
        try:
            name = codecs.lookup(label or "").name
            if not name.startswith("utf"):
                return data.decode(_SUPERSETS.get(name, name))
        except (LookupError, ValueError):
            continue
    return None


def _unicode_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:4096]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(1, len(sample) // 40) and min(even, odd) * 8 < max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _guess(data: bytes) -> str:
    sample = b"\n".join(line for line in data.splitlines() if not line.isascii())[:_SAMPLE_BYTES]
    if _reads_as_western(sample.decode("cp1252", "replace")):
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_LEGACY).best()
    return best.encoding if best else "cp1252"


def _reads_as_western(text: str) -> bool:
    """Statistics fail on short text, so the commonest code page is first judged on its own."""
    if "\ufffd" in text or re.search(r"[^\W\d_][³¹¾¼¿±¶¥£ˆ‡†„‰][^\W\d_]|[a-z][À-ÞŠŽŒŸ]", text):
        return False
    accented = [c for c in text.lower() if not c.isascii() and unicodedata.category(c)[0] == "L"]
    in_runs = sum(len(run) for run in re.findall(r"[^\x00-\x7f]{5,}", text))
    if in_runs > len(accented) / 3:
        return False
    if len(accented) < 0.03 * len(text) and len(set(accented) & set("ìøþðýõ")) < 2:
        return True
    return any(set(accented) <= set(alphabet) for alphabet in _WESTERN_ALPHABETS)
