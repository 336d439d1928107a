import asyncio
from contextlib import suppress
from dataclasses import dataclass

import pytest
from redis import Redis

from bot.errors import BotError
from bot.jobs import queue, runner, stopping
from bot.jobs.job import Lane, RetryLaterError, Task
from bot.jobs.lanes import WIDTH
from bot.jobs.queue import JobQueue
from bot.jobs.schedule import Chore, Schedule
from bot.settings import Settings
from bot.store.database import Database
from bot.store.jobs import Jobs
from tests.waiting import eventually


@dataclass(frozen=True)
class Errand:
    name: str


@dataclass(frozen=True)
class Import:
    name: str


class Office:
    """Workers on one set of records. Each job does `work`, and is noted when it starts and ends."""

    def __init__(self, jobs):
        self.jobs = jobs
        self.started, self.done, self.told, self.workers = [], [], [], []
        self.work = lambda job, request: asyncio.sleep(0)

    def worker(self, *, start=True, redis=None):
        worker = JobQueue(Settings(redis_url=redis and redis.url), self.jobs, "test")
        worker.register(Task("errand", Lane.QUESTIONS, Errand, self._run, self._report))
        worker.register(Task("import", Lane.LIBRARY, Import, self._run, self._report))
        self.workers.append(worker)
        if start:
            worker.start()
        return worker

    async def abandoned(self, name, deaths):
        """Leave a job as that many workers would, each killed while it held the job."""
        job_id = await self.jobs.accept(name, "errand", "U1", {"name": name})
        for _ in range(deaths):
            assert await self.jobs.claim(job_id, ["errand"], -5, suspect=True)
        return job_id

    async def idle(self):
        async def nothing_open():
            return not await self.jobs.open_by_kind()

        await eventually(nothing_open)

    async def _run(self, job, request):
        self.started.append(request.name)
        await self.work(job, request)
        self.done.append(request.name)

    async def _report(self, job, request, failure):
        self.told.append((request.name, failure))


@pytest.fixture
async def office(tmp_path, monkeypatch):
    monkeypatch.setattr(queue, "SWEEP_SECONDS", 0.05)
    database = await Database.open(Settings(data=tmp_path))
    office = Office(Jobs(database))
    yield office
    for worker in office.workers:
        await worker.close(0)
    await database.close()


def send(worker, name, kind=Errand, sender="U1"):
    return worker.accept(kind(name), key=name, sender=sender)


async def test_a_key_is_run_once_however_many_workers_are_offered_it(office):
    workers = [office.worker(), office.worker()]

    offers = [send(worker, str(number)) for number in range(20) for worker in workers]
    assert sum(await asyncio.gather(*offers)) == 20
    await office.idle()

    assert not await send(workers[0], "7")
    assert sorted(office.started, key=int) == [str(number) for number in range(20)]


async def test_what_is_accepted_before_the_start_waits_for_it(office):
    worker = office.worker(start=False)
    await send(worker, "early")
    await asyncio.sleep(0.1)
    assert office.started == []
    assert await worker.depths() == {Lane.QUESTIONS: 1, Lane.LIBRARY: 0, Lane.CHORES: 0}

    worker.start()
    await office.idle()

    assert office.done == ["early"]


async def test_a_refusal_is_passed_on_and_a_bug_becomes_an_apology(office):
    async def fail(job, request):
        raise BotError("Not today.") if request.name == "refused" else KeyError("a secret")

    office.work = fail
    worker = office.worker()
    await send(worker, "refused")
    await send(worker, "broken")
    await office.idle()

    told = dict(office.told)
    assert told["refused"] == "Not today."
    assert "reference" in told["broken"]
    assert "secret" not in told["broken"]


async def test_a_job_that_is_put_off_resumes_from_what_it_remembered_and_never_counts_as_dead(
    office,
):
    async def succeed_late(job, request):
        await job.remember(tries=job.progress.get("tries", 0) + 1)
        if job.progress["tries"] <= runner.MOST_DEATHS:
            raise RetryLaterError(0)

    office.work = succeed_late
    await send(office.worker(), "patient")
    await office.idle()

    assert (office.done, office.told) == (["patient"], [])


async def test_a_job_that_is_held_up_for_days_is_given_up_and_its_sender_told(office, monkeypatch):
    async def wait_for_slack(job, request):
        if len(office.started) == 2:
            monkeypatch.setattr(runner, "GIVE_UP_AFTER_SECONDS", 0)
        raise RetryLaterError(0)

    office.work = wait_for_slack
    await send(office.worker(), "held up")
    await office.idle()

    [(_, failure)] = office.told
    assert "three days" in failure
    assert len(office.started) == 2


async def test_a_job_that_outlasts_its_lease_keeps_it(office, monkeypatch):
    monkeypatch.setattr(runner, "LEASE_SECONDS", 1.5)
    office.work = lambda job, request: asyncio.sleep(2.2)
    office.worker()

    await send(office.worker(), "long")
    await office.idle()

    assert office.started == ["long"]


async def test_a_worker_that_lost_its_job_can_take_no_further_step(office):
    resume = asyncio.Event()

    async def pause(job, request):
        await resume.wait()
        await job.remember(posted=True)

    office.work = pause
    worker = office.worker()
    await send(worker, "hers", sender="U2")
    await eventually(lambda: office.started)

    assert await office.jobs.forget("U2", dry_run=True) == 1
    assert await office.jobs.forget("U2", dry_run=False) == 1
    resume.set()
    await worker.close(5)

    assert (office.done, office.told) == ([], [])


async def test_a_job_that_keeps_killing_its_worker_is_set_aside_and_its_sender_told(office):
    await office.abandoned("unlucky", runner.MOST_DEATHS - 1)
    poison = await office.abandoned("poison", runner.MOST_DEATHS)
    await office.abandoned("fatal even to report", 2 * runner.MOST_DEATHS)

    office.worker()
    await office.idle()

    assert office.started == ["unlucky"]
    [(name, failure)] = office.told
    assert name == "poison"
    assert "set it aside" in failure
    assert poison in failure


async def test_jobs_that_died_together_are_tried_one_at_a_time(office):
    together = []

    async def look_around(job, request):
        await asyncio.sleep(0.05)
        together.append(len(office.started) - len(office.done))

    office.work = look_around
    for name in "abcd":
        await office.abandoned(name, 2)

    office.worker()
    await office.idle()

    assert together == [1, 1, 1, 1]


async def test_a_request_that_cannot_be_read_is_set_aside_and_an_unknown_kind_is_left(office):
    await office.jobs.accept("garbled", "errand", "U1", {"nome": 1})
    await office.jobs.accept("newer", "of a later release", "U1", {})

    office.worker()

    async def only_the_unknown_is_open():
        return await office.jobs.open_by_kind() == {"of a later release": 1}

    await eventually(only_the_unknown_is_open)
    assert office.started == []


async def test_closing_finishes_short_work_and_hands_over_the_rest_at_once(office):
    office.work = lambda job, request: asyncio.sleep(0.1 if request.name == "short" else 600)
    leaving = office.worker()
    await send(leaving, "short")
    await send(leaving, "long")
    await eventually(lambda: len(office.started) == 2)

    await leaving.close(0.5)
    assert office.done == ["short"]
    assert len(await office.jobs.waiting(["errand"], 0)) == 1

    office.work = lambda job, request: asyncio.sleep(0)
    office.worker()
    await office.idle()
    assert office.done == ["short", "long"]


async def test_closing_ends_even_work_that_takes_a_cancel_for_a_failure(office, monkeypatch):
    monkeypatch.setattr(stopping, "_INSIST_AFTER_SECONDS", 0.05)

    async def reconnect_once(job, request):
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(600)
        await asyncio.sleep(600)

    office.work = reconnect_once
    worker = office.worker()
    await send(worker, "stubborn")
    await eventually(lambda: office.started)

    closing = asyncio.create_task(worker.close(0))

    await eventually(closing.done)


async def test_imports_never_hold_up_a_question(office):
    office.work = lambda job, request: asyncio.sleep(600 if isinstance(request, Import) else 0)
    worker = office.worker()
    for number in range(2 * WIDTH[Lane.QUESTIONS]):
        await send(worker, str(number), Import)

    await send(worker, "question")

    await eventually(lambda: office.done == ["question"])


async def test_only_finished_jobs_expire(office):
    worker = office.worker()
    await send(worker, "finished")
    await office.idle()
    await office.jobs.accept("open", "of a later release", "U1", {})

    await office.jobs.expire(3600)
    assert not await send(worker, "finished")
    await office.jobs.expire(0)

    assert await office.jobs.open_by_kind() == {"of a later release": 1}
    assert await send(worker, "finished")


async def test_a_chore_runs_once_a_period_over_all_workers(office):
    runs = []

    async def tidy():
        runs.append("tidied")

    chores = [Chore("tidy", 10**9, tidy), Chore("switched off", 0, tidy)]
    keeping = [asyncio.create_task(Schedule(office.worker(), chores).keep()) for _ in range(2)]
    await eventually(lambda: runs)
    await asyncio.sleep(0.2)
    for task in keeping:
        task.cancel()
    await asyncio.wait(keeping)

    assert runs == ["tidied"]


async def test_failed_upkeep_is_reported(office, caplog):
    async def tidy():
        raise BotError("The disk is full.")

    keeping = asyncio.create_task(Schedule(office.worker(), [Chore("tidy", 10**9, tidy)]).keep())
    [report] = await eventually(lambda: [r for r in caplog.records if r.levelname == "ERROR"])
    keeping.cancel()
    await asyncio.wait([keeping])

    assert "the chore tidy failed" in report.message


async def test_redis_carries_jobs_before_and_after_an_outage_and_none_is_lost_in_it(
    office, redis, monkeypatch
):
    monkeypatch.setattr(queue, "SWEEP_SECONDS", 600)
    worker = office.worker(redis=redis)

    async def goes_through_redis():
        name = str(len(office.done))
        await send(worker, name)
        await eventually(lambda: name in office.done)
        with Redis.from_url(redis.url) as client:
            return "cmdstat_xack" in client.info("commandstats")

    await eventually(goes_through_redis)
    redis.stop()
    await send(worker, "in the outage")
    await eventually(lambda: "in the outage" in office.done)
    redis.start()
    await eventually(goes_through_redis)

    assert len(set(office.started)) == len(office.started)
