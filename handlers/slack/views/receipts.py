"""What became of an addition."""

from collections import Counter
from collections.abc import Sequence

from bot.documents.document import Document
from bot.library.receipt import Receipt, Status
from bot.words import count
from handlers.slack.views.blocks import (
    Block,
    Message,
    actions,
    button,
    context,
    fitted,
    section,
)
from handlers.slack.views.scopes import readers_of
from handlers.slack.views.text import line, link

CHANGE_SCOPE = "change_scope"
REPLACE = "replace_document"

_MOST_LISTED = 12
_VERBS = {Status.ADDED: "Added", Status.UPDATED: "Updated", Status.UNCHANGED: "Already had"}


def reading_message(done: int) -> Message:
    text = f"Reading… {count(done, 'document')} so far." if done else "Reading…"
    return Message(text, [context(text)])


def receipt_message(
    receipts: Sequence[Receipt],
    addition_id: str,
    remarks: Sequence[str],
    older: Sequence[Document] = (),
) -> Message:
    """Failures and warnings come first, so that a long list never hides them."""
    ordered = sorted(receipts, key=lambda each: (each.document is not None, not each.warnings))
    summary = tally(receipts)
    body = [section(_describe(receipt)) for receipt in ordered[:_MOST_LISTED]]
    ending: list[Block] = []
    if len(receipts) > 1:
        passages = sum(each.document.chunks for each in receipts if each.document)
        ending.append(context(f"In all: {summary}; {count(passages, 'passage')}."))
    ending += [context(line(remark, 600)) for remark in remarks]
    added = [receipt.document for receipt in receipts if receipt.document]
    if added:
        ending.append(actions(button("Change who can see it", CHANGE_SCOPE, addition_id)))
    ending += [_suggestion(added[0], each) for each in older]
    return Message(f"Receipt: {summary}.", fitted(body, ending, "The rest didn't fit here."))


def tally(receipts: Sequence[Receipt]) -> str:
    outcomes = Counter(receipt.status.value for receipt in receipts)
    return ", ".join(f"{number:,} {status}" for status, number in outcomes.items())


def _describe(receipt: Receipt) -> str:
    document = receipt.document
    if document is None:
        return f"*Couldn't add* {line(receipt.source, 200)}\n{line(receipt.error or '', 600)}"
    facts = [
        count(document.chunks, "passage"),
        f"readable by {readers_of(document.scope)}",
        *([f"used until {document.expires}"] if document.expires else []),
    ]
    title = link(document.url, line(document.title, 150))
    origin = "" if document.type in ("note", "thread") else f" ({line(document.source, 150)})"
    warnings = (f":warning: {line(warning, 300)}" for warning in receipt.warnings[:3])
    return "\n".join([f"*{_VERBS[receipt.status]}* {title}{origin}", " · ".join(facts), *warnings])


def _suggestion(new: Document, older: Document) -> Block:
    question = f"Does it replace {line(older.title, 150)}, of {older.shown_date}?"
    return section(question, button("Replace the older one", REPLACE, f"{new.id} {older.id}"))
