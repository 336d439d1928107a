"""One attempt at one job, under a lease that a crash lets run out."""

import asyncio
import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from bot.errors import BotError
from bot.jobs.job import Job, LeaseLostError, RetryLaterError, Task
from bot.store.codec import decode
from bot.store.database import StoreUnavailableError
from bot.store.jobs import JobRow, Jobs

log = logging.getLogger(__name__)

LEASE_SECONDS = 20.0
MOST_DEATHS = 5
GIVE_UP_AFTER_SECONDS = 3 * 24 * 3600


def apology(reference: str) -> str:
    return (
        "Sorry, something went wrong on my side. Please try again. If it keeps happening, "
        f"give whoever runs Footnote this reference: {reference}"
    )


class Runner:
    def __init__(self, jobs: Jobs, tasks: Mapping[str, Task[Any]]) -> None:
        self._jobs = jobs
        self._tasks = tasks

    async def run(self, job_id: str) -> None:
        """Do the job, unless it is done or held. Whatever fails, it is left for another try."""
        try:
            row = await self._jobs.claim(job_id, LEASE_SECONDS)
            if row is not None:
                await self._hold(row)
        except StoreUnavailableError as error:
            log.warning("job %s waits for the records: %s", job_id, error)

    async def _hold(self, row: JobRow) -> None:
        attempt = asyncio.create_task(self._attempt(row))
        try:
            while not (await asyncio.wait([attempt], timeout=LEASE_SECONDS / 4))[0]:
                with suppress(StoreUnavailableError):
                    if not await self._jobs.renew(row, LEASE_SECONDS):
                        raise LeaseLostError
            attempt.result()
        except LeaseLostError:
            log.warning("job %s was taken over by another worker", row.id)
        except RetryLaterError as error:
            if time.time() - row.accepted_at > GIVE_UP_AFTER_SECONDS:
                log.error("job %s is set aside: it could not be finished in three days", row.id)
                await self._jobs.finish(row, set_aside=True)
            else:
                await self._jobs.release(row, error.delay_seconds)
        except (asyncio.CancelledError, StoreUnavailableError):
            await _stop(attempt)
            with suppress(StoreUnavailableError):
                await self._jobs.release(row, 0)
            raise
        else:
            await self._jobs.finish(row, set_aside=row.deaths >= MOST_DEATHS)
        finally:
            await _stop(attempt)

    async def _attempt(self, row: JobRow) -> None:
        task, job = self._tasks[row.kind], Job(row, self._jobs)
        request = decode(task.request_type, row.request)
        failure = await _failure_of(task, job, request, row.deaths)
        if failure is None or task.report is None:
            return
        try:
            await task.report(job, request, failure)
        except (LeaseLostError, RetryLaterError, StoreUnavailableError):
            raise
        except Exception:
            log.exception("job %s failed, and its sender could not be told", job.id)


async def _failure_of(task: Task[Any], job: Job, request: object, deaths: int) -> str | None:
    """Run the task, and give the line that its sender should read if it fails."""
    if deaths >= MOST_DEATHS:
        log.error("job %s is set aside: %d workers stopped while holding it", job.id, deaths)
        return (
            "I was stopped each time I worked on this, so I have set it aside. Please try again, "
            f"or give whoever runs Footnote this reference: {job.id}"
        )
    try:
        await task.run(job, request)
    except (LeaseLostError, RetryLaterError, StoreUnavailableError):
        raise
    except BotError as error:
        log.info("job %s (%s) was refused: %s", job.id, task.kind, type(error).__name__)
        return str(error)
    except Exception:
        log.exception("job %s (%s) failed", job.id, task.kind)
        return apology(job.id)
    return None


async def _stop(attempt: asyncio.Task[None]) -> None:
    attempt.cancel()
    await asyncio.gather(attempt, return_exceptions=True)
