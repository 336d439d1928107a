"""Where rows of the index become passages: only after the records have confirmed them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from bot.access import DocumentVersion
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

    def rankings(self) -> list[Ranking]:
        by_leg = [Ranking(leg.name, tuple(hit.key for hit in leg.hits)) for leg in self.legs]
        return [*by_leg, ranking("fused", self.passages)]


def ranking(stage: str, passages: Sequence[Passage]) -> Ranking:
    return Ranking(stage, tuple(passage.key for passage in passages))


async def confirm(hits: Collection[Hit], catalog: Catalog, reach: Reach) -> dict[ChunkKey, Passage]:
    """The hits whose version is the current one, in force, and open to the audience."""
    if not hits:
        return {}
    documents = await catalog.readable({hit.key.document_id for hit in hits}, reach.audience)
    return {
        hit.key: Passage(document, hit.chunk)
        for hit in hits
        if (document := documents.get(hit.key.document_id))
        and document.version == hit.key.version
        and reach.filters.admits(document)
    }


async def fuse_and_confirm(legs: Sequence[Leg], catalog: Catalog, reach: Reach) -> Candidates:
    hits = [hit for leg in legs for hit in leg.hits]
    scores = fuse([[hit.key for hit in leg.hits] for leg in legs], [leg.weight for leg in legs])
    confirmed = await confirm(hits, catalog, reach)
    refused = [key for key in scores if key not in confirmed]
    return Candidates(
        [replace(confirmed[key], score=score) for key, score in scores.items() if key in confirmed],
        [replace(leg, hits=[hit for hit in leg.hits if hit.key in confirmed]) for leg in legs],
        frozenset(DocumentVersion(key.document_id, key.version) for key in refused),
    )
