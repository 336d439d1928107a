"""Settings for reading and chunking files."""

import codecs
from typing import Literal

from pydantic import Field, field_validator

from bot.settings.group import Group


class ReadingSettings(Group):
    """Reading and chunking"""

    chunking: Literal["structure", "fixed", "recursive", "semantic"] = "structure"
    """How documents are cut. `fixed`, `recursive` and `semantic` are there for comparison."""
    chunk_tokens: int = Field(default=256, ge=32)
    """The most tokens in a chunk, with its title and section. The embedder's limit also applies."""
    max_file_mb: int = Field(default=100, ge=1)
    """The largest file that is read, in megabytes."""
    max_pages: int = Field(default=5000, ge=1)
    """The most pages in a PDF, or slides in a deck."""
    max_unpacked_mb: int = Field(default=1000, ge=1)
    """The most that a zip or an Office file may unpack to, in megabytes, inner zips included."""
    max_zip_depth: int = Field(default=3, ge=1, le=10)
    """How deep zips may be nested. A Notion export needs 2."""
    ocr_languages: str = Field(default="eng", pattern=r"^(\w+(\+\w+)*)?$")
    """Tesseract's languages for scanned pages, such as `eng+deu`. Empty turns OCR off."""
    legacy_encoding: str | None = None
    """The encoding of text files that are not Unicode, such as `cp1251`. Unset, it is guessed."""

    @field_validator("legacy_encoding")
    @classmethod
    def _is_a_text_encoding(cls, name: str | None) -> str | None:
        if not name:
            return None
        try:
            "a".encode(name)
        except (LookupError, ValueError):
            raise ValueError("must be the name of an encoding, such as cp1252") from None
        return codecs.lookup(name).name
