"""Reading a scanned page with the tesseract program, where it is installed."""

import math
import os
import shutil
import subprocess
from collections import defaultdict
from statistics import mean
from typing import Any

from bot.documents.readers.raw import UnreadableError

_DOTS_PER_INCH = 200
_OPTIONS = ("--psm", "1", "--dpi", str(_DOTS_PER_INCH), "tsv")
_MOST_PIXELS = 16_000_000
_TIMEOUT_SECONDS = 60
_LOWEST_CONFIDENCE = 45
"""Below this, what tesseract reports is usually the texture of a photograph."""


def recognise(page: Any, languages: str) -> list[str]:
    """The page's paragraphs. Raises with what to do when OCR can't be run."""
    if not languages:
        raise UnreadableError("Set FOOTNOTE_OCR_LANGUAGES to read scans, and add it again.")
    program = shutil.which("tesseract")
    if program is None:
        raise UnreadableError("Install tesseract to read scans, and add it again.")
    try:
        # Mode 1 also finds the orientation. The picture is piped, so nothing is left on disk.
        done = subprocess.run(
            [program, "stdin", "stdout", "-l", languages, *_OPTIONS],
            input=_picture(page),
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise UnreadableError("OCR took too long. Run OCR yourself and add the result.") from None
    except (subprocess.CalledProcessError, OSError):
        raise UnreadableError(
            f"OCR failed. Check that tesseract has the languages {languages} and osd."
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


def _paragraphs(table: str) -> list[str]:
    found: dict[tuple[str, str], list[tuple[str, str, float]]] = defaultdict(list)
    for row in table.split("\n")[1:]:
        fields = row.split("\t")
        if len(fields) == 12 and fields[11].strip():
            found[fields[2], fields[3]].append((fields[4], fields[11], float(fields[10])))
    return [
        _joined(words)
        for words in found.values()
        if mean(confidence for _, _, confidence in words) >= _LOWEST_CONFIDENCE
    ]


def _joined(words: list[tuple[str, str, float]]) -> str:
    text, last_line = "", ""
    for line, word, _ in words:
        is_broken = line != last_line and text[-2:-1].isalpha() and text.endswith("-")
        text = text[:-1] + word if is_broken and word[0].islower() else f"{text} {word}"
        last_line = line
    return text.strip()
