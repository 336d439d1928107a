"""One attempt at one job, under a lease that a crash lets run out."""

import asyncio
import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from bot.errors import BotError
from bot.jobs.job import NOT_PEOPLE, Job, LeaseLostError, RetryLaterError, Task
from bot.jobs.stopping import stop
from bot.limits import OverLimitError
from bot.metrics import ERRORS, JOB_SECONDS, REFUSALS
from bot.request import Request, handling
from bot.store.codec import decode
from bot.store.database import StoreUnavailableError
from bot.store.jobs import JobRow, Jobs

log = logging.getLogger(__name__)

LEASE_SECONDS = 15.0
MOST_DEATHS = 5
GIVE_UP_AFTER_SECONDS = 3 * 24 * 3600
# However many jobs wait out an outage or a rate limit, about five of them try again each second.
_RETRY_SPACING_SECONDS = 0.2
_PASSING = (LeaseLostError, RetryLaterError, StoreUnavailableError)


def apology(reference: str) -> str:
    return (
        "Sorry, something went wrong on my side. Please try again. If it keeps happening, "
        f"give whoever runs Footnote this reference: {reference}"
    )


class Runner:
    def __init__(self, jobs: Jobs, tasks: Mapping[str, Task[Any]]) -> None:
        self._jobs = jobs
        self._tasks = tasks
        self._retries_at: list[float] = []

    async def run(self, job_id: str, suspect: bool) -> None:
        """Do the job, unless it is done or held. Whatever fails, it is left for another try."""
        try:
            row = await self._jobs.claim(job_id, self._tasks, LEASE_SECONDS, suspect=suspect)
            if row is not None:
                with handling(Request(row.id, None if row.sender in NOT_PEOPLE else row.sender)):
                    await self._hold(row)
        except StoreUnavailableError as error:
            log.warning("job %s waits for the records: %s", job_id, error)

    async def _hold(self, row: JobRow) -> None:
        attempt = asyncio.create_task(self._attempt(row))
        try:
            while not (await asyncio.wait([attempt], timeout=LEASE_SECONDS / 5))[0]:
                with suppress(StoreUnavailableError):
                    if not await self._jobs.renew(row, LEASE_SECONDS):
                        raise LeaseLostError
            done = attempt.result()
        except LeaseLostError:
            log.warning("%s taken over by another worker", row.kind)
        except RetryLaterError as error:
            await self._put_off(row, error)
        except (asyncio.CancelledError, StoreUnavailableError):
            await stop([attempt])
            with suppress(StoreUnavailableError):
                await self._jobs.release(row, 0)
            raise
        else:
            await self._finish(row, set_aside=not done)
        finally:
            await stop([attempt])

    async def _put_off(self, row: JobRow, error: RetryLaterError) -> None:
        if _is_overdue(row.accepted_at):
            await self._finish(row, set_aside=True)
            return
        now = time.time()
        self._retries_at = [moment for moment in self._retries_at if moment > now]
        delay = max(error.delay_seconds, len(self._retries_at) * _RETRY_SPACING_SECONDS)
        self._retries_at.append(now + delay)
        log.info("%s put off for %.0f s (%s)", row.kind, delay, type(error).__name__)
        await self._jobs.release(row, delay)

    async def _finish(self, row: JobRow, *, set_aside: bool) -> None:
        await self._jobs.finish(row, set_aside=set_aside)
        seconds = time.time() - row.accepted_at
        JOB_SECONDS.labels(row.kind).observe(seconds)
        if set_aside:
            ERRORS.labels("set_aside").inc()
            log.error("%s set aside after %.0f s and %d deaths", row.kind, seconds, row.deaths)
        else:
            level = logging.DEBUG if row.sender in NOT_PEOPLE else logging.INFO
            log.log(level, "%s finished after %.2f s", row.kind, seconds)

    async def _attempt(self, row: JobRow) -> bool:
        """False if the job is to be set aside."""
        if row.deaths >= 2 * MOST_DEATHS:  # Even telling its sender stops the worker.
            return False
        task, job = self._tasks[row.kind], Job(row, self._jobs)
        try:
            request = decode(task.request_type, row.request)
            poison = row.deaths >= MOST_DEATHS
            failure: str | None = _given_up("I was stopped each time I worked on this", job.id)
            if not poison:
                failure = await _failure_of(task, job, request)
            if failure is not None and task.report is not None:
                await task.report(job, request, failure)
        except _PASSING:
            raise
        except Exception:
            log.exception("%s failed, and its sender could not be told", row.kind)
            return False
        return not poison


async def _failure_of(task: Task[Any], job: Job, request: object) -> str | None:
    """Run the task, and give the line that its sender should read if it fails."""
    try:
        await task.run(job, request)
    except RetryLaterError:
        if not _is_overdue(job.accepted_at):
            raise
        log.error("%s could not be finished in three days", task.kind)
        return _given_up("I couldn't finish this in three days", job.id)
    except _PASSING:
        raise
    except BotError as error:
        REFUSALS.labels("limit" if isinstance(error, OverLimitError) else "request").inc()
        log.info("%s refused (%s)", task.kind, type(error).__name__)
        return str(error)
    except Exception:
        ERRORS.labels("unexpected").inc()
        log.exception("%s failed", task.kind)
        return apology(job.id)
    return None


def _is_overdue(accepted_at: float) -> bool:
    return time.time() - accepted_at > GIVE_UP_AFTER_SECONDS


def _given_up(reason: str, reference: str) -> str:
    return (
        f"{reason}, so I have set it aside. Please try again, "
        f"or give whoever runs Footnote this reference: {reference}"
    )
