"""Running every case on one stage, and recording what happened."""

import asyncio
import secrets
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import IntEnum

from bot.answering.answer import Answer
from bot.engine import Engine
from bot.errors import BotError
from bot.evaluation.bench import Bench, shuffled
from bot.evaluation.example import Example, is_labelled
from bot.evaluation.judge import agreement, judge, open_judge
from bot.evaluation.probes import probe
from bot.evaluation.quotes import Excerpt
from bot.evaluation.ranking_metrics import relevant_ranks
from bot.evaluation.replay import Outcome, attempt
from bot.evaluation.run import MODEL_LABELLED, CaseText, Result, Run, ShownPassage
from bot.evaluation.scoring import answer_scores, rankings_of, retrieval_scores
from bot.models.chat import ChatError, ChatModel, estimate_tokens
from bot.retrieval.passage import Retrieval
from bot.settings import Settings

# Each costs a second search and four more answers.
_MOST_PROBED = 100


class Depth(IntEnum):
    SEARCH = 1
    ANSWERS = 2
    PROBES = 3
    """Answers, and again with other passages and with none."""


@dataclass(frozen=True, slots=True)
class Plan:
    depth: Depth
    verified: bool = True
    """Whether verified answers may reply. They would hide what other settings do."""
    drafts: bool = True
    """Whether model-labelled cases run too."""
    judge: str | None = None
    """The name of a model on the chat server."""


async def run_cases(bench: Bench, settings: Settings, plan: Plan, activity: str = "Cases") -> Run:
    async with bench.stage(settings) as stage, open_judge(settings, plan.judge) as model:
        engine, results = stage.engine, []
        examples = [each for each in stage.examples if plan.drafts or not each.model_labelled]
        judge_kappa = await agreement(model, bench.cases) if model else None
        if examples:
            await engine.index.current()
            await (engine.models.warm_up() if plan.depth is Depth.SEARCH else engine.warm_up())
        probed = set(shuffled([each.id for each in examples if each.answerable])[:_MOST_PROBED])
        unprobed = replace(plan, depth=min(plan.depth, Depth.ANSWERS))
        with bench.progress(activity) as on_progress:
            for example in examples:
                its_plan = plan if example.id in probed else unprobed
                results.append(await _run_case(engine, example, its_plan, model))
                on_progress(len(results), len(examples))
        drawn_on = {document for result in results for document in result.documents}
        remaining = {each.id for each in await stage.originals.by_ids(drawn_on)}
        models = _models(engine, plan)
    now = datetime.now(UTC)
    run = Run(
        id=f"{now:%Y%m%d-%H%M%S}-{now.microsecond // 1000:03}{secrets.token_hex(1)}",
        created_at=now,
        dataset=bench.dataset.name if bench.dataset else None,
        settings=settings.behind_answers(),
        models=models,
        corpus=stage.corpus,
        cases=tuple(results),
        problems=stage.problems,
        unreviewed=sum(c.status != "dismissed" and not is_labelled(c) for c in bench.cases),
        judge_kappa=judge_kappa,
    )
    # A purge that came during the run couldn't reach what wasn't saved yet.
    return run.without_text(drawn_on - remaining)


async def _run_case(
    engine: Engine, example: Example, plan: Plan, model: ChatModel | None
) -> Result:
    outcome = None
    if plan.depth > Depth.SEARCH or (example.must_pass and plan.verified):
        outcome = await attempt(engine, example, verified=plan.verified)
    answer = outcome.answer if outcome else None
    measured = answer if outcome and plan.depth > Depth.SEARCH and not outcome.verified else None
    scores: dict[str, float] = {}
    if measured:
        query, retrieval = measured.query.text, Retrieval(measured.passages, measured.rankings)
        scores["cost/answer_ms"] = measured.timings_ms["total"]
    else:
        try:
            search = await engine.answerer.search(example.question, example.audience)
        except BotError as error:
            query, retrieval = "", Retrieval(())
            outcome = Outcome(example.id, False, str(error), None)
        else:
            query, retrieval = search.query.text, search.retrieval
            scores["cost/search_ms"] = search.timings_ms["total"]
    scores |= await _search_scores(engine, example, retrieval)
    model_failed = bool(answer and answer.draft.model_failed)
    if outcome and plan.depth > Depth.SEARCH and not outcome.verified:
        scores["answers/passed"] = outcome.passed
    if measured:
        scores |= await asyncio.to_thread(answer_scores, example, measured)
        try:
            scores |= await _second_opinions(engine, example, measured, plan.depth, model)
        except ChatError:
            model_failed = True
    shown = Retrieval(answer.passages) if answer else retrieval
    read = {passage.document.id for passage in shown.passages}
    return Result(
        example.id,
        passed=outcome.passed if outcome else None,
        why=outcome.why if outcome else "",
        text=_text(example, query, shown, answer),
        must_pass=example.must_pass,
        verified=bool(outcome and outcome.verified),
        error=bool(outcome and outcome.answer is None),
        model_failed=model_failed,
        confidence=measured.draft.confidence if measured else None,
        tags=(*example.tags, *([MODEL_LABELLED] if example.model_labelled else [])),
        scores={name: float(value) for name, value in scores.items()},
        documents=tuple(sorted(example.drawn_on | read)),
    )


async def _search_scores(engine: Engine, example: Example, found: Retrieval) -> dict[str, float]:
    scores: dict[str, float] = {}
    if example.evidence:
        handed = [Excerpt.of(passage) for passage in found.passages]
        rankings = await rankings_of(engine, example, found)
        k = engine.settings.passages
        scores = await asyncio.to_thread(retrieval_scores, example.evidence, handed, rankings, k)
    return scores | {"cost/tokens": sum(estimate_tokens(each.text) for each in found.passages)}


async def _second_opinions(
    engine: Engine, example: Example, answer: Answer, depth: Depth, model: ChatModel | None
) -> dict[str, float]:
    scores: dict[str, float] = {}
    if not (example.evidence or example.reference) or answer.draft.model_failed:
        return scores
    if depth is Depth.PROBES:
        scores = await probe(engine, example, answer)
    if model:
        known = [text for text in (example.reference, *_quotes(example)) if text]
        passages = [passage.text for passage in answer.passages]
        verdict = await judge(model, answer.query.text, answer.text, known, passages)
        if verdict is not None:
            scores["answers/judged_right"] = verdict
    return scores


def _text(example: Example, query: str, found: Retrieval, answer: Answer | None) -> CaseText:
    relevant = relevant_ranks(example.evidence, [Excerpt.of(each) for each in found.passages])
    citations = answer.draft.citations if answer else ()
    passages = (
        ShownPassage(
            n, p.document.source, p.document.title, p.section, p.text, n in citations, n in relevant
        )
        for n, p in enumerate(found.passages, 1)
    )
    return CaseText(
        example.question.text,
        tuple(turn.question for turn in example.question.history),
        query,
        example.reference,
        _quotes(example),
        answer.text if answer else None,
        tuple(passages),
    )


def _quotes(example: Example) -> tuple[str, ...]:
    return tuple(each.quote for each in example.evidence if each.quote)


def _models(engine: Engine, plan: Plan) -> dict[str, str]:
    settings = engine.settings
    models = {"embedder": settings.embedder_name, "reranker": settings.reranker_name}
    if engine.chat:
        models |= {"chat": settings.model, "entailment": settings.entailment_model}
    return models | ({"judge": plan.judge} if plan.judge else {})
