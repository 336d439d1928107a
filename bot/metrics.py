"""What /metrics shows. No label ever holds a person, a channel or a document."""

from typing import TYPE_CHECKING

from prometheus_client import Counter, Gauge, Histogram

if TYPE_CHECKING:
    from bot.answering.answer import Answer

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 30, 60, 300)

STAGE_SECONDS = Histogram(
    "footnote_stage_seconds", "Time in each stage of an answer.", ["stage"], buckets=_SECONDS
)
ACK_SECONDS = Histogram(
    "footnote_ack_seconds", "Time to acknowledge a request from Slack.", buckets=_SECONDS
)
JOB_SECONDS = Histogram(
    "footnote_job_seconds", "Time from accepting a job to finishing it.", ["kind"], buckets=_SECONDS
)
QUEUE_DEPTH = Gauge("footnote_queue_depth", "Unfinished jobs, over all replicas.", ["lane"])
ANSWERS = Counter("footnote_answers", "Answers, by how they were made.", ["manner"])
REFUSALS = Counter("footnote_refusals", "Requests that were declined or refused.", ["reason"])
FLAGS = Counter("footnote_flags", "Flags that people put on answers.")
TOKENS = Counter("footnote_tokens", "The chat model's tokens.", ["kind"])
ERRORS = Counter("footnote_errors", "Failures, by where they happened.", ["source"])

# A series that first appears at 1 shows no increase, so an alert would miss the first event.
for _reason in ("not_covered", "limit", "request"):
    REFUSALS.labels(_reason)
for _kind in ("prompt", "completion"):
    TOKENS.labels(_kind)
_OUTSIDE = ("slack", "rate_limit", "model", "redis", "records")
for _source in (*_OUTSIDE, "upkeep", "set_aside", "unexpected"):
    ERRORS.labels(_source)


def count_answer(answer: "Answer") -> None:
    ANSWERS.labels(answer.draft.manner.name.lower()).inc()
    if answer.abstained:
        REFUSALS.labels("not_covered").inc()
    for stage, milliseconds in answer.timings_ms.items():
        STAGE_SECONDS.labels(stage).observe(milliseconds / 1000)
