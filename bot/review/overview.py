"""All that waits for one reviewer, and how the answers are doing, within what they may read."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.engine import Engine
from bot.evaluation.case import Case
from bot.library.rights import Actor
from bot.review.desk import may_confirm
from bot.review.gaps import Gap, gaps
from bot.review.replays import Result, last_replay
from bot.review.sight import IsPublic, Viewer, assume_private, sights
from bot.review.verified import Verified
from bot.words import count


@dataclass(frozen=True, slots=True)
class ReplaySummary:
    at: datetime
    passed: int
    """By a search of the documents."""
    verified: int
    """Passed by a verified answer, and kept apart so as not to flatter the search."""
    failing: tuple[tuple[Case, Result], ...]
    """Regressions first."""

    @property
    def failed(self) -> int:
        return len(self.failing)

    @property
    def regressed(self) -> tuple[Case, ...]:
        return tuple(case for case, result in self.failing if result.regressed_in)

    @property
    def line(self) -> str:
        regressed = f" ({len(self.regressed)} passed before)" if self.regressed else ""
        return (
            f"{count(self.passed + self.verified + self.failed, 'case')} on "
            f"{self.at:%Y-%m-%d %H:%M} UTC: {self.passed} passed from the documents, "
            f"{self.verified} by a verified answer, {self.failed} failed{regressed}."
        )


@dataclass(frozen=True, slots=True)
class Overview:
    flags: tuple[Case, ...]
    """The open ones, oldest first."""
    suspended: tuple[Verified, ...]
    gaps: tuple[Gap, ...]
    replay: ReplaySummary | None
    failure_modes: Mapping[str, int]
    """The commonest first."""


async def overview(engine: Engine, actor: Actor, is_public: IsPublic = assume_private) -> Overview:
    viewer = await Viewer.of(engine, actor, is_public)
    cases = [
        each.case for each in await sights(engine, viewer, (await engine.eval_set.load()).cases)
    ]
    flagged = [case for case in cases if case.flags and case.status == "open"]
    flagged.sort(key=lambda case: case.flags[0].at.timestamp())
    suspended = await engine.verified.suspended() if actor.member else []
    diagnoses = Counter(c.diagnosis for c in cases if c.diagnosis and c.status == "reviewed")
    return Overview(
        flags=tuple(flagged),
        suspended=tuple(each.verified for each in suspended if may_confirm(viewer, each)),
        gaps=tuple(await gaps(engine, viewer)),
        replay=await _summary(engine, cases),
        failure_modes=dict(diagnoses.most_common()),
    )


async def _summary(engine: Engine, cases: Sequence[Case]) -> ReplaySummary | None:
    last = await last_replay(engine)
    results = [(case, last.results[case.id]) for case in cases if case.id in last.results]
    if last.at is None or not results:
        return None
    passed = [result for _, result in results if result.passed]
    failing = [(case, result) for case, result in results if not result.passed]
    failing.sort(key=lambda pair: (not pair[1].regressed_in, not pair[0].must_pass))
    verified = sum(result.verified for result in passed)
    return ReplaySummary(last.at, len(passed) - verified, verified, tuple(failing))
