"""One case's scores: those of its search, and apart from them those of its answer."""

from collections.abc import Mapping, Sequence

from bot.answering.answer import Answer
from bot.answering.citations import without_markers
from bot.engine import Engine
from bot.evaluation.answer_metrics import exact_match, faithfulness, token_f1
from bot.evaluation.example import Example
from bot.evaluation.grading import cites_evidence, has_evidence, is_correct
from bot.evaluation.quotes import Excerpt, Wanted
from bot.evaluation.ranking_metrics import precision, ranking_scores, recall
from bot.retrieval.passage import Retrieval
from bot.settings import Settings
from bot.store.index import Reach

FINAL = "final"
"""The passages that the writer gets, followed by the candidates that were left over."""


def stages_of(settings: Settings) -> list[str]:
    used = {
        "vector": settings.vector_weight,
        "keyword": settings.keyword_weight,
        "fused": True,
        "reranked": settings.rerank,
    }
    return [stage for stage, is_used in used.items() if is_used]


async def rankings_of(
    engine: Engine, example: Example, retrieval: Retrieval
) -> dict[str, list[Excerpt]]:
    """Each stage's chunks, with their text."""
    keys = {ranking.stage: ranking.keys for ranking in retrieval.rankings}
    stages = {stage: keys.get(stage, ()) for stage in stages_of(engine.settings)}
    index = await engine.index.current()
    hits = await index.fetch(set().union(*stages.values()), Reach(example.audience))
    found = {hit.key: Excerpt(hit.key.document_id, hit.chunk.text) for hit in hits}
    return {stage: [found[key] for key in stages[stage] if key in found] for stage in stages}


def retrieval_scores(
    evidence: Sequence[Wanted],
    handed: Sequence[Excerpt],
    rankings: Mapping[str, Sequence[Excerpt]],
    k: int,
) -> dict[str, float]:
    def is_handed(chunk: Excerpt) -> bool:
        return any(chunk.document == each.document and chunk.text in each.text for each in handed)

    left_over = [chunk for chunk in [*rankings.values()][-1] if not is_handed(chunk)]
    by_stage = {
        stage: ranking_scores(evidence, ranked, k)
        for stage, ranked in {**rankings, FINAL: [*handed, *left_over]}.items()
    }
    # A place that the writer's budget left empty isn't filled by a candidate that it never got.
    by_stage[FINAL] |= {f"recall@{n}": recall(evidence, handed[:n]) for n in (1, 3, 5)}
    by_stage[FINAL][f"precision@{k}"] = precision(evidence, handed, k)
    by_stage[FINAL]["recall@k"] = recall(evidence, handed)
    return {
        f"{stage}/{name}": by_stage[stage][name] for stage in by_stage for name in by_stage[stage]
    }


def answer_scores(example: Example, answer: Answer) -> dict[str, float]:
    scores: dict[str, float | None] = {"faithfulness": faithfulness(answer)}
    if (counts := answer.draft.counts).written:
        unsound = counts.uncited_before + counts.unsupported_before
        scores["faithfulness_unchecked"] = 1 - unsound / counts.written
    if not example.answerable:
        scores["rightly_declined"] = answer.abstained
    elif example.evidence or example.reference:
        scores["wrongly_declined"] = answer.abstained
        scores["accuracy"] = is_correct(example, answer)
    if example.evidence:
        scores["cites_evidence"] = cites_evidence(example, answer)
        side = "with" if has_evidence(example, answer) else "without"
        scores[f"accuracy_{side}_evidence"] = scores["accuracy"]
    if example.reference:
        text = without_markers(answer.text) if answer.cited else ""
        scores["token_f1"] = token_f1(text, example.reference)
        scores["exact_match"] = exact_match(text, example.reference)
    return {f"answers/{name}": value for name, value in scores.items() if value is not None}
