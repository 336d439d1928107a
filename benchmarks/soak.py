"""Whether one server's memory and latency stay flat under questions and updates, on loopback.

    python -m benchmarks.soak

Each row is a tenth of the run. A shared machine's speed drifts by more than the effect that is
sought, so at the end the server takes turns with a young one, which has done only one tenth.
"""

import argparse
import asyncio
import os
import random
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import psutil

from benchmarks import workload
from benchmarks.workload import Project, final_reply, percentile, seconds_to
from tests.fake_chat import FakeChat
from tests.fake_slack import FakeSlack
from tests.replica import Replica
from tests.waiting import eventually

DOCUMENTS = 200
ROWS = 10
AT_ONCE = 5
QUESTIONS_A_ROUND, UPDATES_A_ROUND = 25, 5


@dataclass
class Row:
    waits: list[float] = field(default_factory=list)
    question_cpu_seconds: float = 0
    update_cpu_seconds: float = 0
    updates: int = 0
    wrong: int = 0
    memory_mb: list[float] = field(default_factory=list)

    def figures(self) -> dict[str, float]:
        return {
            "memory MB": median(self.memory_mb),
            "median ms": 1000 * median(self.waits),
            "p95 ms": 1000 * percentile(self.waits, 95),
            "CPU ms/question": 1000 * self.question_cpu_seconds / len(self.waits),
            "CPU ms/update": 1000 * self.update_cpu_seconds / self.updates,
        }


class Soak:
    def __init__(self, slack: FakeSlack, replica: Replica) -> None:
        self._slack = slack
        self._chance = random.Random(0)
        self._people = [slack.add_user(f"person{n}") for n in range(20)]
        self._channel = slack.add_channel("general", self._people)
        self._known = workload.projects(DOCUMENTS)
        self._process = psutil.Process(replica.process.pid)

    async def stock(self) -> None:
        for project in self._known:
            await self._upload(project)

    async def round(self, row: Row) -> None:
        before = self._cpu_seconds()
        await asyncio.gather(*(self._talk(row) for _ in range(AT_ONCE)))
        between = self._cpu_seconds()
        for project in self._chance.sample(self._known, UPDATES_A_ROUND):
            project.budget += 1
            await self._upload(project)
        row.question_cpu_seconds += between - before
        row.update_cpu_seconds += self._cpu_seconds() - between
        row.updates += UPDATES_A_ROUND
        row.memory_mb.append(self._process.memory_info().rss / 2**20)

    async def _talk(self, row: Row) -> None:
        """Each question starts a thread, but for the last, which follows up the one before."""
        slack, person, thread = self._slack, self._chance.choice(self._people), None
        for left in reversed(range(QUESTIONS_A_ROUND // AT_ONCE)):
            project, parent = self._chance.choice(self._known), None if left else thread
            asked = await slack.mention(person, self._channel, project.question, thread_ts=parent)
            reply = await eventually(lambda a=asked, p=parent: final_reply(slack, a, p), 300)
            row.waits.append(seconds_to(reply, asked))
            row.wrong += project.fact not in reply.visible_text
            thread = asked.ts

    async def _upload(self, project: Project) -> None:
        slack, owner = self._slack, self._people[0]
        slack.ephemeral_messages.clear()
        file = slack.add_file(project.file_name, project.document(), user=owner)
        await slack.mention(owner, self._channel, "add this", files=[file])
        await eventually(lambda: any(each.action_ids for each in slack.ephemerals(owner)), 300)

    def _cpu_seconds(self) -> float:
        return sum(self._process.cpu_times()[:4])


def _disk_mb(folder: Path) -> float:
    size = 0
    for place, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # Upkeep is at work too.
                size += Path(place, name).stat().st_size
    return size / 2**20


@asynccontextmanager
async def _stocked(chat: FakeChat, data: Path) -> AsyncIterator[tuple[Soak, Replica]]:
    # One person sends every update, faster than a person could.
    variables = {"OPENAI_BASE_URL": chat.url, "FOOTNOTE_USER_ADDITIONS_PER_HOUR": 0}
    async with FakeSlack() as slack, Replica(slack, data, **variables) as replica:
        soak = Soak(slack, await replica.start())
        await soak.stock()
        yield soak, replica


async def _side_by_side(old: Soak, young: Soak, rounds: int) -> tuple[Row, Row]:
    for _ in range(rounds):
        await young.round(Row())
    rows = Row(), Row()
    for _ in range(max(rounds // 2, 1)):
        await old.round(rows[0])
        await young.round(rows[1])
    return rows


def _print_ratios(title: str, row: Row, base: Row) -> None:
    ratios = (f"{name} {row.figures()[name] / value:.2f}" for name, value in base.figures().items())
    print(f"{title}: {', '.join(ratios)}", flush=True)


async def run(questions: int, folder: Path) -> bool:
    rows, rounds = [], questions // ROWS // QUESTIONS_A_ROUND
    with FakeChat(respond=workload.answer) as chat:
        async with _stocked(chat, folder / "old") as (soak, replica):
            for _ in range(ROWS):
                rows.append(row := Row())
                for _ in range(rounds):
                    await soak.round(row)
                await workload.drained(replica, "library")
                index_mb = await asyncio.to_thread(_disk_mb, folder / "old" / "index")
                shown = row.figures() | {"index MB": index_mb, "wrong": row.wrong}
                print(", ".join(f"{name} {value:.0f}" for name, value in shown.items()), flush=True)
            documents = len(await replica.command("list"))
            asked, updates = sum(len(row.waits) for row in rows), sum(row.updates for row in rows)
            print(f"{asked} questions, {updates} updates, {documents} documents")
            # The first row includes filling caches and pools.
            _print_ratios("last row over second", rows[-1], rows[1])
            async with _stocked(chat, folder / "young") as (young, _):
                compared = await _side_by_side(soak, young, rounds)
            _print_ratios("this server over a young one, taking turns", *compared)
    return documents == DOCUMENTS and not any(row.wrong for row in (*rows, *compared))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=5_000, help="a multiple of 250")
    with tempfile.TemporaryDirectory(prefix="soak-") as folder:
        sys.exit(not asyncio.run(run(parser.parse_args().questions, Path(folder))))


if __name__ == "__main__":
    main()
