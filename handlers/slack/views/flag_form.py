"""The form that follows a flag, which is already saved."""

from handlers.slack.api import Payload
from handlers.slack.views.blocks import section
from handlers.slack.views.forms import choice, field, modal, text_box

FLAG_FORM = "flag_details"

REASONS = {
    "wrong": "It is wrong",
    "out of date": "It is out of date",
    "incomplete": "It leaves something out",
    "wrong source": "Its source doesn't say that",
    "missed": "The documents do cover this",
    "other": "Something else",
}


def flag_form(answer_id: str) -> Payload:
    blocks = [
        section("Thanks, your flag is saved. Anything that you add here helps to fix the answer."),
        field("reason", "What is the matter?", choice(REASONS)),
        field("right_answer", "The right answer, if you know it", text_box(multiline=True)),
        field("note", "Anything else", text_box(multiline=True)),
    ]
    return modal(FLAG_FORM, "Answer flagged", blocks, "Add to the flag", answer_id)
