"""Keeping fixed answers fixed: when a replay is due, and what got worse since the one before."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from bot.engine import Engine
from bot.evaluation.case import Case
from bot.evaluation.example import is_labelled, is_model_labelled
from bot.evaluation.replay import replay
from bot.review.desk import Applied
from bot.review.verified import digest

_KEY = "last replay"


@dataclass(frozen=True, slots=True)
class Result:
    passed: bool
    verified: bool
    """Whether a verified answer gave the reply, which then says nothing about the search."""
    why: str
    labels: str
    """A digest. Failing under new labels is no regression."""
    regressed_in: str | None = None
    """The id of the run in which it stopped passing."""


@dataclass(frozen=True, slots=True)
class LastReplay:
    at: datetime | None = None
    conditions: str = ""
    results: Mapping[str, Result] = field(default_factory=dict)


async def last_replay(engine: Engine) -> LastReplay:
    return await engine.records.state.get(_KEY, LastReplay) or LastReplay()


async def replay_due(engine: Engine) -> str | None:
    """A name for the run, if the day (in UTC), the index or the settings are new."""
    last, conditions = await last_replay(engine), await _conditions(engine)
    if conditions == last.conditions or not await _cases(engine):
        return None
    return f"{conditions}:{last.at}"


async def run_replay(engine: Engine, run_id: str, only: str | None = None) -> list[Case]:
    """Replay all reviewed cases, or `only` one. Gives those that this run found to have broken."""
    async with engine.records.database.lock("replay"):
        last, conditions = await last_replay(engine), await _conditions(engine)
        cases = await _cases(engine)
        results = {case.id: last.results[case.id] for case in cases if case.id in last.results}
        for case in cases:
            if only in (None, case.id):
                results |= await _replay_one(engine, case, results.get(case.id), run_id)
        whole = LastReplay(datetime.now(UTC), conditions, results)
        await engine.records.state.set(_KEY, replace(last, results=results) if only else whole)
    return [c for c in cases if c.id in results and results[c.id].regressed_in == run_id]


async def _replay_one(
    engine: Engine, case: Case, before: Result | None, run_id: str
) -> dict[str, Result]:
    outcome, labels = await replay(engine, case), Applied.of(case).labels
    if not outcome.conclusive:
        return {}
    regressed_in = None
    if not outcome.passed and before and before.labels == labels:
        regressed_in = run_id if before.passed else before.regressed_in
    return {case.id: Result(outcome.passed, outcome.verified, outcome.why, labels, regressed_in)}


async def _cases(engine: Engine) -> Sequence[Case]:
    cases = (await engine.eval_set.load()).cases
    return [case for case in cases if is_labelled(case) and not is_model_labelled(case)]


async def _conditions(engine: Engine) -> str:
    layout = await engine.index.layout()
    today = datetime.now(UTC).date().isoformat()
    parts = [today, layout and layout.table, engine.settings.behind_answers(), bool(engine.chat)]
    return digest(json.dumps(parts, sort_keys=True))
