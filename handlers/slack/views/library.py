"""`list` and `status`."""

from collections.abc import Sequence

from bot.documents.document import Document
from bot.settings import Settings
from bot.store.documents import Totals
from bot.words import count
from handlers.slack.views.blocks import (
    MESSAGE_SIZE,
    Message,
    context,
    notice,
    packed,
    section,
    weight,
)
from handlers.slack.views.scopes import readers_of
from handlers.slack.views.text import line, link

PAGE_SIZE = 20


def list_message(documents: Sequence[Document], totals: Totals, page: int) -> Message:
    if not totals.documents:
        return notice(f"{holdings(totals)} Add one with /footnote add.")
    pages = page_count(totals, PAGE_SIZE)
    summary = f"You may read {count(totals.documents, 'document')}."
    if pages > 1:
        summary += f" This is page {page:,} of {pages:,}, newest first."
    if page < pages:
        summary += f" `/footnote list {page + 1}` is next."
    for linked in (True, False):
        entries = packed(f"• {entry(each, linked=linked)}" for each in documents)
        blocks = [*map(section, entries), context(summary)]
        if weight(blocks) <= MESSAGE_SIZE:
            break
    return Message(summary, blocks)


def status_message(
    totals: Totals, settings: Settings, written: bool, here: Sequence[str]
) -> Message:
    """`here` is plain text about the conversation."""
    manner = (
        f"Answers are written by {line(settings.model, 100)} and checked against their sources."
        if written
        else "Answers are quoted from the sources. No language model is used."
    )
    known = holdings(totals)
    return Message(
        known, [section(f"{known}\n{manner}"), *(section(line(each, 2_000)) for each in here)]
    )


def holdings(totals: Totals) -> str:
    if totals.updated_at is None:
        return "There are no documents that you may read yet."
    return (
        f"You may read {count(totals.documents, 'document')} ({count(totals.chunks, 'passage')}). "
        f"The latest change was on {totals.updated_at:%Y-%m-%d}."
    )


def page_count(totals: Totals, page_size: int) -> int:
    return max(1, -(-totals.documents // page_size))


def entry(document: Document, *, linked: bool = True) -> str:
    facts = [
        link(document.url if linked else None, line(document.title, 100)),
        count(document.chunks, "passage"),
        readers_of(document.scope),
        *(["official"] if document.official else []),
        *([f"until {document.expires}"] if document.expires else []),
        f"`{document.id}`",
    ]
    return " · ".join(facts)
