"""What a real language model writes, before and after the sentence check.

    OPENAI_BASE_URL=... FOOTNOTE_MODEL=... python -m benchmarks.real_server DATASETS [-n 50]

FOOTNOTE_DATA must hold mtrag's documents. Each sampled question is answered from them, and once
more by the model alone. Then follow-ups from canard are rewritten, and compared with people's.
"""

import argparse
import asyncio
import random
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np

from benchmarks.checking import read_rows
from bot.access import BROAD_SCOPES, Audience
from bot.answering.answer import Question
from bot.answering.citations import without_markers
from bot.answering.rewriting import standalone_query
from bot.answering.text.words import terms
from bot.engine import Engine
from bot.models.chat import ChatError, ChatModel
from bot.retrieval.query import Exchange
from bot.settings.loading import load_settings

_FROM_MEMORY = "Answer the question directly, in one to three sentences."


def question_of(row: dict[str, Any]) -> Question:
    history = (Exchange(turn["question"], turn["answer"]) for turn in row["history"])
    return Question(row["question"], tuple(history))


def word_f1(text: str, reference: str) -> float:
    ours, theirs = terms(text), terms(reference)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


def print_comparison(name: str, ours: list[float], baseline: list[float]) -> None:
    gains = np.array(ours) - np.array(baseline)
    resampled = np.random.default_rng(0).choice(gains, (2000, len(gains))).mean(axis=1)
    low, high = np.percentile(resampled, [2.5, 97.5])
    print(f"  F1 {mean(ours):.3f}; {name} {mean(baseline):.3f}; gain {low:.3f} to {high:.3f}")


async def measure_answers(engine: Engine, chat: ChatModel, rows: list[dict[str, Any]]) -> None:
    counts, manners, verdicts = Counter[str](), Counter[str](), Counter[str]()
    ours, queries = [], []
    for row in rows:
        answer = await engine.answerer.answer(question_of(row), Audience(BROAD_SCOPES))
        draft = answer.draft
        counts.update(asdict(draft.counts))
        manners[f"{draft.manner}{' after a failure' * draft.model_failed}"] += 1
        verdicts.update(check.verdict.value for check in draft.checks)
        shown = "" if answer.abstained else without_markers(answer.text)
        ours.append(word_f1(shown, row["answer"]))
        queries.append(answer.query.text)
    print(f"mtrag, {len(rows)} questions: {dict(manners)}\n  verdicts {dict(verdicts)}")
    for total, names in (
        ("written", ("uncited_before", "unsupported_before")),
        ("shown", ("uncited_after", "unconfirmed_after")),
    ):
        shares = (f"{name} {counts[name] / max(counts[total], 1):.1%}" for name in names)
        print(f"  {counts[total]} sentences {total}:", ", ".join(shares))
    recalled = [await from_memory(chat, query) for query in queries]
    baseline = [word_f1(text, row["answer"]) for text, row in zip(recalled, rows, strict=True)]
    print_comparison("without retrieval", ours, baseline)


async def from_memory(chat: ChatModel, question: str) -> str:
    """A reply that reaches the token cap counts as far as it got."""
    beginnings = [""]
    try:
        return await chat.complete(_FROM_MEMORY, question, on_text=beginnings.append)
    except ChatError:
        return beginnings[-1]


async def measure_rewrites(chat: ChatModel, rows: list[dict[str, Any]]) -> None:
    questions = map(question_of, rows)
    queries = [await standalone_query(each.text, each.history, chat) for each in questions]
    print(f"canard, {len(rows)} follow-ups: {sum(q.rewritten for q in queries)} rewrites used")
    print_comparison(
        "left as asked",
        [word_f1(query.text, row["standalone"]) for query, row in zip(queries, rows, strict=True)],
        [word_f1(row["question"], row["standalone"]) for row in rows],
    )


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("-n", type=int, default=50)
    arguments = parser.parse_args()

    def sample(name: str) -> list[dict[str, Any]]:
        rows = read_rows(arguments.datasets / name / "questions.jsonl")
        return random.Random(0).sample([row for row in rows if row["answerable"]], arguments.n)

    settings = load_settings().model_copy(update={"answer_cache_seconds": 0})
    async with Engine.open(settings) as engine:
        if engine.chat is None:
            parser.error("set OPENAI_BASE_URL and FOOTNOTE_MODEL")
        await measure_rewrites(engine.chat, sample("canard"))
        await measure_answers(engine, engine.chat, sample("mtrag"))


if __name__ == "__main__":
    asyncio.run(main())
