"""Fits the weights that pick a quotation and that decide to decline, and cross-validates them.

    python -m benchmarks.quoted_answers DATASETS SCRATCH

Each set is indexed once, in its own folder under SCRATCH. For the quotations' own figures, score
the output of `footnote ask --batch`.
"""

import argparse
import asyncio
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from benchmarks import handbook
from benchmarks.checking import read_rows
from benchmarks.real_server import question_of
from bot.access import BROAD_SCOPES, Audience
from bot.answering.calibration import calibrate
from bot.answering.confidence import gather_signs
from bot.answering.quoting.clues import Clues, gather_clues, with_subject
from bot.answering.quoting.selection import rank_lines
from bot.answering.text.lines import Line, read_passages
from bot.documents.readers import RawFile
from bot.engine import Engine
from bot.library.intake import Addition
from bot.settings import Settings

Row = dict[str, Any]
Choices = list[tuple[Clues, float]]
"""Each line's clues, and the share of the evidence that it holds."""

_LEAST_EVIDENCE = 0.15
# Sets with no unanswerable questions would otherwise outweigh the rest.
_WEIGHTS = {("mtrag", False): 3, ("covid-qa", True): 0.15, ("doc2dial", True): 0.15}
_MOST_WRONGLY_DECLINED = {"handbook": 0.06, "mtrag": 0.1}


@dataclass(frozen=True)
class Reading:
    dataset: str
    answerable: bool
    lines: Choices
    candidates: Choices
    signs: Clues


def evidence_share(line: Line, document: str, row: Row) -> float:
    def runs(text: str) -> set[str]:
        letters = re.sub(r"[\W_]+", "", text.casefold())
        return {letters[i : i + 12] for i in range(max(1, len(letters) - 11))}

    quotes = [each["quote"] for each in row["evidence"] if each["document"] == document]
    held = [len(runs(q) & runs(line.statement.text)) / len(runs(q)) for q in quotes if q]
    return max((share for share in held if share > _LEAST_EVIDENCE), default=0)


async def read(engine: Engine, dataset: str, row: Row) -> Reading:
    search = await engine.answerer.search(question_of(row), Audience(BROAD_SCOPES))
    query, passages = with_subject(search.query), search.retrieval.passages
    sources = read_passages(passages)
    candidates = await rank_lines(engine.models, query, passages, sources)

    def share(line: Line) -> float:
        return evidence_share(line, Path(passages[line.n - 1].document.source).stem, row)

    return Reading(
        dataset,
        row["answerable"],
        [(clues, share(line)) for line, clues in gather_clues(query, sources).items()],
        [
            ({"prior": c.clues["prior"], "relevance": c.relevance}, share(c.line))
            for c in candidates
        ],
        await gather_signs(engine.models, query, passages, sources, candidates),
    )


async def read_set(name: str, corpus: list[Row], rows: list[Row], scratch: Path) -> list[Reading]:
    async with Engine.open(Settings(data=scratch / name)) as engine:
        for each in [] if await engine.records.documents.scopes_in_use() else corpus:
            is_titled = not each["title"] or each["text"].lstrip().startswith("# ")
            text = each["text"] if is_titled else f"# {each['title']}\n\n{each['text']}"
            upload = engine.sources.upload(RawFile(f"{each['id']}.md", text.encode()))
            async for _ in engine.adder.add(upload, Addition("terminal", "workspace")):
                pass
        return [await read(engine, name, row) for row in rows]


def fit_choice(questions: list[Choices]) -> Clues:
    """A softmax over each question's lines."""
    names = list(questions[0][0][0])
    groups = [
        (np.array([[clues[n] for n in names] for clues, _ in lines], float), shares / shares.sum())
        for lines in questions
        if (shares := np.array([share for _, share in lines])).sum()
    ]

    def loss(weights: Any) -> tuple[float, Any]:
        value, gradient = 0.15 * weights @ weights, 0.3 * weights
        for clues, wanted in groups:
            logs = log_softmax(clues @ weights)
            value, gradient = value - wanted @ logs, gradient + clues.T @ (np.exp(logs) - wanted)
        return value, gradient

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, fitted.round(2).tolist(), strict=True))


def fit_confidence(readings: list[Reading], anchor: str) -> list[float]:
    """Log odds from folds that left each question out, with zero at the anchor set's allowance."""
    names = [name for name in readings[0].signs if name not in ("constant", "another_name")]
    signs = np.array([[each.signs[name] for name in names] for each in readings], float)
    labels = np.array([each.answerable for each in readings])
    weights = np.array([_WEIGHTS.get((each.dataset, each.answerable), 1) for each in readings])
    scaled, model = signs / signs.std(axis=0), LogisticRegression(C=0.5)
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    held_out = cross_val_predict(
        model,
        scaled,
        labels,
        cv=folds,
        method="decision_function",
        params={"sample_weight": weights},
    )
    held_out -= 100 * np.array([each.signs["another_name"] for each in readings])
    anchored = held_out[labels & np.array([each.dataset == anchor for each in readings])]
    threshold = np.quantile(anchored, _MOST_WRONGLY_DECLINED[anchor])
    model.fit(scaled, labels, sample_weight=weights)
    fitted = dict(zip(names, (model.coef_[0] / signs.std(axis=0)).round(2).tolist(), strict=True))
    print({"constant": round(float(model.intercept_[0] - threshold), 2)} | fitted)
    return list(held_out - threshold)


def report(readings: list[Reading]) -> None:
    print(fit_choice([each.lines for each in readings]))
    print(fit_choice([each.candidates for each in readings]))
    first = [each for each in readings if "likeness" in each.signs]
    later = [each for each in readings if "relevance_together" in each.signs]
    odds = np.array([*fit_confidence(first, "handbook"), *fit_confidence(later, "mtrag")])
    labels = np.array([each.answerable for each in (*first, *later)])
    datasets = np.array([each.dataset for each in (*first, *later)])
    for name in dict.fromkeys(datasets):
        own = datasets == name
        print(f"{name}: {np.mean(odds[own & labels] < 0):.1%} of answerable questions declined")
        if not labels[own].all():
            found = calibrate(expit(odds[own & labels]), expit(odds[own & ~labels]))
            print(
                f"  {np.mean(odds[own & ~labels] < 0):.1%} of unanswerable ones; "
                f"AUROC {roc_auc_score(labels[own], odds[own]):.3f}; with its own threshold, "
                f"{np.mean(found.wrongly_declined):.1%} and {np.mean(found.rightly_declined):.1%}"
            )


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("scratch", type=Path)
    arguments = parser.parse_args()
    readings = await read_set("handbook", handbook.corpus(), handbook.rows(), arguments.scratch)
    for name in ("mtrag", "covid-qa", "doc2dial"):
        folder = arguments.datasets / name
        corpus, rows = read_rows(folder / "corpus.jsonl"), read_rows(folder / "questions.jsonl")
        readings += await read_set(name, corpus, rows, arguments.scratch)
    report(readings)


if __name__ == "__main__":
    asyncio.run(main())
