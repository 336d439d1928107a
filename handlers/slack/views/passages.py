"""Passages as they stand in their documents: search results, and an answer's evidence."""

from collections.abc import Collection, Sequence

from bot.answering.answer import Answer
from bot.retrieval.passage import Passage
from handlers.slack.views.answers import source_line
from handlers.slack.views.blocks import Message, context, fitted, notice, section
from handlers.slack.views.text import SECTION_SIZE, excerpt, line, passage_lines, quoted, size

_MORE = "The others didn't fit in one message."


def search_message(passages: Sequence[Passage], notices: Sequence[str]) -> Message:
    ending = [context(line(each, 400)) for each in notices]
    if not passages:
        nothing = notice("Nothing that you may read matches that.")
        return Message(nothing.text, [*nothing.blocks, *ending])
    body = [
        section(f"{source_line(number, passage)}\n{excerpt(passage.text, 600)}")
        for number, passage in enumerate(passages, 1)
    ]
    return Message("The passages that match best.", fitted(body, ending, _MORE))


def evidence_message(answer: Answer, still_open: Collection[str]) -> Message:
    """Each citation's supporting sentences, in bold within their passage.

    `still_open` has the ids of the documents that are unchanged and that this reader may read.
    """
    supports = {support.n: support.sentences for support in answer.draft.supports}
    body = []
    for number, n in enumerate(answer.draft.citations, 1):
        passage = answer.passages[n - 1]
        if passage.document.id in still_open:
            body.append(context(source_line(number, passage)))
            body.append(section(_evidence(passage.text, supports.get(n, ()))))
        else:
            body.append(context(f"[{number}] This source has changed or isn't available to you."))
    if not body:
        return notice("This answer's sources are no longer available.")
    return Message("The sources of that answer.", fitted(body, [], _MORE))


def _evidence(passage: str, sentences: Sequence[str]) -> str:
    """A long passage starts shortly before its first supporting sentence."""
    # Slack's bold ends with its line.
    parts = [part.strip() for each in sentences for part in each.splitlines() if part.strip()]
    lines = passage_lines(passage)
    first = next((at for at, each in enumerate(lines) if any(p in each for p in parts)), None)
    if first is None:
        return excerpt(passage, 2_000) or "…"
    shown = [_emphasised(each, parts) for each in lines]
    start = first
    while start and size("\n> ".join(shown[start - 1 : first + 1])) < SECTION_SIZE // 2:
        start -= 1
    return quoted(shown[start:], SECTION_SIZE)


def _emphasised(text: str, sentences: Sequence[str]) -> str:
    spans = sorted((text.find(each), len(each)) for each in sentences if each and each in text)[:4]
    parts, end = [], 0
    for start, length in spans:
        if start >= end:
            before = text[end:start]
            parts.append(line(before if len(before) < 200 else f"…{before[-190:]}", 220))
            parts.append(f"*{line(text[start : start + length], 1_400 // len(spans))}*")
            end = start + length
    return " ".join(filter(None, [*parts, line(text[end:], 300)]))
