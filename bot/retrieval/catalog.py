"""What retrieval needs of the records."""

from collections.abc import Collection
from typing import Protocol

from bot.access import Audience
from bot.documents.document import Document


class Catalog(Protocol):
    async def readable(self, ids: Collection[str], audience: Audience) -> dict[str, Document]:
        """The current versions of those documents that are in force and open to the audience."""
