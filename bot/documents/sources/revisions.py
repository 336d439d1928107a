"""Telling what is new, unchanged or gone since a source was last read."""

import asyncio
import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Self

from bot.documents.parsing import Parser
from bot.documents.readers import RawFile
from bot.documents.sources.source import Failed, Found, Item, Unchanged

NOT_IN_ARCHIVE = "It is no longer in the archive."


@dataclass(frozen=True, slots=True)
class Revision:
    """One state of a file or page. As JSON, it is the validator of each document in it."""

    digest: str | None = None
    read_with: str | None = None
    """The parser's signature."""
    documents: int | None = None
    """How many it held. None when some of it couldn't be read, so that it is tried again."""
    archive: str | None = None
    """The file's own source, when the document is a member of it."""
    etag: str | None = None
    last_modified: str | None = None
    device: int | None = None

    def encode(self) -> str:
        return json.dumps({key: value for key, value in asdict(self).items() if value is not None})

    @classmethod
    def decode(cls, validator: str | None) -> Self:
        try:
            return cls(**json.loads(validator or "{}"))
        except (ValueError, TypeError):
            return cls()


class Earlier:
    """The documents of an earlier reading, grouped by the file or page that held them."""

    def __init__(self, known: Mapping[str, str | None]) -> None:
        self._files: dict[str, dict[str, Revision]] = defaultdict(dict)
        for source, validator in known.items():
            revision = Revision.decode(validator)
            self._files[revision.archive or source][source] = revision

    def __contains__(self, file: str) -> bool:
        return file in self._files

    def files(self) -> list[str]:
        return sorted(self._files)

    def documents(self, file: str) -> Mapping[str, Revision]:
        return self._files.get(file, {})

    def revision(self, file: str) -> Revision | None:
        """The revision last read, provided that every document in it was stored."""
        revisions = list(self.documents(file).values())
        whole = len(set(revisions)) == 1 and revisions[0].documents == len(revisions)
        return revisions[0] if whole else None

    def unchanged(self, file: str) -> list[Item]:
        return [Unchanged(source) for source in self.documents(file)]

    def gone(self, file: str, reason: str) -> list[Item]:
        return [Failed(source, reason, gone=True) for source in self.documents(file) or [file]]


async def read_revision(
    parser: Parser, raw: RawFile, earlier: Earlier, seen: Revision
) -> list[Item]:
    """The documents in a file, which is parsed only if it differs from the earlier reading."""
    digest = await asyncio.to_thread(_digest, raw)
    last = earlier.revision(raw.name)
    if last and (last.digest, last.read_with) == (digest, parser.signature):
        return earlier.unchanged(raw.name)

    parsed = await parser.read(raw)
    whole = all(isinstance(item, Found) and not item.content.warnings for item in parsed)
    validator = replace(
        seen,
        digest=digest,
        read_with=parser.signature,
        documents=len(parsed) if whole else None,
        archive=raw.name if any(item.source != raw.name for item in parsed) else None,
    ).encode()
    items: list[Item] = [
        replace(item, validator=validator) if isinstance(item, Found) else item for item in parsed
    ]
    present = {item.source for item in parsed}
    unreadable = tuple(f"{item.source}/" for item in parsed if isinstance(item, Failed))
    return items + [
        Failed(source, NOT_IN_ARCHIVE, gone=True)
        for source in earlier.documents(raw.name)
        if source not in present and not f"{source}/".startswith(unreadable)
    ]


def _digest(raw: RawFile) -> str:
    digest = hashlib.sha256(raw.data)
    # The link is stored with the document, so a new link is a change too.
    digest.update((raw.url or "").encode())
    return digest.hexdigest()
