"""An answer, as a message: its text, its sources, how it was found, and its buttons."""

from collections.abc import Sequence

from bot.access import is_user_scope
from bot.answering.answer import Answer
from bot.answering.citations import cited_numbers, renumber
from bot.answering.draft import Manner
from bot.answering.source_list import details, nearest_documents
from bot.retrieval.filters import split_filters
from bot.retrieval.passage import Passage
from handlers.markdown import plain
from handlers.slack.views.blocks import (
    MESSAGE_SIZE,
    Block,
    Message,
    actions,
    button,
    context,
    fitted,
    packed,
    section,
    weight,
)
from handlers.slack.views.text import line, link, mrkdwn_sections

FLAG = "flag_answer"
SHOW_SOURCES = "show_sources"
ASK_PERSON = "ask_person"

WORKING = Message("Looking in the documents…", [context("Looking in the documents…")])
_CUT = "The rest didn't fit in one message. Ask about one part at a time."
_LEAST_SOURCES_SIZE = 4_000


def answer_message(
    answer: Answer, notices: Sequence[str] = (), heading: str = "", *, private: bool = False
) -> Message:
    """`notices` are plain text. `heading` is mrkdwn. A preview is `private` for any audience."""
    text = renumber(answer.text, answer.draft.citations)
    body = [context(heading)] if heading else []
    body += [section(part) for part in mrkdwn_sections(text)]
    remarks = [
        *_how_it_was_found(answer),
        *(line(n, 400) for n in (*answer.draft.notices, *notices)),
    ]
    ending = [context(each) for each in packed(remarks)] + _buttons(answer, private)
    room = max(MESSAGE_SIZE - weight([*body, *ending]), _LEAST_SOURCES_SIZE)
    blocks = fitted(body, [*_sources(answer.cited, room), *ending], _CUT)
    return Message(line(plain(text), 2_000), blocks)


def progress_message(text: str, passages: Sequence[Passage]) -> Message:
    citations = cited_numbers(text)
    shown = renumber(text, citations)
    sources = _sources([passages[n - 1] for n in citations], _LEAST_SOURCES_SIZE)
    body = [section(part) for part in mrkdwn_sections(shown)]
    return Message(line(plain(shown), 2_000), fitted(body, [*sources, context("Writing…")], "…"))


def source_line(number: int, passage: Passage, width: int = 120, *, linked: bool = True) -> str:
    document = passage.document
    title = link(document.url if linked else None, line(document.title, width))
    return " · ".join([f"[{number}] {title}", *(line(each, width) for each in details(passage))])


def _sources(cited: Sequence[Passage], room: int) -> list[Block]:
    """Every citation keeps its line. To fit, names are shortened first and links dropped last."""
    for width, linked in ((120, True), (50, True), (24, True), (24, False), (10, False)):
        lines = (source_line(n, each, width, linked=linked) for n, each in enumerate(cited, 1))
        blocks = [context(text) for text in packed(lines)]
        if weight(blocks) <= room:
            break
    return blocks


def _how_it_was_found(answer: Answer) -> list[str]:
    remarks = []
    if nearest := nearest_documents(answer):
        titles = (link(each.url, line(each.title, 80)) for each in nearest)
        remarks += ["Nearest documents:", *(f"• {title}" for title in titles)]
    if not answer.passages and (filters := str(split_filters(answer.query.text)[1])):
        remarks.append(f"No document matches {line(filters, 200)}. Try without it.")
    if answer.query.rewritten:
        remarks.append(f"Searched for: {line(answer.query.text, 400)}")
    elif answer.question.history and answer.query.history:
        remarks.append(f"Searched for: {line(answer.query.text, 400)} (with this thread's context)")
    if answer.draft.manner is Manner.QUOTED and not (answer.draft.notices or answer.verified):
        remarks.append("Quoted from the sources.")
    return remarks


def _buttons(answer: Answer, private: bool) -> list[Block]:
    if answer.draft.manner is Manner.GREETED:
        return []
    shown = [button("Show sources", SHOW_SOURCES, answer.id)] if answer.cited else []
    # A private answer has no thread in which to tag anyone.
    if not (private or any(map(is_user_scope, answer.audience.scopes))):
        shown.append(button("Ask a person", ASK_PERSON, answer.id))
    return [actions(button("Flag answer", FLAG, answer.id), *shown)]
