"""A flag, as a message and in the review window."""

from bot.answering.citations import renumber
from bot.evaluation.case import CasePassage, Flag
from bot.review.diagnosis import advice
from bot.review.sight import Sight
from handlers.markdown import plain
from handlers.slack.api import Payload
from handlers.slack.review.steps import REVIEW_FORM, Verb, step_button
from handlers.slack.views.blocks import Block, Message, actions, context, fitted, section
from handlers.slack.views.flag_form import REASONS
from handlers.slack.views.forms import modal
from handlers.slack.views.text import excerpt, line

_MOST_PASSAGES = 20
_MOST_FLAGS = 5
_HIDDEN = "The answer isn't shown here: it drew on documents that are gone or aren't open to you."


def card_message(seen: Sight, names: dict[str, str], heading: str = "") -> Message:
    """`heading` is mrkdwn."""
    body = [context(heading)] if heading else []
    body += _story(seen, names)
    body += [context(_passage(seen, each, 300)) for each in _cited_first(seen)]
    ending = [*_verdict(seen, names), actions(step_button("Review", Verb.OPEN, seen.case.id))]
    text = f"Flagged: {line(seen.case.question, 200)}"
    return Message(text, fitted(body, ending, "Press Review for the other passages."))


def card_window(seen: Sight, names: dict[str, str], said: str = "") -> Payload:
    """`said` is plain text about the last click."""
    case = seen.case
    blocks = [section(f"*{line(said, 600)}*")] if said else []
    blocks += [*_story(seen, names), *_verdict(seen, names)]
    must_pass = ("Let it fail", Verb.MAY_FAIL) if case.must_pass else ("Must pass", Verb.MUST_PASS)
    choices = [
        ("Write the right answer", Verb.WRITE),
        ("Find the right passage", Verb.SEARCH),
        ("It should decline", Verb.DECLINE),
        must_pass,
        ("Dismiss", Verb.DISMISS),
    ]
    blocks.append(actions(*(step_button(label, verb, case.id) for label, verb in choices)))
    outdated = case.expected.outdated if case.expected else ()
    for each in _cited_first(seen):
        blocks += [{"type": "divider"}, section(_passage(seen, each, 900))]
        if each.document not in outdated:
            key = (each.document, each.version, each.position)
            blocks.append(
                actions(
                    step_button("This is the right passage", Verb.PICK, case.id, *key),
                    step_button("Document is out of date", Verb.OUTDATED, case.id, each.document),
                )
            )
    return modal(REVIEW_FORM, "Review a flag", blocks, None)


def people_in(seen: Sight) -> list[str]:
    return [*seen.case.flagged_by, seen.case.labelled_by or ""]


def _story(seen: Sight, names: dict[str, str]) -> list[Block]:
    case = seen.case
    blocks = [section(f"*Question*\n{line(case.question, 1_000)}")]
    if not seen.whole:
        blocks.append(context(_HIDDEN))
    elif case.answer:
        earlier = [f"Earlier: {line(turn.question, 200)}" for turn in case.history[-3:]]
        blocks.append(context("\n".join([*earlier, f"Searched for: {line(case.query, 400)}"])))
        answer = plain(renumber(case.answer, case.citations))
        blocks.append(section(f"*Answer*\n{line(answer, 2_000)}"))
    blocks += [section(_flag(each, names)) for each in case.flags[:_MOST_FLAGS]]
    if len(case.flags) > _MOST_FLAGS:
        blocks.append(context(f"And {len(case.flags) - _MOST_FLAGS} more flagged it."))
    return blocks


def _flag(flag: Flag, names: dict[str, str]) -> str:
    reason = REASONS.get(flag.reason or "", flag.reason)
    lines = [f"*Flagged by {line(names.get(flag.by, flag.by), 80)}*"]
    lines[0] += f": {line(reason, 100)}" if reason else ""
    lines += [f"Their right answer: {line(flag.right_answer, 800)}"] if flag.right_answer else []
    lines += [f"Their note: {line(flag.note, 800)}"] if flag.note else []
    return "\n".join(lines)


def _verdict(seen: Sight, names: dict[str, str]) -> list[Block]:
    case = seen.case
    if case.status == "open":
        return []
    by = names.get(case.labelled_by or "")
    lines = [f"*{case.status.capitalize()}{f' by {line(by, 80)}' if by else ''}*"]
    lines[0] += " · must pass" if case.must_pass else ""
    if (expected := case.expected) and seen.whole:
        titles = {key: line(each.title, 80) for key, each in seen.documents.items()}
        lines += [f"Right answer: {line(expected.answer, 800)}"] if expected.answer else []
        lines += [
            f"Right passage, in {titles[each.document]}: {line(each.quote or '', 300)}"
            for each in expected.evidence[:2]
            if each.document in titles
        ]
        lines += [f"Out of date: {titles[key]}" for key in expected.outdated[:3] if key in titles]
        lines += ["It should decline."] if expected.decline else []
    if case.diagnosis and seen.whole:
        lines.append(f"Diagnosis: *{line(case.diagnosis, 60)}*. {advice(case.diagnosis)}")
    return [section("\n".join(lines))]


def _cited_first(seen: Sight) -> list[CasePassage]:
    cited = [each for each in seen.case.cited if each in seen.passages]
    return [*cited, *(each for each in seen.passages if each not in cited)][:_MOST_PASSAGES]


def _passage(seen: Sight, passage: CasePassage, most_characters: int) -> str:
    citations = seen.case.citations
    mark = f"[{citations.index(passage.n) + 1}]" if passage.n in citations else "Not cited:"
    page = f"page {passage.page}" if passage.page else ""
    section_name = " > ".join(s for s in passage.section.split(" > ") if s not in passage.title)
    name = " · ".join(line(part, 100) for part in (passage.title, section_name, page) if part)
    return f"{mark} {name}\n{excerpt(passage.text, most_characters)}"
