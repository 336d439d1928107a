"""How the set-up and the week are going, as far as one person may know."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from bot.access import Audience
from bot.engine import Engine
from bot.library.rights import Actor
from bot.review.channel import review_channel
from bot.store.documents import Totals
from bot.words import count


@dataclass(frozen=True, slots=True)
class Week:
    """The last seven days."""

    questions: int
    declined: int
    flagged: int

    @property
    def refusal_rate(self) -> float | None:
        return self.declined / self.questions if self.questions else None

    @property
    def flag_rate(self) -> float | None:
        return self.flagged / self.questions if self.questions else None

    def __str__(self) -> str:
        if not self.questions:
            return "No questions in the last 7 days."
        return (
            f"{count(self.questions, 'question')} in the last 7 days: "
            f"{self.declined:,} declined ({self.refusal_rate:.0%}), "
            f"{self.flagged:,} flagged ({self.flag_rate:.0%})."
        )


@dataclass(frozen=True, slots=True)
class Step:
    what: str
    how: str
    done: bool


@dataclass(frozen=True, slots=True)
class Stats:
    totals: Totals
    week: Week
    checklist: tuple[Step, ...]


async def stats_for(engine: Engine, actor: Actor) -> Stats:
    documents = engine.records.documents
    audience = Audience(await documents.scopes_in_use()) if actor.is_operator else actor.audience
    totals = await documents.totals(audience)
    return Stats(totals, await _week(engine, actor), await _checklist(engine, totals))


async def _week(engine: Engine, actor: Actor) -> Week:
    start = datetime.now(UTC) - timedelta(days=7)
    audience = None if actor.is_operator else actor.audience
    questions, declined = await engine.records.traces.counts_since(start, audience)
    flagged = {
        # The answers to one question share the first part of their ids.
        case.id.partition("-")[0]
        for case in (await engine.eval_set.load()).cases
        if case.flags and case.asked_at and case.asked_at.timestamp() >= start.timestamp()
        if all(map(actor.may_read, case.needs))
    }
    return Week(questions, declined, min(len(flagged), questions))


async def _checklist(engine: Engine, totals: Totals) -> tuple[Step, ...]:
    channels = (await engine.channels.all()).values()
    return (
        Step("Add documents", "use `/footnote add`", totals.documents > 0),
        Step(
            "Invite Footnote to a channel",
            "type `/invite @Footnote` there",
            await engine.channels.any_visited(),
        ),
        Step(
            "Name a channel's experts",
            "type `/footnote settings` there",
            any(each.experts or each.expert_groups for each in channels),
        ),
        Step(
            "Choose a channel for flags (optional)",
            "type `/footnote flags here` there",
            await review_channel(engine.records) is not None,
        ),
        Step(
            "Connect a language model (optional)",
            "set `OPENAI_API_KEY` or `OPENAI_BASE_URL`; without one, answers are quoted",
            engine.chat is not None,
        ),
    )
