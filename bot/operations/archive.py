"""A backup's file: a zip of the records as SQLite, the eval set and its runs, and the vectors."""

import asyncio
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import numpy as np

from bot.library.layout import LAYOUT_KEY, SPARE_PREFIX
from bot.models.network import Floats

MANIFEST = "footnote-backup.json"
FOLDERS = ("evalset", "runs")
"""Of the data folder. All else in it is the records, or is derived from them."""
OWN_KEYS = ("installation", LAYOUT_KEY, SPARE_PREFIX)
"""State about one installation's own cache and index, which a backup doesn't carry."""


@dataclass(frozen=True, slots=True)
class Manifest:
    format: str
    """The records' format."""
    created_at: datetime
    documents: int
    cases: int
    embedder: str | None
    """What made the vectors, if there are any."""
    batches: tuple[tuple[str, ...], ...]
    """The ids of the documents in each file of vectors."""


def write_vectors(archive: ZipFile, number: int, vectors: Mapping[str, Floats]) -> None:
    archive.writestr(f"vectors/{number}.json", json.dumps(list(vectors)))
    with archive.open(f"vectors/{number}.npy", "w", force_zip64=True) as file:
        np.save(file, np.array(list(vectors.values()), dtype=np.float32))


class SavedVectors:
    """An unpacked backup's vectors, which spare a restore from embedding everything again."""

    def __init__(self, folder: Path, batches: Sequence[Sequence[str]]) -> None:
        self._folder = folder / "vectors"
        self._numbers = {each: number for number, ids in enumerate(batches) for each in ids}

    async def vectors_of(self, document_ids: Collection[str]) -> dict[str, Floats]:
        vectors: dict[str, Floats] = {}
        for number in {self._numbers[each] for each in document_ids if each in self._numbers}:
            vectors |= await asyncio.to_thread(self._read, number)
        return vectors

    def _read(self, number: int) -> dict[str, Floats]:
        texts = json.loads((self._folder / f"{number}.json").read_bytes())
        return dict(zip(texts, np.load(self._folder / f"{number}.npy"), strict=True))
