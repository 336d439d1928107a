"""What the documents lack: the questions that were declined, grouped by meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from bot.answering.answer import Question, Trace
from bot.engine import Engine
from bot.retrieval.filters import without_filters
from bot.review.desk import NoSuchFlagError
from bot.review.sight import Viewer
from bot.review.verified import Verified
from bot.store.origins import THREAD

_WINDOW = timedelta(days=30)
_MOST_REFUSALS = 500
_MOST_RECHECKED = 100
_CLOSED = "gap closed:"
_RECHECKED_FOR = "gaps rechecked for"


@dataclass(frozen=True, slots=True)
class Gap:
    traces: tuple[Trace, ...]
    """Newest first."""

    @property
    def id(self) -> str:
        return self.traces[-1].answer.id

    @property
    def first(self) -> Trace:
        return self.traces[-1]

    @property
    def question(self) -> str:
        return _question(self.first)

    @property
    def count(self) -> int:
        return len(self.traces)


async def gaps(engine: Engine, viewer: Viewer) -> list[Gap]:
    """The most asked first. Only what the viewer may read is grouped, so counts reveal nothing."""
    if not viewer.is_reviewer:
        return []
    leaders: list[str] = []
    groups: list[list[Trace]] = []
    for trace in reversed(await _open_refusals(engine, viewer)):
        question = _question(trace)
        for place in await engine.likeness.nearest(question, leaders):
            if await engine.likeness.is_akin(question, leaders[place]):
                groups[place].insert(0, trace)
                break
        else:
            leaders.append(question)
            groups.append([trace])
    found = [Gap(tuple(group)) for group in groups]
    found.sort(key=lambda gap: (gap.count, gap.traces[0].created_at), reverse=True)
    return found


async def find_gap(engine: Engine, viewer: Viewer, gap_id: str) -> Gap:
    for gap in await gaps(engine, viewer):
        if any(trace.answer.id == gap_id for trace in gap.traces):
            return gap
    raise NoSuchFlagError


async def close(engine: Engine, trace_ids: Iterable[str]) -> None:
    state, now = engine.records.state, datetime.now(UTC)
    for trace_id, closed_at in (await state.under(_CLOSED, datetime)).items():
        if closed_at < now - _WINDOW:
            await state.delete(_CLOSED + trace_id)
    for trace_id in trace_ids:
        await state.set(_CLOSED + trace_id, now)


async def close_covered(engine: Engine) -> None:
    """Close the recent gaps that a document added or changed since has filled."""
    records = engine.records
    version = await records.documents.corpus_version()
    if await records.state.get(_RECHECKED_FOR, int) == version:
        return
    closed = await records.state.under(_CLOSED, datetime)
    traces = await records.traces.refusals(datetime.now(UTC) - _WINDOW, _MOST_REFUSALS)
    recent = [trace for trace in traces if trace.answer.id not in closed][:_MOST_RECHECKED]
    await close(engine, [trace.answer.id for trace in recent if await _is_covered(engine, trace)])
    await records.state.set(_RECHECKED_FOR, version)


async def _is_covered(engine: Engine, trace: Trace) -> bool:
    answer = trace.answer
    asked = Question(answer.query.text, tags=answer.question.tags)
    found = await engine.answerer.search(asked, answer.audience)
    newer = [p for p in found.retrieval.passages if p.document.updated_at > trace.created_at]
    return bool(newer) and await engine.writer.covers(found.query, newer)


async def _open_refusals(engine: Engine, viewer: Viewer) -> list[Trace]:
    records = engine.records
    traces = await records.traces.refusals(datetime.now(UTC) - _WINDOW, _MOST_REFUSALS)
    closed = set(await records.state.under(_CLOSED, datetime))
    answers = await engine.verified.all()
    closed |= {each.grounds.subject for each in answers}
    answers = [each for each in answers if viewer.holds({each.document.scope, *each.grounds.needs})]
    # A saved thread holds a person's reply to the question.
    saved = await records.origins.within(THREAD, "")
    threads = {tuple(each.origin.location.split("/")[:2]) for each in saved}
    return [
        trace
        for trace in traces
        if trace.answer.id not in closed
        and (trace.place.conversation, trace.place.thread) not in threads
        and await _may_see(engine, viewer, trace)
        and not await _answered_since(engine, trace, answers)
    ]


async def _answered_since(engine: Engine, trace: Trace, answers: Sequence[Verified]) -> bool:
    question = _question(trace)
    later = [each.question for each in answers if each.document.updated_at > trace.created_at]
    for place in await engine.likeness.nearest(question, later):
        if await engine.likeness.is_paraphrase(question, later[place], ""):
            return True
    return False


async def _may_see(engine: Engine, viewer: Viewer, trace: Trace) -> bool:
    place, drawn_on = trace.place, trace.answer.question.provenance
    if not viewer.reviews(place.conversation, place.scope) or not viewer.holds(drawn_on.scopes):
        return False
    # A follow-up may repeat an earlier answer, whose documents may have other readers by now.
    follows = trace.answer.question.history
    ids = {version.document_id for version in drawn_on.versions} if follows else set()
    documents = await engine.records.documents.by_ids(ids)
    if len(documents) < len(ids) or not viewer.holds(each.scope for each in documents):
        return False
    return await viewer.may_hear(place.conversation, place.scope)


def _question(trace: Trace) -> str:
    return " ".join(without_filters(trace.answer.query.text).split())
