"""Giving effect to a review that someone made by editing a flag's file."""

from dataclasses import dataclass

from bot.access import BROAD_SCOPES
from bot.engine import Engine
from bot.errors import BotError
from bot.evaluation.case import Case, Published
from bot.library.rights import OPERATOR
from bot.review import corrections
from bot.review.corrections import REVIEW_LOCK, Proposal, Wording
from bot.review.desk import APPLIED, Applied, Desk
from bot.review.sight import Viewer

_AUTHOR = "a reviewer"


@dataclass(frozen=True, slots=True)
class Edits:
    applied: tuple[str, ...]
    """The cases' ids."""
    problems: tuple[str, ...]


async def apply_edits(engine: Engine) -> Edits:
    desk = Desk(engine, Viewer(OPERATOR), _AUTHOR)
    applied, problems = [], []
    async with engine.records.database.lock(REVIEW_LOCK):
        known = await engine.records.state.under(APPLIED, Applied)
        for case in (await engine.eval_set.load()).cases:
            before = known.get(case.id)
            is_new = before is None and case.status == "open"
            if not case.flags or is_new or before == Applied.of(case):
                continue
            try:
                await _apply(engine, desk, case, before.answer if before else "")
                applied.append(case.id)
            except BotError as error:
                problems.append(f"The review in case {case.id} has no effect yet: {error}")
    return Edits(tuple(applied), tuple(problems))


async def _apply(engine: Engine, desk: Desk, case: Case, earlier_answer: str) -> None:
    expected = case.expected if case.status == "reviewed" else None
    outdated = await engine.verified.in_force(expected.outdated if expected else ())
    for document in outdated:
        await desk.retire(case, document.id)
    if not (expected and expected.answer):
        await desk.withdraw_answer(case)
    elif Applied.of(case).answer != earlier_answer:
        case = await _publish(engine, case, expected.answer)
    if expected and (expected.answer or expected.decline):
        await desk.supersede(case)
    await desk.settle(case)


async def _publish(engine: Engine, case: Case, answer: str) -> Case:
    proposal = await corrections.proposal_for_case(engine, case)
    published = case.published or _as_asked(engine, case, proposal)
    wording = Wording(published.question, answer, published.scope)
    await corrections.publish(engine, proposal, wording, OPERATOR, _AUTHOR)
    return case.changed(published=published).needing(*proposal.needs)


def _as_asked(engine: Engine, case: Case, proposal: Proposal) -> Published:
    """Nobody has reworded the question, so one that was asked in private stays where it was."""
    scope = case.question_scope
    if scope is None or scope in BROAD_SCOPES:
        scope = corrections.scopes_for(engine, proposal, OPERATOR)[0]
    elif not corrections.allows(proposal.needs, scope):
        raise BotError(
            "It was asked in private, and its sources have other readers. "
            "Give it a question and a scope under `published`."
        )
    return Published(question=proposal.question, scope=scope)
