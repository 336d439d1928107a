"""Starter cases for an empty eval set, drawn evenly from the documents."""

import asyncio
import hashlib
import random
from collections import deque
from collections.abc import AsyncIterator

from bot.access import BROAD_SCOPES, Audience
from bot.answering.answer import VERIFIED
from bot.documents.content import Chunk
from bot.documents.document import Document
from bot.engine import Engine
from bot.evaluation.case import Case, Evidence, Expected
from bot.evaluation.drafting import Drafted, from_patterns, written_by
from bot.evaluation.example import MODEL

# Bounds what a model that drafts nothing usable can cost.
_CALLS_A_CASE = 3
_SHORTEST_CHUNK = 40


async def generate(engine: Engine, audience: Audience, most: int) -> AsyncIterator[Case]:
    """Save and give new cases. No existing case is changed, and none is drafted twice."""
    cases = (await engine.eval_set.load()).cases
    asked = {case.question.casefold() for case in cases}
    ids = {case.id for case in cases}
    made = calls = 0
    async for document, chunk in _chunks_in_turn(engine, audience):
        case_id = _id_of(document, chunk)
        if case_id in ids:
            continue
        drafts: list[Drafted | None]
        if engine.chat:
            drafts = [await written_by(engine.chat, document.title, chunk)]
            calls += 1
        else:
            drafts = await asyncio.to_thread(list, from_patterns(chunk))
        new = next(
            (each for each in drafts if each and each.question.casefold() not in asked), None
        )
        if new:
            asked.add(new.question.casefold())
            case = _case(case_id, new, document)
            yield await engine.eval_set.update(case_id, lambda same: same, new=case)
            made += 1
        if made == most or calls == _CALLS_A_CASE * most:
            return


async def _chunks_in_turn(
    engine: Engine, audience: Audience
) -> AsyncIterator[tuple[Document, Chunk]]:
    """One chunk of each document, then a second of each, and so on, so that none dominates."""
    documents = engine.records.documents
    readable = await documents.readable([each.id for each in await documents.all()], audience)
    chosen = sorted(readable.values(), key=lambda each: each.source)
    order = random.Random(0)
    order.shuffle(chosen)
    waiting: deque[tuple[Document, list[Chunk]]] = deque(
        (document, []) for document in chosen if document.type != VERIFIED
    )
    while waiting:
        document, chunks = waiting.popleft()
        if not chunks:
            chunks = [
                c for c in await engine.index.chunks_of(document) if len(c.text) >= _SHORTEST_CHUNK
            ]
            order.shuffle(chunks)
        if chunks:
            yield document, chunks.pop()
        if chunks:
            waiting.append((document, chunks))


def _id_of(document: Document, chunk: Chunk) -> str:
    return "draft-" + hashlib.sha256(f"{document.id} {chunk.text}".encode()).hexdigest()[:10]


def _case(case_id: str, drafted: Drafted, document: Document) -> Case:
    evidence = Evidence(document=document.id, quote=drafted.quote)
    return Case(
        id=case_id,
        question=drafted.question,
        expected=Expected(answer=drafted.answer, evidence=(evidence,)),
        labelled_by=MODEL,
        scopes=tuple(sorted({*BROAD_SCOPES, document.scope})),
        needs=(document.scope,),
        documents={document.id: document.version},
    )
