"""App Home's blocks. Slack allows a hundred, and the review lists take up to forty."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from bot.documents.document import Document
from bot.settings import Settings
from bot.stats import Stats
from bot.store.documents import Totals
from handlers.slack.api import Payload
from handlers.slack.views.blocks import Block, actions, button, context, plain, section
from handlers.slack.views.help import ASKING, privacy
from handlers.slack.views.library import entry, holdings
from handlers.slack.views.receipts import CHANGE_SCOPE
from handlers.slack.views.text import line

ADD = "home_add"
REFRESH = "home_refresh"
REMOVE = "home_remove"
PREVIOUS = "home_previous"
NEXT = "home_next"

PAGE_SIZE = 10


@dataclass(frozen=True, slots=True)
class OwnDocuments:
    """One page of a person's documents."""

    documents: Sequence[Document]
    refreshable: Collection[str]
    total: int
    page: int
    pages: int


def home_view(body: Sequence[Block], settings: Settings, remark: str, page: int) -> Payload:
    """`remark` is plain text on what the person has just done."""
    blocks = [
        *([section(f":information_source: {line(remark, 1_000)}")] if remark else []),
        _header("Ask me about your team's documents"),
        section(f"{ASKING} `/footnote help` has the rest."),
        *body,
        {"type": "divider"},
        privacy(settings),
    ]
    return {"type": "home", "blocks": blocks, "private_metadata": str(page)}


def library_blocks(totals: Totals, *, may_add: bool) -> list[Block]:
    add = button("Add documents", ADD, "add") | {"style": "primary"}
    listing = " `/footnote list` names them." if totals.documents else ""
    return [_header("What I know"), section(holdings(totals) + listing, add if may_add else None)]


def reviewer_blocks(stats: Stats) -> list[Block]:
    steps = (
        f":white_check_mark: {step.what}"
        if step.done
        else f":white_circle: *{step.what}*: {step.how}"
        for step in stats.checklist
    )
    return [
        _header("Set-up"),
        section("\n".join(steps)),
        _header("This week"),
        section(str(stats.week)),
        context("These count only what you may read, so not other people's DMs."),
    ]


def own_blocks(own: OwnDocuments, *, may_change: bool) -> list[Block]:
    blocks = [_header("Your documents")]
    for document in own.documents:
        changes = [
            *([button("Refresh", REFRESH, document.id)] if document.id in own.refreshable else []),
            button("Change who can see it", CHANGE_SCOPE, document.id),
        ]
        blocks.append(section(f"{entry(document)} · {document.updated_at:%Y-%m-%d}"))
        blocks.append(actions(*(changes if may_change else []), _remove_button(document)))
    if not own.documents:
        blocks.append(context("What you add will be listed here."))
    if own.pages > 1:
        blocks.append(context(f"Page {own.page:,} of {own.pages:,}, {own.total:,} in all."))
        turns = (("Previous", PREVIOUS, own.page - 1), ("Next", NEXT, own.page + 1))
        blocks.append(
            actions(
                *(button(text, name, str(to)) for text, name, to in turns if 0 < to <= own.pages)
            )
        )
    return blocks


def _remove_button(document: Document) -> Payload:
    confirm = {
        "title": plain("Remove this document?"),
        "text": plain(f"No answer will use it again: {document.title}", 140),
        "confirm": plain("Remove"),
        "deny": plain("Keep it"),
        "style": "danger",
    }
    return button("Remove", REMOVE, document.id) | {"confirm": confirm}


def _header(text: str) -> Block:
    return {"type": "header", "text": plain(text)}
