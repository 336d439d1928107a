"""Making an answer that its readers may still read at the moment it is posted."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import UTC, datetime

from bot.answering.answer import Answer, Place, Trace
from bot.engine import Engine
from bot.jobs.job import RetryLaterError
from handlers.slack.work.venue import Venue

_MOST_ROUNDS = 4


async def settle(
    engine: Engine,
    trace_id: str,
    asker: str,
    place: Callable[[Venue], Place],
    venue_now: Callable[[], Awaitable[Venue]],
    make: Callable[[Venue], Awaitable[Answer | None]],
    *,
    private: bool,
) -> tuple[Trace, Venue] | None:
    """Answer, then check the readers and the documents again, and start over if either changed.

    The trace is stored before it is posted, so a job that is taken up again costs no second answer.
    """
    trace = await engine.records.traces.get(trace_id)
    for _ in range(_MOST_ROUNDS):
        venue = await venue_now()
        if (
            trace
            and trace.answer.audience == venue.audience
            and await engine.records.documents.usable(trace.answer.provenance, venue.audience)
        ):
            return trace, venue
        if (answer := await make(venue)) is None:
            return None
        answer = replace(answer, id=trace_id)
        trace = Trace(answer, asker, place(venue), datetime.now(UTC), private)
        await engine.records.traces.save(trace)
    raise RetryLaterError(2)
