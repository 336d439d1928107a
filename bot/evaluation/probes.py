"""The same question under other conditions: fewer or more passages, another order, or none."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from bot.answering.answer import Answer
from bot.engine import Engine
from bot.evaluation.answer_metrics import says
from bot.evaluation.example import Example
from bot.evaluation.grading import is_correct
from bot.models.chat import ChatModel, count_tokens
from bot.retrieval.passage import Passage
from bot.timing import Stopwatch

_UNAIDED = "Answer the question briefly, from what you know."


async def probe(engine: Engine, example: Example, answer: Answer) -> dict[str, float]:
    """Whether the answer is correct under each condition."""
    k = engine.settings.passages
    wider = await engine.answerer.search(example.question, example.audience, 2 * k)
    conditions = {
        "k=1": answer.passages[:1],
        f"k={2 * k}": wider.retrieval.passages,
        "reversed": answer.passages[::-1],
    }
    scores: dict[str, float] = {}
    for name, passages in conditions.items():
        other = answer if passages == answer.passages else await _with(engine, answer, passages)
        if not other.draft.model_failed:
            scores[f"sensitivity/{name}"] = await asyncio.to_thread(is_correct, example, other)
    if engine.chat and example.reference:
        text = await _unaided(engine.chat, example)
        scores["sensitivity/no retrieval"] = says(text, example.reference, example.question.text)
    return scores


async def _with(engine: Engine, answer: Answer, passages: Sequence[Passage]) -> Answer:
    question, query = answer.question, answer.query
    with count_tokens():
        draft = await engine.writer.write(
            question.text,
            query,
            passages,
            Stopwatch(),
            context=question.context,
        )
    return replace(answer, passages=tuple(passages), draft=draft)


async def _unaided(chat: ChatModel, example: Example) -> str:
    """Without the earlier answers too, which came from the documents."""
    earlier = [f"Asked earlier: {turn.question}" for turn in example.question.history[-2:]]
    return await chat.complete(
        _UNAIDED, "\n".join([*earlier, f"Question: {example.question.text}"])
    )
