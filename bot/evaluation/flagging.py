"""Turning a flagged answer into a case."""

from datetime import UTC, datetime

from bot.answering.answer import Trace
from bot.answering.answer_cache import AnswerCache
from bot.evaluation.case import Case, Flag
from bot.evaluation.eval_set import EvalSet
from bot.metrics import FLAGS
from bot.store.documents import Documents


class Flagger:
    def __init__(self, eval_set: EvalSet, documents: Documents, answers: AnswerCache) -> None:
        self._eval_set = eval_set
        self._documents = documents
        self._answers = answers

    async def flag(self, trace: Trace, by: str) -> Case:
        """One case an answer, and in it one flag a person."""
        new = Case.of(trace)
        # The documents may have been given fewer readers since the answer.
        scopes = [each.scope for each in await self._documents.by_ids(new.documents)]

        def with_flag(case: Case) -> Case:
            case = case.needing(*scopes)
            if by in case.flagged_by:
                return case
            FLAGS.inc()
            # A second opinion reopens a dismissal. A reviewer's labels stay in force.
            status = "open" if case.status == "dismissed" else case.status
            flags = (*case.flags, Flag(by=by, at=datetime.now(UTC)))
            return case.changed(flags=flags, status=status)

        saved = await self._eval_set.update(new.id, with_flag, new=new)
        await self._answers.evict(trace.answer)
        return saved

    async def share(self, case_id: str, by: str, shared: bool) -> None:
        """Only its asker decides whether reviewers see a private question."""
        await self._eval_set.update(
            case_id, lambda case: case.changed(shared=shared) if case.asker == by else case
        )

    async def explain(
        self, case_id: str, by: str, reason: str | None, right_answer: str | None, note: str | None
    ) -> Case:
        """Add to a person's flag. What they leave blank stays as they had it."""
        said = {"reason": reason, "right_answer": right_answer, "note": note}
        said = {name: value for name, value in said.items() if value}

        def explained(case: Case) -> Case:
            flags = (f.model_copy(update=said) if f.by == by else f for f in case.flags)
            return case.changed(flags=tuple(flags))

        return await self._eval_set.update(case_id, explained)
