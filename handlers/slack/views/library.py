"""`list`, `status` and `help`."""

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

_HELP = """\
*Ask*
Mention me in a channel or send me a DM, and I answer in the thread, with sources. Narrow a \
question with `in:#channel`, `type:pdf`, `tag:hr`, `after:2026-01` or `before:2026`.
If an answer is wrong, press *Flag answer*.

*Add*
`/footnote add` opens a form for files. Or send me a file, or use *Add to Footnote* on a message.
`/footnote add URL…` adds web pages, and `/footnote add site URL` a whole site.
`/footnote add some text` saves a note.
`/footnote learn` keeps this channel's answered threads, and `/footnote unlearn` undoes that.

*Look and manage* (only you see the replies)
`/footnote ask QUESTION` · `/footnote search WORDS` · `/footnote list` · `/footnote status`
`/footnote edit NAME` changes who can see a document, and `/footnote remove NAME` removes it.

A reply in a channel uses only what everyone there may read. Whoever runs Footnote can read \
every document, question and answer, those in DMs too."""

HELP = Message("How to use Footnote.", [section(_HELP)])


def list_message(documents: Sequence[Document], totals: Totals, page: int) -> Message:
    if not totals.documents:
        return notice("There are no documents that you may read yet. Add one with /footnote add.")
    pages = -(-totals.documents // PAGE_SIZE)
    summary = f"You may read {count(totals.documents, 'document')}."
    if pages > 1:
        summary += f" This is page {page} of {pages}; `/footnote list {page % pages + 1}` is next."
    for linked in (True, False):
        entries = packed(_entry(each, linked) for each in documents)
        blocks = [*map(section, entries), context(summary)]
        if weight(blocks) <= MESSAGE_SIZE:
            break
    return Message(summary, blocks)


def status_message(totals: Totals, settings: Settings, written: bool, here: str) -> Message:
    sizes = f"{count(totals.documents, 'document')} ({count(totals.chunks, 'passage')})"
    lines = [f"You may read {sizes}."]
    if totals.updated_at:
        lines.append(f"The latest change was on {totals.updated_at:%Y-%m-%d}.")
    lines.append(
        f"Answers are written by {line(settings.model, 100)} and checked against their sources."
        if written
        else "Answers are quoted from the sources. No language model is used."
    )
    return Message(lines[0], [section("\n".join(lines)), section(line(here, 600))])


def _entry(document: Document, linked: bool) -> str:
    facts = [
        link(document.url if linked else None, line(document.title, 100)),
        count(document.chunks, "passage"),
        readers_of(document.scope),
        *(["official"] if document.official else []),
        *([f"until {document.expires}"] if document.expires else []),
        f"`{document.id}`",
    ]
    return "• " + " · ".join(facts)
