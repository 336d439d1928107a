"""The tables and notes that the terminal and the report both show."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from bot.evaluation.comparison import Comparison
from bot.evaluation.figures import (
    ACCURACY,
    ANSWER_LABELS,
    COST_LABELS,
    PASSED,
    RECALL,
    STAGES,
    figures_of,
    shown,
    shown_change,
    shown_cost,
)
from bot.evaluation.intervals import mean_difference, mean_of
from bot.evaluation.run import MODEL_LABELLED, Corpus, Figure, Run
from bot.evaluation.sweep import Row, Sweep
from bot.evaluation.variants import as_typed, label_of
from bot.words import clip, count

_MOST_TAGS = 12


@dataclass(frozen=True, slots=True)
class Table:
    """The first column names the rows."""

    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    def split(self, width: int) -> list["Table"]:
        """As many tables as it takes to fit that many characters, each with the first column."""
        names, *columns = zip(self.headings, *self.rows, strict=True)
        parts = [[names]]
        for column in columns:
            needed = sum(max(map(len, each)) + 2 for each in (*parts[-1], column))
            if needed > width and len(parts[-1]) > 1:
                parts.append([names])
            parts[-1].append(column)
        lines = (tuple(zip(*part, strict=True)) for part in parts)
        return [Table(each[0], each[1:]) for each in lines]


def tables_of(run: Run) -> list[Table]:
    figures = figures_of(run)
    k = run.settings["passages"]

    def by_stage(title: str, *metrics: str) -> Table:
        rows = (
            (stage, *(shown(figures.get(f"{stage}/{metric}")) for metric in metrics))
            for stage in STAGES
            if f"{stage}/MRR" in figures
        )
        return Table((title, *metrics), tuple(rows))

    recalls = ["recall@5", "recall@20", *(["recall@k"] if k != 5 else [])]
    answers = (
        (label, shown(figures[name]), str(figures[name].n))
        for name, label in ANSWER_LABELS.items()
        if name in figures
    )
    kappa = run.judge_kappa
    agreed = [("judge against reviewers, kappa", shown(kappa), str(kappa.n))] if kappa else []
    costs = ((label, shown_cost(figures[n])) for n, label in COST_LABELS.items() if n in figures)
    tables = [
        by_stage(f"Retrieval, {count(len(run.scores(RECALL)), 'case')}", *recalls),
        by_stage("Ranking", f"precision@{k}", "MRR", "nDCG@10"),
        Table(("Answers", "", "cases"), (*answers, *agreed)),
        _sensitivity(run, figures),
        _by_tag(run),
        Table(("Cost", ""), tuple(costs)),
    ]
    return [table for table in tables if table.rows]


def _sensitivity(run: Run, figures: dict[str, Figure]) -> Table:
    usual, rows = run.scores(ACCURACY), []
    for name, figure in figures.items():
        if name.startswith("sensitivity/"):
            change = mean_difference([value - usual[id] for id, value in run.scores(name).items()])
            rows.append(
                (name.partition("/")[2], shown(figure), shown_change(change), str(figure.n))
            )
    return Table(("Sensitivity", "accuracy", "paired change", "cases"), tuple(rows))


def _by_tag(run: Run) -> Table:
    names = [name for name in (RECALL, PASSED) if run.scores(name)]
    scores: dict[tuple[str, str], list[float]] = defaultdict(list)
    for case in run.cases:
        for tag, name in ((tag, name) for tag in case.tags for name in names):
            if name in case.scores:
                scores[tag, name].append(case.scores[name])
    sizes = Counter(tag for case in run.cases for tag in case.tags)
    rows = (
        (tag, *(shown(mean_of(scores[tag, n])) if scores[tag, n] else "" for n in names), str(size))
        for tag, size in sizes.most_common(_MOST_TAGS)
        if size < len(run.cases)
    )
    return Table(("Tag", *(name.partition("/")[2] for name in names), "cases"), tuple(rows))


def notes_of(run: Run) -> list[str]:
    """What a reader needs to know in order not to misread the figures."""
    notes = []
    if verified := [case for case in run.cases if case.verified]:
        passed = sum(bool(case.passed) for case in verified)
        notes.append(
            f"Verified answers replied to {count(len(verified), 'case')}, and passed {passed}. "
            "They are in no answer figure, and retrieval is measured without them."
        )
    if drafts := sum(MODEL_LABELLED in case.tags for case in run.cases):
        notes.append(
            f"Model-labelled, and checked by nobody: {count(drafts, 'case')}. Drafts borrow "
            "their documents' words, so they are easier than real questions."
        )
    if run.unreviewed:
        notes.append(
            f"Not run, for want of a reviewed label: {count(run.unreviewed, 'case')}. "
            "`footnote flags review` goes through them."
        )
    if failed := sum(case.model_failed for case in run.cases):
        notes.append(
            f"The language model failed on {count(failed, 'case')}, so these figures aren't all "
            "its own. `footnote doctor` checks the set-up."
        )
    if "judge" in run.models and not run.judge_kappa:
        notes.append(
            "Nothing shows that the judge can be trusted: that takes flags that reviewers have "
            "corrected, and flags that they have dismissed."
        )
    if "chat" not in run.models and run.scores("sensitivity/k=1"):
        notes.append("Answers are quoted, so the no-retrieval baseline would decline every case.")
    return notes


def comparison_tables(comparison: Comparison) -> list[Table]:
    differences = (
        (name, *map(as_typed, values)) for name, values in comparison.differences.items()
    )
    changes = (
        (
            label,
            f"{c.before.value:.3f}",
            f"{c.after.value:.3f}",
            shown_change(c.difference),
            c.verdict,
            str(c.difference.n),
        )
        for label, c in comparison.changes.items()
    )
    flips = (
        (flip.id, clip(flip.question or "(erased)", 70), flip.movement, flip.why)
        for flip in sorted(comparison.flips, key=lambda flip: flip.after - flip.before)
    )
    tables = [
        Table(("What differs", "first", "second"), tuple(differences)),
        Table(("Measure", "first", "second", "paired difference", "verdict", "n"), tuple(changes)),
        Table((f"Flipped, {count(len(comparison.flips), 'case')}", "", "", ""), tuple(flips)),
    ]
    return [table for table in tables if table.rows]


def sweep_table(sweep: Sweep) -> Table:
    others = [name for name in (RECALL, "final/recall@k", "final/nDCG@10") if name != sweep.goal]
    time = "cost/answer_ms" if sweep.goal == PASSED else "cost/search_ms"

    def cells(row: Row) -> tuple[str, ...]:
        change = shown_change(row.change.difference) if row.change else ""
        is_clear = row.change is not None and row.change.is_clear
        return (
            label_of(row.changes).replace(",", ", "),
            change + (" *" if is_clear else ""),
            shown_cost(row.figures.get(time)),
            *(shown(row.figures.get(name)) for name in (sweep.goal, *others)),
        )

    goal, *rest = (name.partition("/")[2] for name in (sweep.goal, *others))
    headings = ("Settings", f"change in {goal}", "median ms", goal, *rest)
    return Table(headings, tuple(map(cells, sweep.rows)))


def sweep_notes(sweep: Sweep) -> list[str]:
    by_reason = defaultdict(list)
    for label, why in sweep.skipped.items():
        by_reason[why].append(label)
    notes = [f"Not tried, since {why}: {', '.join(labels)}." for why, labels in by_reason.items()]
    if any(row.change and row.change.is_clear for row in sweep.rows):
        notes.append("* Unlikely to be chance, though about one row in twenty is marked by luck.")
    return notes


def described(corpus: Corpus) -> str:
    sizes = f"{count(corpus.documents, 'document')}, {count(corpus.chunks, 'chunk')}"
    return f"{sizes}, corpus version {corpus.version}"
