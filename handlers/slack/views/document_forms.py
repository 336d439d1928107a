"""The forms that add documents and change them."""

from bot.access import Scope
from bot.documents.document import Document
from bot.library.rights import Actor
from handlers.slack.api import Payload
from handlers.slack.views.blocks import Block
from handlers.slack.views.forms import choice, field, modal, text_box, tick_box
from handlers.slack.views.scopes import scope_choices

ADD_FORM = "add_documents"
CHANGE_FORM = "change_documents"


def add_form(user: str, channel: str, scope: Scope) -> Payload:
    blocks = [
        field(
            "files",
            "Files",
            {"type": "file_input", "max_files": 10},
            hint="PDF, Word, PowerPoint, Excel, CSV, HTML, Markdown, text, code, email or zip.",
        ),
        field("urls", "Web pages", text_box(multiline=True), hint="One address a line."),
        field("crawl", "Whole sites", tick_box("Also add the pages below those addresses")),
        field("note", "A note", text_box(multiline=True)),
        *_readers(user, channel, scope),
        field("tags", "Tags", text_box(), hint="Separated by commas."),
        _expiry(None),
    ]
    return modal(ADD_FORM, "Add to Footnote", blocks, "Add", channel)


def change_form(actor: Actor, channel: str | None, reference: str, first: Document) -> Payload:
    """Its owner sets the readers. A reviewer says whether it is official."""
    blocks = _readers(actor.id, channel, first.scope) if actor.may_change(first) else []
    blocks.append(_expiry(first.expires))
    if actor.reviewer:
        box = tick_box("It wins over notes and threads", ticked=first.official)
        blocks.append(field("official", "Official", box))
    return modal(CHANGE_FORM, "Change a document", blocks, "Save", f"{reference} {channel or ''}")


def _readers(user: str, channel: str | None, scope: Scope) -> list[Block]:
    elsewhere = {
        "type": "conversations_select",
        "filter": {"include": ["public", "private", "mpim"]},
    }
    choices = choice(scope_choices(user, channel, scope), scope)
    return [
        field("scope", "Who can see it", choices, required=True),
        field("conversation", "Or only the members of", elsewhere),
    ]


def _expiry(last_day: str | None) -> Block:
    picker = {"type": "datepicker"} | ({"initial_date": last_day} if last_day else {})
    return field("expires", "Use it until", picker)
