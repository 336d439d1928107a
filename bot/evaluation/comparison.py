"""Two runs, case by case."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean
from typing import Any

from bot.errors import BotError
from bot.evaluation.figures import ANSWER_LABELS, PASSED, RECALL
from bot.evaluation.intervals import Z, chance_of, mean_difference, mean_of
from bot.evaluation.run import Figure, Result, Run
from bot.words import count

_SEARCH_LABELS = {f"final/{n}": n for n in ("recall@5", "recall@20", "recall@k", "MRR", "nDCG@10")}
_LOWER_IS_BETTER = {"answers/wrongly_declined"}
# Which cases these cover depends on the search, so the two runs' aren't alike.
_OF_SHIFTING_CASES = {"answers/accuracy_with_evidence", "answers/accuracy_without_evidence"}
_NEGLIGIBLE = 0.02
# A true difference is then found four times in five.
_POWER_Z = 0.8416


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    SAME = "same"
    UNCLEAR = "unclear"


@dataclass(frozen=True, slots=True)
class Change:
    """One score, on the cases that have it in both runs."""

    before: Figure
    after: Figure
    difference: Figure
    p_value: float
    verdict: Verdict
    cases_needed: int | None
    """About how many it would take to show a difference of this size."""

    @property
    def is_clear(self) -> bool:
        return self.verdict in (Verdict.BETTER, Verdict.WORSE)


@dataclass(frozen=True, slots=True)
class Flip:
    id: str
    question: str | None
    measure: str
    before: float
    after: float
    why: str

    @property
    def movement(self) -> str:
        if self.measure == "passed":
            return "now passes" if self.after else "now fails"
        return f"{self.measure} {self.before:.2g} → {self.after:.2g}"


@dataclass(frozen=True, slots=True)
class Comparison:
    before: str
    after: str
    differences: Mapping[str, tuple[Any, Any]]
    """What wasn't the same in the two: settings, models and the corpus."""
    changes: Mapping[str, Change]
    flips: tuple[Flip, ...]
    unpaired: int
    conclusions: tuple[str, ...]


def compare(before: Run, after: Run) -> Comparison:
    earlier = {case.id: case for case in before.cases}
    pairs = [(earlier[case.id], case) for case in after.cases if case.id in earlier]
    changes = {
        label: change
        for name, label in (_SEARCH_LABELS | ANSWER_LABELS).items()
        if name not in _OF_SHIFTING_CASES
        if (change := change_in(name, before.scores(name), after.scores(name)))
    }
    if not changes:
        raise BotError(
            f"The runs {before.id} ({before.name}) and {after.id} ({after.name}) have no measured "
            "case in common. Compare two runs of one set: `footnote eval runs` lists them."
        )
    if before.settings.get("passages") == after.settings.get("passages") == 5:
        changes.pop("recall@k", None)
    headlines = (_SEARCH_LABELS[RECALL], ANSWER_LABELS[PASSED])
    return Comparison(
        before.id,
        after.id,
        _differences(before, after),
        changes,
        tuple(flip for pair in pairs if (flip := _flip(*pair))),
        len(before.cases) + len(after.cases) - 2 * len(pairs),
        tuple(conclusion(name, changes[name]) for name in headlines if name in changes),
    )


def change_in(name: str, before: Mapping[str, float], after: Mapping[str, float]) -> Change | None:
    ids = [each for each in before if each in after]
    if not ids:
        return None
    differences = [after[each] - before[each] for each in ids]
    difference, p_value = mean_difference(differences), chance_of(differences)
    needed = None
    if p_value < 0.05 and not difference.low <= 0 <= difference.high:
        is_better = (difference.value > 0) != (name in _LOWER_IS_BETTER)
        verdict = Verdict.BETTER if is_better else Verdict.WORSE
    elif max(-difference.low, difference.high) <= _NEGLIGIBLE:
        verdict = Verdict.SAME
    else:
        verdict = Verdict.UNCLEAR
        if abs(difference.value) > 1e-9:
            spread = fmean(each**2 for each in differences) / difference.value**2
            needed = max(math.ceil((Z + _POWER_Z) ** 2 * spread), 2 * len(ids))
    sides = (mean_of([scores[each] for each in ids]) for scores in (before, after))
    return Change(next(sides), next(sides), difference, p_value, verdict, needed)


def conclusion(label: str, change: Change) -> str:
    figure = change.difference
    cases, span = count(figure.n, "case"), f"{figure.low:+.2f} to {figure.high:+.2f}"
    if change.verdict is Verdict.SAME:
        return f"On {label}, the two are the same to within {_NEGLIGIBLE}, over {cases}."
    if change.verdict is not Verdict.UNCLEAR:
        return f"On {label}, the second is {change.verdict}: {figure.value:+.3f} over {cases}."
    text = (
        f"On {label}, the set is too small to tell: with {cases}, "
        f"the true difference could be anywhere from {span}."
    )
    if change.cases_needed:
        about = int(float(f"{change.cases_needed:.2g}"))
        text += f" Showing one of {figure.value:+.3f} would take about {about:,} cases."
    return text


def _flip(before: Result, after: Result) -> Flip | None:
    text = after.text or before.text
    question = text.question if text else None
    if before.passed is not None and after.passed is not None and before.passed != after.passed:
        return Flip(
            after.id, question, "passed", float(before.passed), float(after.passed), after.why
        )
    was, now = before.scores.get(RECALL), after.scores.get(RECALL)
    if was is not None and now is not None and was != now:
        return Flip(after.id, question, _SEARCH_LABELS[RECALL], was, now, "")
    return None


def _differences(before: Run, after: Run) -> dict[str, tuple[Any, Any]]:
    def described(run: Run) -> dict[str, Any]:
        models = {f"{role} model": name for role, name in run.models.items()}
        return {"set": run.name, "corpus version": run.corpus.version, **models, **run.settings}

    one, other = described(before), described(after)
    return {
        name: (one.get(name), other.get(name))
        for name in {**one, **other}
        if one.get(name) != other.get(name)
    }
