"""The JSON objects that the command line and the Python API take and give. They only grow."""

from collections.abc import Mapping, Sequence
from typing import Any

from bot.answering.answer import Answer, Question
from bot.answering.draft import Manner
from bot.documents.content import Chunk
from bot.documents.document import Document
from bot.errors import BotError
from bot.evaluation.case import Case
from bot.library.receipt import Receipt
from bot.retrieval.passage import Passage
from bot.retrieval.query import Exchange, Query

Row = dict[str, Any]


def question_of(row: Row) -> Question:
    history = row.get("history") or []
    if not isinstance(history, list) or not all(isinstance(turn, Mapping) for turn in history):
        raise BotError('`history` should be a list like [{"question": "…", "answer": "…"}].')
    turns = (Exchange(_text(t.get("question")), _text(t.get("answer") or "")) for t in history)
    return Question(_text(row.get("question")), tuple(turns))


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise BotError("Each `question` and `answer` should be text, and `question` is required.")
    # Half of a surrogate pair can be neither tokenised nor stored.
    return value.encode(errors="replace").decode()


def document_row(document: Document) -> Row:
    return {
        "id": document.id,
        "title": document.title,
        "source": document.source,
        "scope": document.scope,
        "chunks": document.chunks,
        "owner": document.owner,
        "version": document.version,
        "type": document.type,
        "url": document.url,
        "author": document.author,
        "date": document.date,
        "tags": list(document.tags),
        "official": document.official,
        "expires": document.expires,
        "updated_at": document.updated_at.isoformat(timespec="seconds"),
    }


def shown_row(document: Document, chunks: Sequence[Chunk]) -> Row:
    passages = [Passage(document, chunk) for chunk in chunks]
    return document_row(document) | {"passages": passage_rows(passages)}


def receipt_row(receipt: Receipt) -> Row:
    document = receipt.document
    return {
        "source": receipt.source,
        "status": receipt.status.value,
        "id": document and document.id,
        "chunks": document.chunks if document else 0,
        "error": receipt.error,
        "title": document and document.title,
        "scope": document and document.scope,
        "warnings": list(receipt.warnings),
    }


def passage_rows(passages: Sequence[Passage]) -> list[Row]:
    return [
        {
            "n": n,
            "source": passage.document.source,
            "title": passage.document.title,
            "section": passage.section,
            "page": passage.chunk.page,
            "text": passage.text,
            "document": passage.document.id,
            "url": passage.document.url,
            "date": passage.document.shown_date,
        }
        for n, passage in enumerate(passages, 1)
    ]


def search_row(query: Query, passages: Sequence[Passage], timings_ms: dict[str, float]) -> Row:
    return {"query": query.text, "passages": passage_rows(passages), "timings_ms": timings_ms}


def answer_row(answer: Answer) -> Row:
    return {
        "text": answer.text,
        "abstained": answer.abstained,
        "quoted": answer.draft.manner is Manner.QUOTED,
        "verified": answer.verified,
        "citations": list(answer.draft.citations),
        "notices": list(answer.draft.notices),
    } | search_row(answer.query, answer.passages, dict(answer.timings_ms))


def case_row(case: Case) -> Row:
    return case.model_dump(mode="json") | {"flagged_by": case.flagged_by}
