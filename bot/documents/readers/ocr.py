"""Reading a scanned page or a picture with the tesseract program, where it is installed."""

import math
import os
import shutil
import subprocess
from collections import defaultdict
from statistics import mean
from typing import Any

from bot.documents.content import Content
from bot.documents.readers.outline import Outline
from bot.documents.readers.raw import RawFile, UnreadableError

_DOTS_PER_INCH = 200
_MOST_PIXELS = 16_000_000
_TIMEOUT_SECONDS = 60
_LOWEST_CONFIDENCE = 45
"""Below this, what tesseract reports is usually the texture of a photograph."""


def recognise(page: Any, languages: str) -> list[str]:
    """The page's paragraphs. Raises with what to do when OCR can't be run."""
    program = _tesseract(languages)
    found = _run(program, _picture(page), languages, "--dpi", str(_DOTS_PER_INCH))
    return [text for _, text in found]


def read_picture(raw: RawFile, languages: str) -> Content:
    """A scan or a screenshot. A TIFF can have several pages."""
    try:
        found = _run(_tesseract(languages), raw.data, languages)
    except UnreadableError as error:
        raise UnreadableError(f"It is a picture, with no text layer. {error}") from None
    if not found:
        raise UnreadableError(
            "It is a picture, with no text layer, and OCR found no words. "
            "Add the text itself, or a sharper picture."
        )
    outline = Outline()
    for page, text in found:
        outline.page = page if found[-1][0] > 1 else None
        outline.add(text)
    warnings = ("I read it by OCR, which can make mistakes.",)
    return Content(raw.fallback_title, "picture", outline.blocks, warnings=warnings)


def _tesseract(languages: str) -> str:
    if not languages:
        raise UnreadableError("Set FOOTNOTE_OCR_LANGUAGES to read scans, and add it again.")
    program = shutil.which("tesseract")
    if program is None:
        raise UnreadableError("Install tesseract to read scans, and add it again.")
    return program


def _run(program: str, picture: bytes, languages: str, *options: str) -> list[tuple[int, str]]:
    """Each paragraph with its page."""
    try:
        # Mode 1 also finds the orientation. The picture is piped, so nothing is left on disk.
        done = subprocess.run(
            [program, "stdin", "stdout", "-l", languages, *options, "--psm", "1", "tsv"],
            input=picture,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise UnreadableError("OCR took too long. Run OCR yourself and add the result.") from None
    except (subprocess.CalledProcessError, OSError):
        raise UnreadableError(
            f"OCR failed. Check that the file opens, and that tesseract has the languages "
            f"{languages} and osd."
        ) from None
    return _paragraphs(done.stdout.decode(errors="replace"))


def _picture(page: Any) -> bytes:
    width, height = page.get_size()
    scale = min(_DOTS_PER_INCH / 72, math.sqrt(_MOST_PIXELS / max(width * height, 1)))
    bitmap = page.render(scale=scale, grayscale=True)
    try:
        pixels = bytes(bitmap.buffer)
        starts = range(0, bitmap.height * bitmap.stride, bitmap.stride)
        rows = b"".join(pixels[start : start + bitmap.width] for start in starts)
        return b"P5 %d %d 255\n" % (bitmap.width, bitmap.height) + rows
    finally:
        bitmap.close()


def _paragraphs(table: str) -> list[tuple[int, str]]:
    found: dict[tuple[int, str, str], list[tuple[str, str, float]]] = defaultdict(list)
    for row in table.split("\n")[1:]:
        fields = row.split("\t")
        if len(fields) == 12 and fields[11].strip():
            place = int(fields[1]), fields[2], fields[3]
            found[place].append((fields[4], fields[11], float(fields[10])))
    return [
        (page, _joined(words))
        for (page, _, _), words in found.items()
        if mean(confidence for _, _, confidence in words) >= _LOWEST_CONFIDENCE
    ]


def _joined(words: list[tuple[str, str, float]]) -> str:
    text, last_line = "", ""
    for line, word, _ in words:
        is_broken = line != last_line and text[-2:-1].isalpha() and text.endswith("-")
        text = text[:-1] + word if is_broken and word[0].islower() else f"{text} {word}"
        last_line = line
    return text.strip()
