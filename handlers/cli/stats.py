"""`stats`."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from bot.words import clip, count
from handlers.cli.output import AsJson, say, say_json
from handlers.cli.running import with_engine

if TYPE_CHECKING:
    from bot.engine import Engine
    from bot.review.overview import Overview
    from bot.stats import Stats

_MOST_LISTED = 10


def stats(as_json: AsJson = False) -> None:
    """Show what reviewers see in App Home: the week's figures, flags, gaps and the last replay."""

    async def work(engine: Engine) -> None:
        from bot.library.rights import OPERATOR
        from bot.review.overview import overview
        from bot.stats import stats_for

        figures, review = await stats_for(engine, OPERATOR), await overview(engine, OPERATOR)
        if as_json:
            say_json(_row(figures, review))
        else:
            _print(figures, review)

    with_engine(work)


def _print(figures: Stats, review: Overview) -> None:
    totals = figures.totals
    sizes = f"{count(totals.documents, 'document')} ({count(totals.chunks, 'passage')})"
    say(
        f"{sizes}, last changed on {totals.updated_at:%Y-%m-%d}."
        if totals.updated_at
        else "No documents yet."
    )
    say(str(figures.week))
    _section(
        "Set-up",
        [f"[x] {s.what}" if s.done else f"[ ] {s.what}: {s.how}" for s in figures.checklist],
    )
    _section("Open flags", [f"{case.id}  {clip(case.question, 80)}" for case in review.flags])
    if review.suspended:
        _section("Verified answers to confirm", [clip(v.question, 80) for v in review.suspended])
    _section("Gaps", [f"{gap.count:,} × {clip(gap.question, 80)}" for gap in review.gaps])
    _section("Last replay", [review.replay.line] if review.replay else [])
    _section("Failure modes", [f"{n:,} × {mode}" for mode, n in review.failure_modes.items()])


def _section(heading: str, lines: list[str]) -> None:
    say(f"\n{heading}", style="bold")
    for line in lines[:_MOST_LISTED] or ["None."]:
        say(f"  {line}")
    if len(lines) > _MOST_LISTED:
        say(f"  … and {len(lines) - _MOST_LISTED:,} more, which --json lists.")


def _row(figures: Stats, review: Overview) -> dict[str, Any]:
    totals, week, replay = figures.totals, figures.week, review.replay
    return {
        "documents": totals.documents,
        "chunks": totals.chunks,
        "updated_at": totals.updated_at and totals.updated_at.isoformat(),
        **asdict(week),
        "refusal_rate": week.refusal_rate,
        "flag_rate": week.flag_rate,
        "checklist": [{"step": step.what, "done": step.done} for step in figures.checklist],
        "open_flags": [{"id": case.id, "question": case.question} for case in review.flags],
        "suspended": [each.question for each in review.suspended],
        "gaps": [{"question": gap.question, "count": gap.count} for gap in review.gaps],
        "replay": replay
        and {
            "at": replay.at.isoformat(),
            "passed": replay.passed,
            "failed": replay.failed,
            "verified": replay.verified,
            "regressed": [case.id for case in replay.regressed],
        },
        "failure_modes": review.failure_modes,
    }
