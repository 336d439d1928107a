"""Small documents with made-up vectors, for tests of the index alone."""

from datetime import UTC, datetime

import numpy as np

from bot.access import WORKSPACE, Audience
from bot.documents.content import Chunk
from bot.documents.document import Document
from bot.retrieval.query import WeightedText
from bot.store.index import Entry, Reach

DIMENSIONS = 16
STAFF = Reach(Audience(frozenset({WORKSPACE})))


def document(name, **fields):
    defaults = {
        "version": 1,
        "owner": "terminal",
        "scope": WORKSPACE,
        "source": f"{name}.md",
        "title": "",
        "type": "markdown",
        "updated_at": datetime(2026, 1, 15, tzinfo=UTC),
    }
    return Document(id=name, **defaults | fields)


def direction(axis):
    return np.eye(DIMENSIONS, dtype=np.float32)[axis]


def entry(name, *texts, axis=0, **fields):
    chunks = [Chunk(position, text) for position, text in enumerate(texts)]
    return Entry(document(name, **fields), chunks, np.array([direction(axis)] * len(texts)))


async def matching(index, text, reach=STAFF, limit=10):
    return [hit.key.document_id for hit in await index.matching([WeightedText(text)], reach, limit)]


async def nearest(index, axis=0, reach=STAFF, limit=10):
    return [hit.key.document_id for hit in await index.nearest(direction(axis), reach, limit)]
