"""The review window's forms."""

from collections.abc import Mapping, Sequence

from bot.access import BROAD_SCOPES, Scope, channel_of
from bot.retrieval.passage import Passage
from bot.review.corrections import MOST_QUESTION_CHARACTERS, Proposal
from handlers.slack.api import Payload
from handlers.slack.review.steps import REVIEW_FORM, Verb, step_button
from handlers.slack.views.answers import source_line
from handlers.slack.views.blocks import Block, actions, context, section
from handlers.slack.views.forms import choice, field, modal, text_box
from handlers.slack.views.scopes import readers_of
from handlers.slack.views.text import excerpt, line

_TITLES = {
    Verb.WRITE: "Write the right answer",
    Verb.ANSWER_GAP: "Answer this",
    Verb.CONFIRM: "Confirm an answer",
}
_WAYS_OUT = {
    Verb.WRITE: ("Back to the flag", Verb.OPEN),
    Verb.ANSWER_GAP: ("Take it off the list", Verb.DROP_GAP),
    Verb.CONFIRM: ("Remove this answer", Verb.REMOVE),
}
_PUBLISHED = "It is shown with your name and today's date. Nothing says who asked."
_SUSPENDED = "A source of this answer has changed or gone, so it isn't given until you confirm it."


def waiting_window(external_id: str) -> Payload:
    window = modal(REVIEW_FORM, "Review", [context("One moment…")], None)
    return window | {"external_id": external_id}


def text_window(text: str, *buttons: Payload) -> Payload:
    blocks = [section(line(text, 2_000)), *([actions(*buttons)] if buttons else [])]
    return modal(REVIEW_FORM, "Review", blocks, None)


def search_window(case_id: str, text: str, found: Sequence[Passage], problem: str = "") -> Payload:
    blocks = [field("search", "Search the documents", text_box(initial=text), required=True)]
    for number, passage in enumerate(found, 1):
        key = (passage.key.document_id, passage.key.version, passage.key.position)
        shown = f"{source_line(number, passage)}\n{excerpt(passage.text, 900)}"
        blocks.append(section(shown, step_button("Pick", Verb.PICK, case_id, *key)))
    if not found:
        blocks.append(section(line(problem, 400) or "Nothing that you may read matches that."))
    blocks.append(actions(step_button("Back to the flag", Verb.OPEN, case_id)))
    title = "Find the right passage"
    return modal(REVIEW_FORM, title, blocks, "Search", f"{Verb.SEARCH} {case_id}")


def answer_window(
    verb: Verb,
    target: str,
    proposal: Proposal,
    scopes: Mapping[Scope, str],
    entered: Mapping[str, str],
    problem: str = "",
) -> Payload:
    """`scopes` has their labels, and the suggested one first. `entered` is what was typed."""
    question = text_box(initial=entered.get("question", proposal.question))
    answer = text_box(multiline=True, initial=entered.get("answer", proposal.answer))
    readers = choice(
        {str(k): v for k, v in scopes.items()}, entered.get("scope", next(iter(scopes)))
    )
    blocks = [section(f"*{line(problem, 600)}*")] if problem else []
    blocks += [section(_SUSPENDED)] if verb is Verb.CONFIRM else []
    blocks += [
        field(
            "question",
            "The question",
            question | {"max_length": MOST_QUESTION_CHARACTERS},
            hint="Word it to stand alone. Its readers will see it, so leave out anything personal.",
            required=True,
        ),
        field("answer", "The answer", answer, hint=_PUBLISHED, required=True),
        field("scope", "Who gets it", readers, required=True),
        *_sources(proposal),
        actions(step_button(*_WAYS_OUT[verb], target)),
    ]
    submit = "Confirm" if verb is Verb.CONFIRM else "Publish"
    return modal(REVIEW_FORM, _TITLES[verb], blocks, submit, f"{verb} {target}")


def scope_label(scope: Scope, channel_name: str) -> str:
    if channel_of(scope):
        return f"Members of #{channel_name}" if channel_name else "Members of that conversation"
    return readers_of(scope).capitalize() if scope in BROAD_SCOPES else "Only me"


def _sources(proposal: Proposal) -> list[Block]:
    if not proposal.passages:
        return []
    shown = (
        context(f"{source_line(number, passage)}\n{excerpt(passage.text, 900)}")
        for number, passage in enumerate(proposal.passages[:5], 1)
    )
    heading = "Its sources as they stand. They limit its readers, and a change to one suspends it."
    return [context(heading), *shown]
