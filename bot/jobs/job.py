"""A job in the hands of the worker that runs it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Generic, TypeVar

from bot.store.jobs import JobRow, Jobs

R = TypeVar("R")

NOT_PEOPLE = frozenset({"footnote", "slack"})
"""The senders of work that nobody asked for."""


class Lane(StrEnum):
    """Each has workers of its own, so that an import never holds up a question or upkeep."""

    QUESTIONS = "questions"
    LIBRARY = "library"
    CHORES = "chores"


class RetryLaterError(Exception):
    """Something outside is down. The job is put back as it stands."""

    def __init__(self, delay_seconds: float = 5) -> None:
        super().__init__(f"retry in {delay_seconds} s")
        self.delay_seconds = delay_seconds


class LeaseLostError(Exception):
    """Another worker has taken the job over, so this one must stop."""


class Job:
    def __init__(self, row: JobRow, jobs: Jobs) -> None:
        self.id = row.id
        self.sender = row.sender
        self.accepted_at = row.accepted_at
        self.progress = dict(row.progress)
        self._row = row
        self._jobs = jobs

    async def remember(self, **progress: Any) -> None:
        """Commit how far the job has come, for whoever takes it up. Only ids belong here."""
        self.progress |= progress
        if not await self._jobs.save_progress(self._row, self.progress):
            raise LeaseLostError


@dataclass(frozen=True, slots=True)
class Task(Generic[R]):
    """A kind of job. `run` may be started again after a crash, and so must be repeatable."""

    kind: str
    """Stored with accepted work, so it must never change."""
    lane: Lane
    request_type: type[R]
    run: Callable[[Job, R], Awaitable[None]]
    report: Callable[[Job, R, str], Awaitable[None]] | None = None
    """Tells the sender why the job failed."""
