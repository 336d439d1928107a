"""One HTML file with no script, which loads nothing and escapes all text."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from bot.evaluation.comparison import Comparison
from bot.evaluation.figures import ANSWER_LABELS, RECALL, STAGES, figures_of
from bot.evaluation.ranking_metrics import CUTOFFS
from bot.evaluation.report import tables
from bot.evaluation.run import Figure, Result, Run
from bot.evaluation.sweep import Sweep
from bot.evaluation.variants import label_of
from bot.words import clip, count


@dataclass(frozen=True, slots=True)
class IntervalPlot:
    title: str
    figures: Mapping[str, Figure]
    low: float = 0
    high: float = 1

    @classmethod
    def around_zero(cls, title: str, figures: Mapping[str, Figure]) -> "IntervalPlot":
        widest = max((max(-each.low, each.high) for each in figures.values()), default=0)
        reach = next(step for step in (0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 1) if step >= widest)
        return cls(title, figures, -reach, reach)


def run_page(run: Run) -> str:
    figures = figures_of(run)
    stages = [stage for stage in STAGES if f"{stage}/MRR" in figures]
    answers = {label: figures[name] for name, label in ANSWER_LABELS.items() if name in figures}
    return _render(
        title=f"Evaluation of {run.name}",
        summary=f"Run {run.id} · {count(len(run.cases), 'case')} · {tables.described(run.corpus)}",
        alerts=[*run.broken_promises, *run.errors],
        notes=tables.notes_of(run),
        curves={stage: [figures[f"{stage}/recall@{k}"] for k in CUTOFFS] for stage in stages},
        plots=[IntervalPlot("Answers", answers)],
        tables=tables.tables_of(run),
        cases=[(_status(case), case) for case in sorted(run.cases, key=_urgency)],
        facts={**{f"{role} model": name for role, name in run.models.items()}, **run.settings},
    )


def comparison_page(comparison: Comparison) -> str:
    differences = {label: change.difference for label, change in comparison.changes.items()}
    return _render(
        title="Comparison of two runs",
        summary=f"First {comparison.before} · second {comparison.after}",
        notes=comparison.conclusions,
        plots=[IntervalPlot.around_zero("The second run, less the first", differences)],
        tables=tables.comparison_tables(comparison),
    )


def sweep_page(sweep: Sweep) -> str:
    changes = {label_of(row.changes): row.change.difference for row in sweep.rows if row.change}
    return _render(
        title=f"Sweep of {sweep.name}",
        summary=tables.described(sweep.corpus),
        alerts=sweep.problems,
        notes=[sweep.advice, *tables.sweep_notes(sweep)],
        plots=[IntervalPlot.around_zero(f"Change in {sweep.goal.partition('/')[2]}", changes)],
        tables=[tables.sweep_table(sweep)],
        facts={**{f"{role} model": name for role, name in sweep.models.items()}, **sweep.settings},
    )


def _status(case: Result) -> str:
    if case.passed is not None:
        return "passed" if case.passed else "failed"
    return "searched" if RECALL not in case.scores else "found" if case.scores[RECALL] else "missed"


def _urgency(case: Result) -> tuple[bool, bool, bool]:
    return _status(case) not in ("failed", "missed"), not case.must_pass, not case.verified


def _render(**parts: Any) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["clip"] = clip
    absent = dict.fromkeys(("alerts", "curves", "cases", "facts"), ())
    return environment.get_template("page.html").render(absent | parts, cutoffs=CUTOFFS)
