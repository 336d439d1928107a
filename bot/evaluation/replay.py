"""Asking reviewed cases again, under the scopes and with the history that they first had."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bot.answering.answer import Answer
from bot.errors import BotError
from bot.evaluation.case import Case
from bot.evaluation.example import Example, example_of, is_labelled
from bot.evaluation.grading import grade

if TYPE_CHECKING:
    from bot.engine import Engine


@dataclass(frozen=True, slots=True)
class Outcome:
    id: str
    passed: bool
    why: str
    """One sentence, which names no document and quotes none."""
    answer: Answer | None
    """None if asking failed."""

    @property
    def verified(self) -> bool:
        """Whether a verified answer gave the reply, which then says nothing about retrieval."""
        return self.answer is not None and self.answer.verified

    @property
    def conclusive(self) -> bool:
        """False if a store or the language model failed, so that a failure is no regression."""
        return self.answer is not None and not self.answer.draft.model_failed


async def replay(engine: Engine, case: Case) -> Outcome:
    """It leaves no trace, so it counts towards no statistic and no gap."""
    if not is_labelled(case):
        raise BotError("That case has no reviewed label yet. Review it first.")
    return await attempt(engine, await example_of(case, engine.records.documents))


async def attempt(engine: Engine, example: Example, *, verified: bool = True) -> Outcome:
    try:
        answer = await engine.answerer.answer(
            example.question, example.audience, fresh=True, verified=verified
        )
    except BotError as error:
        return Outcome(example.id, False, str(error), None)
    graded = await asyncio.to_thread(grade, example, answer)
    return Outcome(example.id, graded.passes, graded.value, answer)
