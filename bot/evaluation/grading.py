"""Whether an answer passes its case, and why."""

from enum import StrEnum

from bot.answering.answer import Answer
from bot.answering.citations import without_markers
from bot.answering.draft import Manner
from bot.evaluation.answer_metrics import has_figures_of, says
from bot.evaluation.example import Example
from bot.evaluation.quotes import Excerpt, covers


class Grade(StrEnum):
    """The wording names no document, so that whoever may see the case may see this."""

    RIGHT = "It gave the expected answer."
    VERIFIED = "A verified answer resolved it."
    RIGHTLY_DECLINED = "It declined, as it should."
    NOT_OUTDATED = "It no longer cites the document that is out of date."
    OUTDATED = "It cites a document that a reviewer marked as out of date."
    NOT_DECLINED = "It answered a question that it should decline."
    STALE = "Its evidence is no longer in the documents that its scopes may read."
    NOT_RETRIEVED = "The search didn't find the evidence."
    WRONGLY_DECLINED = "It declined a question that it should answer."
    NO_ANSWER = "It greeted the asker or asked a question back, instead of answering."
    NOT_CITED = "The search found the evidence, but the answer doesn't cite it."
    WRONG = "The answer doesn't say what was expected."

    @property
    def passes(self) -> bool:
        return self in (Grade.RIGHT, Grade.VERIFIED, Grade.RIGHTLY_DECLINED, Grade.NOT_OUTDATED)


def grade(example: Example, answer: Answer) -> Grade:
    if not example.answerable:
        return Grade.RIGHTLY_DECLINED if answer.abstained else Grade.NOT_DECLINED
    if any(passage.document.id in example.outdated for passage in answer.cited):
        return Grade.OUTDATED
    if not (example.reference or example.evidence or example.stale):
        return Grade.NOT_OUTDATED
    correct = is_correct(example, answer)
    if correct and answer.verified:
        return Grade.VERIFIED
    is_sourced = cites_evidence(example, answer) or _rests_on_evidence(example, answer)
    if correct and (is_sourced or not example.evidence):
        return Grade.RIGHT
    if example.stale:
        return Grade.STALE
    if answer.draft.manner is Manner.GREETED:
        return Grade.NO_ANSWER
    if example.evidence and not has_evidence(example, answer):
        return Grade.NOT_RETRIEVED
    if not answer.cited:
        return Grade.WRONGLY_DECLINED if answer.abstained else Grade.NO_ANSWER
    if example.evidence and not is_sourced:
        return Grade.NOT_CITED
    return Grade.WRONG


def has_evidence(example: Example, answer: Answer) -> bool:
    excerpts = [Excerpt.of(passage) for passage in answer.passages]
    return any(wanted.is_held_by(excerpts) for wanted in example.evidence)


def cites_evidence(example: Example, answer: Answer) -> bool:
    excerpts = [Excerpt.of(passage) for passage in answer.cited]
    return any(wanted.is_held_by(excerpts) for wanted in example.evidence)


def is_correct(example: Example, answer: Answer) -> bool:
    """Whether it says what the reference says or, without one, rests on the evidence."""
    if not answer.cited:
        return False
    if not example.reference:
        return _rests_on_evidence(example, answer)
    text = without_markers(answer.text)
    if says(text, example.reference, example.question.text):
        return True
    # A quoted answer has the document's words, which needn't be the reference's.
    shows = any(each.quote and covers([text], each.quote) for each in example.evidence)
    return shows and has_figures_of(text, example.reference)


def _rests_on_evidence(example: Example, answer: Answer) -> bool:
    """Whether the sentences behind its citations hold a quote, or one of them lies within one."""
    sentences = [
        Excerpt(answer.passages[support.n - 1].document.id, sentence)
        for support in answer.draft.supports
        for sentence in support.sentences
    ]
    return any(
        wanted.is_held_by(sentences)
        or any(covers([wanted.quote or ""], sentence) for sentence in wanted.own(sentences))
        for wanted in example.evidence
    )
