"""Working out `decline_below` from labelled cases."""

from dataclasses import dataclass

from bot.answering.calibration import calibrate
from bot.evaluation.bench import Bench, shuffled
from bot.evaluation.intervals import mean_of
from bot.evaluation.run import Figure
from bot.evaluation.running import Depth, Plan, run_cases


@dataclass(frozen=True, slots=True)
class Threshold:
    decline_below: float
    rightly_declined: Figure
    wrongly_declined: Figure


@dataclass(frozen=True, slots=True)
class Recalibration:
    current: Threshold
    proposed: Threshold
    """Its rates are cross-validated."""
    problems: tuple[str, ...]


async def recalibrate(bench: Bench, allowance: float) -> Recalibration:
    """`allowance` is the share of answerable questions that may be declined.

    The confidence comes from the local models, so no language model is asked. A model's drafts
    are left out: they are easy, and would set the threshold too high for real questions.
    """
    local = bench.settings.model_copy(update={"openai_api_key": None, "openai_base_url": None})
    run = await run_cases(bench, local, Plan(Depth.ANSWERS, drafts=False))
    confidences = {case.id: case.confidence for case in run.cases if case.confidence is not None}

    def among(score: str) -> list[float]:
        return [confidences[id] for id in shuffled(list(run.scores(score))) if id in confidences]

    answerable, unanswerable = among("answers/wrongly_declined"), among("answers/rightly_declined")
    found, now = calibrate(answerable, unanswerable, allowance), local.decline_below
    return Recalibration(
        Threshold(
            now,
            mean_of([each < now for each in unanswerable]),
            mean_of([each < now for each in answerable]),
        ),
        Threshold(
            found.decline_below, mean_of(found.rightly_declined), mean_of(found.wrongly_declined)
        ),
        tuple(run.errors),
    )
