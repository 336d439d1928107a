"""How one answer was made, laid out for whoever runs Footnote."""

import re
from dataclasses import replace
from typing import Any

from bot.answering.answer import Answer, Trace
from bot.answering.draft import Manner
from bot.answering.prompt import build_prompt
from bot.engine import Engine
from bot.errors import BotError
from bot.json_rows import Row, answer_row
from bot.retrieval.filters import split_filters
from bot.settings import Settings
from bot.store.codec import encode
from bot.store.traces import is_expired

_PERMALINK = re.compile(r"/archives/(\w+)/p(\d+)(\d{6})\b")


async def find_trace(engine: Engine, named: str) -> Trace:
    """By its id, which is also its case's and its request's in the log, or by its Slack link."""
    traces, link = engine.records.traces, _PERMALINK.search(named)
    found = traces.posted_as(link[1], f"{link[2]}.{link[3]}") if link else traces.get(named.strip())
    if (trace := await found) is None:
        raise BotError(
            "I have no such trace. Give an answer's id or its link in Slack; "
            "`footnote trace` alone lists the latest."
        )
    return trace


def summary_row(trace: Trace) -> Row:
    return {
        "id": trace.answer.id,
        "asked_at": trace.created_at.isoformat(timespec="seconds"),
        "asker": trace.asker,
        "conversation": trace.place.conversation,
        "private": trace.private,
        "expired": is_expired(trace),
        "manner": trace.answer.draft.manner.value,
        "question": trace.answer.question.text,
    }


async def trace_row(engine: Engine, trace: Trace) -> Row:
    answer = trace.answer
    details = {
        "scopes": sorted(answer.audience.scopes),
        "history": [{"question": e.question, "answer": e.answer} for e in answer.question.history],
        "rankings": await _rankings(engine, answer),
        "prompt": _prompt(answer, engine.settings),
        "checks": [encode(check) for check in answer.draft.checks],
        "confidence": answer.draft.confidence,
        "tokens": answer.tokens,
        "settings": dict(answer.settings),
    }
    return summary_row(trace) | answer_row(answer) | details


async def _rankings(engine: Engine, answer: Answer) -> dict[str, list[Row]]:
    """A ranking holds only keys, so a document that has since been removed has no title."""
    ids = {key.document_id for ranking in answer.rankings for key in ranking.keys}
    titles = {each.id: each.title for each in await engine.records.documents.by_ids(ids)}
    numbers = {passage.key: n for n, passage in enumerate(answer.passages, 1)}
    return {
        ranking.stage: [
            {
                "document": key.document_id,
                "title": titles.get(key.document_id),
                "position": key.position,
                "n": numbers.get(key),
            }
            for key in ranking.keys
        ]
        for ranking in answer.rankings
    }


def _prompt(answer: Answer, settings: Settings) -> dict[str, Any] | None:
    """Built again from what the writer was given, since storing it would double every trace."""
    was_sent = "write" in answer.timings_ms or answer.draft.manner is Manner.WRITTEN
    if not was_sent or not answer.passages:
        return None
    prompt = build_prompt(
        split_filters(answer.question.text)[0],
        replace(answer.query, text=split_filters(answer.query.text)[0]),
        answer.passages,
        answer.question.context,
        settings.model_copy(update=dict(answer.settings)),
    )
    return {"system": prompt.system, "user": prompt.user}
