"""Cutting a document into chunks that the embedder reads whole."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bot.documents.chunking.baselines import fixed_drafts, recursive_drafts, semantic_drafts
from bot.documents.chunking.budget import Budget, heading_line
from bot.documents.chunking.structure import structure_drafts
from bot.documents.content import Chunk, Content, TokenLimit
from bot.settings.reading import ReadingSettings

if TYPE_CHECKING:
    from bot.documents.chunking.baselines import Embed

__all__ = ["chunk_content", "chunking_signature", "embedded_text"]

_RULES_VERSION = 1
"""Raised whenever the same content and settings would give other chunks."""


def chunk_content(
    content: Content, limit: TokenLimit, settings: ReadingSettings, embed: Embed | None = None
) -> tuple[Chunk, ...]:
    """All of the text, in order, in chunks whose `embedded_text` is within `limit`."""
    budget = Budget(content.title, limit, settings.chunk_tokens)
    blocks = [block for block in content.blocks if block.text.strip()]
    match settings.chunking:
        case "structure":
            drafts = structure_drafts(blocks, budget)
        case "fixed":
            drafts = fixed_drafts(blocks, budget)
        case "recursive":
            drafts = recursive_drafts(blocks, budget)
        case "semantic":
            if embed is None:
                raise ValueError("semantic chunking needs `embed`")
            drafts = semantic_drafts(blocks, budget, embed)
    chunks: list[Chunk] = []
    parent = 0
    for draft in drafts:
        if chunks and chunks[-1].section != draft.section:
            parent += 1
        for text in budget.enforce(draft.text, draft.section):
            chunks.append(Chunk(len(chunks), text, draft.section, draft.page, parent))
    return tuple(chunks)


def embedded_text(title: str, chunk: Chunk) -> str:
    """The chunk as it is embedded: under its document's title and its section path."""
    return heading_line(title, chunk.section) + chunk.text


def chunking_signature(settings: ReadingSettings) -> str:
    """Equal for two settings that cut the same chunks for one embedder."""
    return f"{settings.chunking}/{settings.chunk_tokens}/v{_RULES_VERSION}"
