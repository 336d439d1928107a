"""A labelled question that is ready to run, from the eval set or from a data set."""

import asyncio
from dataclasses import dataclass

from bot.access import Audience
from bot.answering.answer import Question
from bot.evaluation.case import Case, Evidence, Expected
from bot.evaluation.quotes import Wanted, covers
from bot.store.documents import Documents

MODEL = "model"
"""Who labelled a draft."""


@dataclass(frozen=True, slots=True)
class Example:
    id: str
    question: Question
    audience: Audience
    evidence: tuple[Wanted, ...] = ()
    reference: str | None = None
    answerable: bool = True
    outdated: frozenset[str] = frozenset()
    """The ids of documents that the answer must not cite."""
    stale: bool = False
    """Evidence was labelled, but none of it is in the documents that this audience may read."""
    must_pass: bool = False
    model_labelled: bool = False
    tags: tuple[str, ...] = ()
    drawn_on: frozenset[str] = frozenset()
    """The ids of the documents that its question, history and labels may quote."""


def is_labelled(case: Case) -> bool:
    """A flag is an opinion until it is reviewed. A case without one was written to be run."""
    is_settled = case.status == "reviewed" or (case.status == "open" and not case.flags)
    expected = case.expected or Expected()
    return is_settled and expected != Expected()


def is_model_labelled(case: Case) -> bool:
    return case.labelled_by == MODEL


async def as_askable_today(case: Case, documents: Documents) -> Case:
    """As in a live thread, earlier answers can't bring back what their readers have lost since."""
    audience = Audience(frozenset(case.scopes))
    if case.history and await documents.any_closed_to(case.documents, audience):
        return case.without_earlier_answers()
    return case


async def example_of(case: Case, documents: Documents) -> Example:
    expected = case.expected or Expected()
    audience = Audience(frozenset(case.scopes))
    labelled = () if expected.decline else expected.evidence
    looked_up = [await _look_up(each, audience, documents) for each in labelled]
    evidence = tuple(each for each in looked_up if each.documents)
    return Example(
        case.id,
        (await as_askable_today(case, documents)).as_question(),
        audience,
        evidence,
        reference=None if expected.decline else expected.answer,
        answerable=not expected.decline,
        outdated=frozenset(expected.outdated),
        stale=bool(labelled) and not evidence,
        must_pass=case.must_pass,
        model_labelled=is_model_labelled(case),
        drawn_on=frozenset(case.documents).union(*(each.documents for each in evidence)),
    )


async def _look_up(evidence: Evidence, audience: Audience, documents: Documents) -> Wanted:
    named = await documents.named(evidence.document.replace("\0", ""))
    holders = set()
    for document_id in await documents.readable([each.id for each in named], audience):
        content = await documents.content(document_id)
        text = "\n".join(block.text for block in content.blocks) if content else ""
        if not evidence.quote or await asyncio.to_thread(covers, [text], evidence.quote):
            holders.add(document_id)
    return Wanted(frozenset(holders), evidence.quote or None)
