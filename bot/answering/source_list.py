"""How a cited passage is named to people, in Slack and in the terminal alike."""

from bot.answering.answer import VERIFIED, Answer
from bot.documents.document import Document
from bot.retrieval.passage import Passage

_SIGNED = {"note": "note", "thread": "thread", VERIFIED: "verified answer"}
_MOST_NEAREST = 3


def details(passage: Passage) -> list[str]:
    """What follows the title: section, page, author, date."""
    document, page = passage.document, passage.chunk.page
    section = [part for part in passage.chunk.section if part not in document.title]
    unit = "slide" if document.type == "pptx" else "page"
    parts = [
        " > ".join(section[-2:]),
        f"{unit} {page}" if page else "",
        f"{_SIGNED[document.type]} by {document.author}"
        if document.author and document.type in _SIGNED
        else "",
        dated(document),
        "official" if document.official else "",
    ]
    return [part for part in parts if part]


def dated(document: Document) -> str:
    return document.date or f"added {document.shown_date}"


def nearest_documents(answer: Answer) -> list[Document]:
    """What a refusal offers instead. Its readers may see them all, or it wouldn't have them."""
    documents = {passage.document.id: passage.document for passage in answer.passages}
    return list(documents.values())[:_MOST_NEAREST] if answer.abstained else []
