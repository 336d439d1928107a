"""How well the sentence check separates supported claims from others, and what it costs.

    python -m benchmarks.checking DATASETS [--cost]

`wice` gives the AUROC of the score and the weights that fit it best. `mtrag` gives the verdicts
on reference answers, and on the same sentences with one number, name or negation changed.
`--cost` only times the check beside the peer's reranker.
"""

import argparse
import asyncio
import json
import random
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import corruptions
from bot.answering.checking.checker import Checker
from bot.answering.draft import Verdict
from bot.documents.sentences import split_sentences
from bot.models.local import LocalModels
from bot.settings import Settings


def read_rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


async def measure_wice(checker: Checker, datasets: Path) -> None:
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import balanced_accuracy_score, roc_auc_score
    from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score

    claims = read_rows(datasets / "wice" / "claims.jsonl")
    findings = [await checker.verify(each["claim"], each["passages"]) for each in claims]
    labels = np.array([each["supported"] for each in claims])
    scores = np.array([each.score for each in findings])
    samples = np.random.default_rng(0).integers(len(labels), size=(1000, len(labels)))
    interval = np.percentile([roc_auc_score(labels[s], scores[s]) for s in samples], [2.5, 97.5])
    print(f"wice AUROC {roc_auc_score(labels, scores):.3f}, 95% interval {interval.round(3)}")
    verdicts = [each.verdict is Verdict.SUPPORTED for each in findings]
    print(f"  balanced accuracy of the verdict {balanced_accuracy_score(labels, verdicts):.3f}")
    features = np.array([each.features for each in findings])
    model = LogisticRegression(C=30, max_iter=1000)
    folds = RepeatedStratifiedKFold(n_splits=2, n_repeats=20, random_state=0)
    held_out = cross_val_score(model, features, labels, cv=folds, scoring="roc_auc").mean()
    print(f"  fitted on one half and scored on the other {held_out:.3f}")
    model.fit(features, labels)
    print(f"  weights {model.coef_[0].round(2)}, intercept {model.intercept_[0]:.2f}")


def mtrag_sentences(datasets: Path) -> Iterator[tuple[str, str, str, list[str]]]:
    """The question's id, the kind of change, the sentence and its passages."""
    corpus = {each["id"]: each for each in read_rows(datasets / "mtrag" / "corpus.jsonl")}
    questions = [q for q in read_rows(datasets / "mtrag" / "questions.jsonl") if q["evidence"]]
    names = corruptions.NAME.findall(" ".join(question["answer"] for question in questions))
    for question in questions:
        documents = [corpus[each["document"]] for each in question["evidence"]]
        passages = [f"{each['title']}\n\n{each['text']}".strip() for each in documents]
        for sentence in split_sentences(question["answer"]):
            if len(sentence.split()) >= 3:
                variants = corruptions.variants(sentence, names, " ".join(passages))
                yield from ((question["id"], *each, passages) for each in variants.items())


async def measure_mtrag(checker: Checker, datasets: Path) -> None:
    counts: dict[tuple[str, int], Counter[Verdict]] = defaultdict(Counter)
    for question_id, kind, sentence, passages in mtrag_sentences(datasets):
        half = zlib.crc32(question_id.encode()) % 2
        counts[kind, half][(await checker.verify(sentence, passages)).verdict] += 1
    print(f"{'mtrag':24} sentences  withheld  withheld or marked (each half)")
    for kind in sorted({kind for kind, _ in counts}):
        halves = [counts[kind, 0], counts[kind, 1]]
        both = halves[0] + halves[1]
        caught = [1 - each[Verdict.SUPPORTED] / each.total() for each in (both, *halves)]
        print(
            f"{kind:24} {both.total():9} {both[Verdict.WITHHELD] / both.total():9.1%}",
            "{:9.1%} ({:.1%}, {:.1%})".format(*caught),
        )


async def measure_cost(checker: Checker, datasets: Path) -> None:
    """The peer reranks 30 passages of about 1,000 characters at a time, in torch."""
    import torch
    from sentence_transformers import CrossEncoder

    torch.set_num_threads(1)
    peer = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2", device="cpu")
    unchanged = [row[2:] for row in mtrag_sentences(datasets) if row[1] == "unchanged"]
    sample = random.Random(0).sample(unchanged, 90)
    pairs = [(sentence[:60], passages[0][:1000]) for sentence, passages in sample]
    await checker.warm_up()
    peer.predict(pairs[:2])
    started = time.process_time()
    for start in range(0, len(pairs), 30):
        peer.predict(pairs[start : start + 30], batch_size=16)
    middle = time.process_time()
    for sentence, passages in sample:
        await checker.verify(sentence, passages)
    ours, theirs = time.process_time() - middle, middle - started
    print(f"A sentence takes {1000 * ours / len(sample):.0f} ms of CPU: {ours / theirs:.2f} pairs")


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("--cost", action="store_true")
    arguments = parser.parse_args()
    models = LocalModels(Settings())
    checker = Checker(Settings(), models)
    for measure in [measure_cost] if arguments.cost else [measure_wice, measure_mtrag]:
        await measure(checker, arguments.datasets)
    models.close()


if __name__ == "__main__":
    asyncio.run(main())
