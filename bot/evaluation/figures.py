"""From the cases' scores to a run's figures, with the words that people read beside them."""

from bot.evaluation.intervals import mean_of, median_of
from bot.evaluation.run import Figure, Run

RECALL = "final/recall@5"
PASSED = "answers/passed"
ACCURACY = "answers/accuracy"
STAGES = ("vector", "keyword", "fused", "reranked", "final")

ANSWER_LABELS = {
    PASSED: "cases passed",
    ACCURACY: "accuracy",
    "answers/accuracy_with_evidence": "accuracy, evidence retrieved",
    "answers/accuracy_without_evidence": "accuracy, evidence missed",
    "answers/token_f1": "token F1",
    "answers/exact_match": "exact match",
    "answers/cites_evidence": "citations hold the evidence",
    "answers/faithfulness": "faithfulness",
    "answers/faithfulness_unchecked": "faithfulness before the check",
    "answers/rightly_declined": "rightly declined",
    "answers/wrongly_declined": "wrongly declined",
    "answers/judged_right": "judged right",
}
COST_LABELS = {
    "cost/search_ms": "median search, ms",
    "cost/answer_ms": "median answer, ms",
    "cost/tokens": "median tokens of passages",
}


def figures_of(run: Run) -> dict[str, Figure]:
    names = dict.fromkeys(name for case in run.cases for name in case.scores)
    return {
        name: (median_of if name in COST_LABELS else mean_of)(list(run.scores(name).values()))
        for name in names
    }


def shown(figure: Figure | None) -> str:
    return f"{figure.value:.3f} ({figure.low:.2f}–{figure.high:.2f})" if figure else ""


def shown_change(figure: Figure) -> str:
    return f"{figure.value:+.3f} ({figure.low:+.2f} to {figure.high:+.2f})"


def shown_cost(figure: Figure | None) -> str:
    return f"{figure.value:,.0f} ({figure.low:,.0f}–{figure.high:,.0f})" if figure else ""
