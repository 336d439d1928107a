"""Finding, in today's documents, the passages that a case or a verified answer speaks of."""

from bot.answering.text.words import terms
from bot.documents.document import Document
from bot.engine import Engine
from bot.evaluation.case import Case
from bot.retrieval.passage import Passage


async def closest_passage(engine: Engine, document: Document, text: str) -> Passage | None:
    wanted = terms(text)

    def closeness(passage: Passage) -> tuple[bool, float]:
        given = terms(passage.text)
        return passage.text == text, len(wanted & given) / max(len(wanted | given), 1)

    passages = [Passage(document, chunk) for chunk in await engine.index.chunks_of(document)]
    return max(passages, key=closeness, default=None)


async def right_passages(engine: Engine, case: Case) -> list[Passage]:
    """What a reviewer picked, whatever its scope. In a file, a source or a title may name it."""
    found = []
    for evidence in case.expected.evidence if case.expected else ():
        for document in await engine.records.documents.named(evidence.document.replace("\0", "")):
            if passage := await closest_passage(engine, document, evidence.quote or case.question):
                found.append(passage)
    return found


async def cited_passages(engine: Engine, case: Case) -> list[Passage]:
    documents = await engine.records.documents.by_ids({each.document for each in case.cited})
    pairs = [(d, each.text) for each in case.cited for d in documents if d.id == each.document]
    return [passage for pair in pairs if (passage := await closest_passage(engine, *pair))]
