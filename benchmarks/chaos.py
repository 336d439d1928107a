"""Questions, additions and flags on two replicas, while things are killed. All is on loopback.

    python -m benchmarks.chaos

The replicas use Socket Mode, and share Redis, PostgreSQL and an index on SeaweedFS's S3.
"""

import argparse
import asyncio
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks import workload
from benchmarks.workload import Project, final_reply, percentile, seconds_to
from tests.fake_chat import SERVER_ERROR, FakeChat, Say
from tests.fake_slack import Ack, FakeSlack
from tests.postgres_server import PostgresServer
from tests.redis_server import RedisServer
from tests.replica import Replica
from tests.s3_server import S3Server
from tests.waiting import eventually

KNOWN = 100
AT_ONCE = 12
PATIENCE_SECONDS = 600
# A worker that has lost a job needs its lease to run out before it could post a second time.
LINGER_SECONDS = 20


class Saboteur:
    """Each fault lasts a few seconds, and they overlap."""

    def __init__(self, slack, chat, redis, replicas, chance: random.Random) -> None:
        self._slack, self._chat, self._redis, self._replicas = slack, chat, redis, replicas
        self._chance = chance
        self._broken: Counter[str] = Counter()
        self.done: Counter[str] = Counter()
        chat.respond = self._respond

    async def strike(self, number: int) -> None:
        faults = [self.kill_9, self.slack_down, self.redis_down, self.lost_responses, self.kill_9]
        faults += [self.model_down, self.slack_429s, self.sigterm, self.dropped_sockets]
        fault = faults[number % len(faults)]
        await fault(self._chance.uniform(1, 6))
        self.done[fault.__name__] += 1

    async def supervise(self) -> None:
        """Start any replica that isn't running, as systemd or Kubernetes would."""
        while True:
            for replica in self._replicas:
                if not replica.running:
                    await replica.launch()
            await asyncio.sleep(1)

    async def kill_9(self, _seconds: float) -> None:
        await (await self._a_ready_replica()).kill()

    async def sigterm(self, _seconds: float) -> None:
        (await self._a_ready_replica()).process.terminate()

    async def redis_down(self, seconds: float) -> None:
        self._redis.stop()
        await asyncio.sleep(seconds)
        self._redis.start()

    async def model_down(self, seconds: float) -> None:
        self._broken["model"] += 1
        await asyncio.sleep(seconds)
        self._broken["model"] -= 1

    async def slack_down(self, seconds: float) -> None:
        await self._lasting(self._slack.faults.fail("*", status=503, times=None), seconds)

    async def slack_429s(self, seconds: float) -> None:
        fault = self._slack.faults.fail("*", status=429, retry_after=2, times=None)
        await self._lasting(fault, seconds)

    async def lost_responses(self, seconds: float) -> None:
        status = self._chance.choice([None, 502])
        fault = self._slack.faults.lose_response("chat.postMessage", status=status, times=None)
        await self._lasting(fault, seconds)

    async def dropped_sockets(self, _seconds: float) -> None:
        self._slack.sockets.drop()

    async def _lasting(self, fault, seconds: float) -> None:
        await asyncio.sleep(seconds)
        fault.times = 0

    async def _a_ready_replica(self) -> Replica:
        """One that is still starting holds no work, so stopping it would prove little."""

        async def find() -> Replica | None:
            ready = [each for each in self._replicas if (await each.get("/readyz"))[0] == 200]
            running = [each for each in ready if each.running]
            return self._chance.choice(running) if running else None

        return await eventually(find, PATIENCE_SECONDS, every_seconds=0.5)

    def _respond(self, request):
        if self._broken["model"]:
            return self._chance.choice([SERVER_ERROR, Say("The budget", ending="drop")])
        return workload.answer(request, delay_seconds=0.3)


@dataclass
class Team:
    slack: FakeSlack
    known: list[Project]
    new: list[Project]
    chance: random.Random
    questions: list[tuple[Ack, Project]] = field(default_factory=list)
    additions: list[tuple[Ack, Project]] = field(default_factory=list)
    flags: set[tuple[str, str]] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.people = [self.slack.add_user(f"person{n}") for n in range(10)]
        self.channels = [self.slack.add_channel(f"team{n}", self.people) for n in range(4)]

    async def act(self) -> None:
        """Do one thing, and wait a while for its outcome."""
        person, roll = self.chance.choice(self.people), self.chance.random()
        unflagged = roll < 0.15 and self._unflagged_by(person)
        if unflagged:
            await self._flag(person, self.chance.choice(unflagged))
            return
        asked = await (self._add(person) if roll > 0.85 else self._ask(person))
        for _ in range(5 * 120):
            if any(reply.action_ids for reply in self.slack.replies(asked.channel, asked.ts)):
                return
            await asyncio.sleep(0.2)

    async def _ask(self, person: str) -> Ack:
        project, retries = self.chance.choice(self.known), self.chance.choice([0, 0, 1])
        if self.chance.random() < 0.25:
            asked = await self.slack.dm(person, project.question, retries=retries)
        else:
            channel = self.chance.choice(self.channels)
            asked = await self.slack.mention(person, channel, project.question, retries=retries)
        self.questions.append((asked, project))
        return asked

    async def _add(self, person: str) -> Ack:
        project = self.new.pop()
        file = self.slack.add_file(project.file_name, project.document(), user=person)
        asked = await self.slack.dm(person, "add this", files=[file])
        self.additions.append((asked, project))
        return asked

    async def _flag(self, person: str, reply) -> None:
        """Slack never sends a click again. A person who sees it fail clicks again."""
        self.flags.add((_answer_id(reply), person))

        async def clicked() -> bool:
            return (await self.slack.click(person, "flag_answer", on=reply)).ok

        await eventually(clicked, PATIENCE_SECONDS, every_seconds=2)

    def _unflagged_by(self, person: str) -> list:
        replies = (final_reply(self.slack, asked) for asked, _ in self.questions[-30:])
        seen = [each for each in replies if each and self.slack.can_read(person, each.channel)]
        return [reply for reply in seen if (_answer_id(reply), person) not in self.flags]


def _answer_id(reply) -> str:
    return next(each["value"] for each in reply.controls if each["action_id"] == "flag_answer")


async def storm(team: Team, saboteur: Saboteur, actions: int, faults: int) -> None:
    strikes = dict(zip(team.chance.sample(range(actions), faults), range(faults), strict=True))
    room = asyncio.Semaphore(AT_ONCE)
    async with asyncio.TaskGroup() as running:
        for number in range(actions):
            await room.acquire()
            running.create_task(team.act()).add_done_callback(lambda _: room.release())
            if number in strikes:
                running.create_task(saboteur.strike(strikes[number]))
            if number % 100 == 99:
                print(f"{number + 1} sent", file=sys.stderr)


async def run(options: argparse.Namespace, folder: Path) -> bool:
    chance, everything = random.Random(options.seed), workload.projects(KNOWN + options.actions)
    async with AsyncExitStack() as stack:
        servers = (FakeChat(), RedisServer(), PostgresServer(), S3Server())
        chat, redis, postgres, s3 = map(stack.enter_context, servers)
        slack = await stack.enter_async_context(FakeSlack())
        # Until it is acked, so that every event counts.
        slack.retry_delays = (3,) * (PATIENCE_SECONDS // 3)
        shared = s3.environment | {
            "OPENAI_BASE_URL": chat.url,
            "REDIS_URL": redis.url,
            "DATABASE_URL": postgres.new_database(),
            "FOOTNOTE_INDEX_URI": s3.new_uri(),
        }
        replicas = [Replica(slack, folder / "data", socket_mode=True, **shared) for _ in range(2)]
        team = Team(slack, everything[:KNOWN], everything[KNOWN:], chance)
        for replica in replicas:
            await stack.enter_async_context(replica)
        await replicas[0].command("add", workload.written(folder / "documents", team.known))
        await asyncio.gather(*(replica.start() for replica in replicas))
        saboteur, started = Saboteur(slack, chat, redis, replicas, chance), time.monotonic()
        stack.callback(asyncio.create_task(saboteur.supervise()).cancel)

        await storm(team, saboteur, options.actions, options.faults)
        await slack.redelivered()
        await workload.drained(replicas[0], "questions")
        await workload.drained(replicas[0], "library")
        print(f"{saboteur.done.total()} faults in {time.monotonic() - started:.0f} s")
        print("  " + ", ".join(f"{name} {times}" for name, times in saboteur.done.items()))
        await asyncio.sleep(LINGER_SECONDS)
        intact = all(
            [_replied(team), await _added(team, replicas[0]), await _flagged(team, replicas[0])]
        )
        if options.log:
            options.log.write_text("".join(replica.log for replica in replicas))
        return intact


def _replied(team: Team) -> bool:
    slack, outcomes, waits = team.slack, Counter(), []
    for asked, project in team.questions:
        replies, reply = slack.replies(asked.channel, asked.ts), final_reply(slack, asked)
        if reply is None or len(replies) > 1:
            outcomes["doubled" if reply else "lost"] += 1
            print([each.visible_text for each in replies], file=sys.stderr)
            continue
        waits.append(seconds_to(reply, asked))
        if project.fact in reply.visible_text:
            outcomes["right"] += 1
        else:
            outcomes["readers unknown" if "couldn't tell" in reply.visible_text else "wrong"] += 1
    print(f"  answered after: median {percentile(waits, 50):.1f} s, slowest {max(waits):.0f} s")
    return _intact("questions", outcomes)


async def _added(team: Team, replica: Replica) -> bool:
    listed = Counter(each["source"] for each in await replica.command("list") if each["chunks"])
    outcomes = Counter()
    for asked, project in team.additions:
        replies = team.slack.replies(asked.channel, asked.ts)
        counts = (listed[project.file_name], sum(project.name in r.visible_text for r in replies))
        outcome = "doubled" if max(*counts, len(replies)) > 1 else "kept" if all(counts) else "lost"
        outcomes[outcome] += 1
        if outcome != "kept":
            print([each.visible_text for each in replies], file=sys.stderr)
    return _intact("additions", outcomes)


async def _flagged(team: Team, replica: Replica) -> bool:
    cases = await replica.command("flags")
    saved = Counter((case["id"], person) for case in cases for person in case["flagged_by"])
    names = {0: "lost", 1: "kept"}
    return _intact("flags", Counter(names.get(saved[flag], "doubled") for flag in team.flags))


def _intact(name: str, outcomes: Counter[str]) -> bool:
    shown = {"lost": 0, "doubled": 0} | outcomes
    print(f"{outcomes.total()} {name}: " + ", ".join(f"{n} {how}" for how, n in shown.items()))
    return not outcomes["lost"] and not outcomes["doubled"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=1_000)
    parser.add_argument("--faults", type=int, default=54)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--log", type=Path, help="a file for the replicas' logs")
    with tempfile.TemporaryDirectory(prefix="chaos-") as folder:
        sys.exit(not asyncio.run(run(parser.parse_args(), Path(folder))))


if __name__ == "__main__":
    main()
