"""The ablation table, and settings that are chosen on half of the cases and tested on the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from bot.errors import BotError
from bot.evaluation.bench import Bench, shuffled
from bot.evaluation.comparison import Change, Verdict, change_in
from bot.evaluation.figures import PASSED, RECALL, figures_of, shown_change
from bot.evaluation.run import Corpus, Figure, Run
from bot.evaluation.running import Depth, Plan, run_cases
from bot.evaluation.variants import Changes, changed, label_of, why_idle
from bot.settings import Settings
from bot.words import count


@dataclass(frozen=True, slots=True)
class Row:
    changes: Changes
    figures: Mapping[str, Figure]
    change: Change | None
    """In the goal, against the current settings, over all cases."""


@dataclass(frozen=True, slots=True)
class Choice:
    changes: Changes
    chosen_on: Change
    confirmed_on: Change

    @property
    def is_confirmed(self) -> bool:
        return self.confirmed_on.verdict is Verdict.BETTER


@dataclass(frozen=True, slots=True)
class Sweep:
    name: str
    goal: str
    settings: Mapping[str, Any]
    models: Mapping[str, str]
    corpus: Corpus
    rows: tuple[Row, ...]
    skipped: Mapping[str, str]
    choice: Choice | None
    problems: tuple[str, ...]

    @property
    def recommended(self) -> dict[str, Any]:
        return dict(self.choice.changes) if self.choice and self.choice.is_confirmed else {}

    @property
    def advice(self) -> str:
        goal, choice = self.goal.partition("/")[2], self.choice
        if choice is None:
            return f"Keep the current settings: no change raised {goal} on half of the cases."
        first, second = choice.chosen_on.difference, choice.confirmed_on.difference
        found = (
            f"{label_of(choice.changes)} was chosen on {count(first.n, 'case')}, where it changed "
            f"{goal} by {first.value:+.3f}. On the other {second.n:,} the change was "
            f"{shown_change(second)}"
        )
        if choice.is_confirmed:
            return f"Recommended: {found}, which confirms it."
        small = choice.confirmed_on.verdict is Verdict.UNCLEAR and second.value > 0
        ending = "the set is too small to confirm that" if small else "that doesn't confirm it"
        return f"Keep the current settings. {found}: {ending}."


async def sweep(
    bench: Bench, settings: Settings, variants: Sequence[Changes], *, answers: bool
) -> Sweep:
    plan = Plan(Depth.ANSWERS if answers else Depth.SEARCH, verified=False)
    goal = PASSED if answers else RECALL
    async with bench.stage(settings) as stage:
        has_chat = stage.engine.chat is not None
        idle = {label_of(v): why_idle(v, stage.examples, has_chat, answers) for v in variants}
    for variant in (each for each in variants if changed(settings, each) is None):
        idle[label_of(variant)] = "it doesn't go with the current settings"
    current = await run_cases(bench, settings, plan, "current")
    ids = shuffled(list(current.scores(goal)))
    if len(ids) < 2:
        raise BotError(
            f"A sweep needs labelled cases{'' if answers else ' with evidence'}, and "
            f"{current.name} has {len(ids)}. `footnote eval generate` drafts some."
        )
    tried: list[tuple[Changes, Run]] = []

    async def try_out(changes: Changes) -> None:
        if (varied := changed(settings, changes)) and all(changes != each for each, _ in tried):
            tried.append((changes, await run_cases(bench, varied, plan, label_of(changes))))

    def change_on(half: Sequence[str], run: Run) -> Change:
        before = current.scores(goal)
        change = change_in(goal, {each: before[each] for each in half}, run.scores(goal))
        if change is None:
            raise BotError("The documents changed during the sweep. Run it again.")
        return change

    def winners() -> list[tuple[Changes, Run]]:
        """Best first, by the first half alone. More passages aren't a better search."""
        fair = [each for each in tried if answers or "passages" not in each[0]]
        gains = [(_gain(current, run, goal, ids[::2]), changes, run) for changes, run in fair]
        ranked = sorted(gains, key=lambda each: -each[0])
        return [(changes, run) for gain, changes, run in ranked if gain > 0]

    for variant in variants:
        if not idle[label_of(variant)]:
            await try_out(variant)
    if len(winners()) > 1:
        await try_out(_combined(settings, [changes for changes, _ in winners()]))
    choice = None
    if best_first := winners():
        changes, run = best_first[0]
        choice = Choice(changes, change_on(ids[::2], run), change_on(ids[1::2], run))
    rows = [Row({}, figures_of(current), None)]
    rows += [Row(changes, figures_of(run), change_on(ids, run)) for changes, run in tried]
    runs = [current, *(run for _, run in tried)]
    return Sweep(
        current.name,
        goal,
        current.settings,
        current.models,
        current.corpus,
        tuple(rows),
        {label: why for label, why in idle.items() if why},
        choice,
        tuple(dict.fromkeys(error for run in runs for error in run.errors)),
    )


def _gain(current: Run, other: Run, goal: str, ids: Sequence[str]) -> float:
    before, after = current.scores(goal), other.scores(goal)
    return round(fmean(after.get(each, 0.0) - before[each] for each in ids), 9)


def _combined(settings: Settings, best_first: Sequence[Changes]) -> Changes:
    """The best value of each setting, as far as they go together."""
    combined: Changes = {}
    for changes in best_first:
        if not changes.keys() & combined.keys() and changed(settings, {**combined, **changes}):
            combined = {**combined, **changes}
    return combined
