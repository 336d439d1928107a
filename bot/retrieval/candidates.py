"""Where rows of the index become passages: only after the records have confirmed them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from bot.access import Audience, DocumentVersion
from bot.documents.document import Document
from bot.retrieval.catalog import Catalog
from bot.retrieval.fusion import fuse
from bot.retrieval.legs import Leg
from bot.retrieval.passage import Passage, Ranking
from bot.retrieval.query import ChunkKey
from bot.store.index import Hit, Reach


@dataclass(frozen=True, slots=True)
class Candidates:
    passages: Sequence[Passage]
    """In fused order."""
    legs: Sequence[Leg]
    """Without the hits that the records refused."""
    refused: frozenset[DocumentVersion]
    """Not those that are about to be published."""
    is_incomplete: bool
    """Whether a search that passed over the refused versions would find more."""

    def rankings(self) -> list[Ranking]:
        by_leg = [Ranking(leg.name, tuple(hit.key for hit in leg.hits)) for leg in self.legs]
        return [*by_leg, ranking("fused", self.passages)]


def ranking(stage: str, passages: Sequence[Passage]) -> Ranking:
    return Ranking(stage, tuple(passage.key for passage in passages))


async def confirm(hits: Collection[Hit], catalog: Catalog, reach: Reach) -> dict[ChunkKey, Passage]:
    """The hits whose version is the current one, in force, and open to the audience."""
    documents = await catalog.readable({hit.key.document_id for hit in hits}, reach.audience)
    return _passages(hits, documents, reach)


async def confirm_and_fuse(legs: Sequence[Leg], catalog: Catalog, reach: Reach) -> Candidates:
    hits = [hit for leg in legs for hit in leg.hits]
    documents = await catalog.readable({hit.key.document_id for hit in hits}, reach.audience)
    confirmed = _passages(hits, documents, reach)
    kept = [replace(leg, hits=[hit for hit in leg.hits if hit.key in confirmed]) for leg in legs]
    others = {hit.key for hit in hits} - confirmed.keys()
    current = {document.id: document.version for document in documents.values()}
    refused = [key for key in others if key.version <= current.get(key.document_id, key.version)]
    # The legs may have read the index just before a document's new version went in.
    is_overtaken = any(key.version < current.get(key.document_id, 0) for key in refused)
    return Candidates(
        [replace(confirmed[key], score=score) for key, score in fuse(kept).items()],
        kept,
        frozenset(DocumentVersion(key.document_id, key.version) for key in refused),
        is_overtaken or (bool(refused) and any(map(_is_crowded_out, legs, kept))),
    )


async def still_current(
    passages: Sequence[Passage], catalog: Catalog, audience: Audience
) -> tuple[Passage, ...]:
    documents = await catalog.readable({each.document.id for each in passages}, audience)
    current = {document.id: document.version for document in documents.values()}
    return tuple(p for p in passages if current.get(p.document.id) == p.document.version)


def _passages(
    hits: Collection[Hit], documents: Mapping[str, Document], reach: Reach
) -> dict[ChunkKey, Passage]:
    return {
        hit.key: Passage(document, hit.chunk)
        for hit in hits
        if (document := documents.get(hit.key.document_id))
        and document.version == hit.key.version
        and reach.filters.admits(document)
    }


def _is_crowded_out(found: Leg, kept: Leg) -> bool:
    """Rows that the records refuse, such as an expired document's, can fill a leg."""
    return found.is_full and len(kept.hits) < len(found.hits) / 2
