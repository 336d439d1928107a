"""Turning a flagged answer into a case."""

from datetime import UTC, datetime

from bot.answering.answer import Trace
from bot.answering.answer_cache import AnswerCache
from bot.evaluation.case import Case, Flag
from bot.evaluation.eval_set import EvalSet
from bot.store.documents import Documents


class Flagger:
    def __init__(self, eval_set: EvalSet, documents: Documents, answers: AnswerCache) -> None:
        self._eval_set = eval_set
        self._documents = documents
        self._answers = answers

    async def flag(
        self,
        trace: Trace,
        by: str,
        *,
        reason: str | None = None,
        right_answer: str | None = None,
        note: str | None = None,
    ) -> Case:
        """One case an answer, and one flag a person. A second call fills in what it gives."""
        case = Case.of(trace)
        # The documents may have been given fewer readers since the answer.
        scopes = [each.scope for each in await self._documents.by_ids(case.documents)]
        said = {"reason": reason, "right_answer": right_answer, "note": note}
        said = {name: value for name, value in said.items() if value}

        def with_flag(case: Case) -> Case:
            flags = {flag.by: flag for flag in case.flags}
            flags[by] = flags.get(by, Flag(by=by, at=datetime.now(UTC))).model_copy(update=said)
            return case.needing(*scopes).model_copy(update={"flags": tuple(flags.values())})

        saved = await self._eval_set.update(case.id, with_flag, new=case)
        await self._answers.evict(trace.answer)
        return saved
