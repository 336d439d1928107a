"""A file that was handed over once."""

from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass

from bot.documents.parsing import Parser
from bot.documents.readers import RawFile
from bot.documents.sources.revisions import Earlier, Revision, read_revision
from bot.documents.sources.source import Item


@dataclass(frozen=True, slots=True)
class Upload:
    raw: RawFile
    parser: Parser

    @property
    def origin(self) -> None:
        return None

    async def items(self, known: Mapping[str, str | None]) -> AsyncIterator[Item]:
        for item in await read_revision(self.parser, self.raw, Earlier(known), Revision()):
            yield item
