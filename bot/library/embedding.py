"""From a document's content to its entry in the index."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from bot.documents.chunking import chunk_content, embedded_text
from bot.documents.content import Content
from bot.documents.document import Document
from bot.models.embedder import Embedder
from bot.models.network import Floats
from bot.settings import Settings
from bot.store.index import Entry


async def make_entry(
    document: Document,
    content: Content,
    known: Mapping[str, Floats],
    embedder: Embedder,
    settings: Settings,
) -> Entry:
    """Chunk and embed. `known` has vectors by embedded text, and those aren't made again."""
    limit = await embedder.token_limit()
    chunks = await asyncio.to_thread(
        chunk_content, content, limit, settings, embedder.embed_blocking
    )
    texts = [embedded_text(document.title, chunk) for chunk in chunks]
    new = [text for text in dict.fromkeys(texts) if text not in known]
    vectors = {**known, **dict(zip(new, await embedder.embed_passages(new), strict=True))}
    rows = np.array([vectors[text] for text in texts], dtype=np.float32)
    return Entry(replace(document, chunks=len(chunks)), chunks, rows)
