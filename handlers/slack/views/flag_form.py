"""The form that follows a flag, which is already saved."""

from handlers.slack.api import Payload
from handlers.slack.views.blocks import section
from handlers.slack.views.forms import choice, field, modal, text_box, tick_box

FLAG_FORM = "flag_details"

REASONS = {
    "wrong": "It is wrong",
    "out of date": "It is out of date",
    "incomplete": "It leaves something out",
    "wrong source": "Its source doesn't say that",
    "missed": "The documents do cover this",
    "other": "Something else",
}


def flag_form(answer_id: str, readers: str = "", *, shared: bool = False) -> Payload:
    """`readers`, in mrkdwn, are those who would see a private question if it were shared."""
    blocks = [
        section("Thanks, your flag is saved. Anything that you add here helps to fix the answer."),
        field("reason", "What is the matter?", choice(REASONS)),
        field("right_answer", "The right answer, if you know it", text_box(multiline=True)),
        field("note", "Anything else", text_box(multiline=True)),
    ]
    if readers:
        told = (
            "*You asked this in private, so no reviewer sees it unless you share it.* If you do, "
            f"your name, your question, its thread, my answer and this form go to {readers}. Each "
            "sees only what they may read of the sources; if none may, it goes to the owner of the "
            "cited document. They may publish a correction, reworded and without your name."
        )
        box = tick_box("Share this flag with them", ticked=shared)
        blocks[1:1] = [section(told), field("share", "Sharing", box)]
    return modal(FLAG_FORM, "Answer flagged", blocks, "Add to the flag", answer_id)
