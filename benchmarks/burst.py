"""Many mentions at once, during an import, with a slow model. Everything is on loopback.

python -m benchmarks.burst [--rate-tiers]
"""

import argparse
import asyncio
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median

from benchmarks import workload
from benchmarks.workload import Project, final_reply, percentile, seconds_to
from tests.fake_chat import FakeChat
from tests.fake_slack import Ack, FakeSlack
from tests.replica import Replica
from tests.waiting import eventually

MODEL_SECONDS = 2
ACK_LIMIT_SECONDS = 3
PEOPLE = 40
IMPORTED = 2_000
SINGLES = 5


class Burst:
    def __init__(self, slack: FakeSlack, replica: Replica, channels: int) -> None:
        self.slack = slack
        self.replica = replica
        self.people = [slack.add_user(f"person{n}") for n in range(PEOPLE)]
        self.channels = [slack.add_channel(f"team{n}", self.people) for n in range(channels)]

    async def mention(self, number: int, project: Project, after_seconds: float = 0) -> Ack:
        await asyncio.sleep(after_seconds)
        channel = self.channels[number % len(self.channels)]
        return await self.slack.mention(self.people[number % PEOPLE], channel, project.question)

    async def one_at_a_time(self, known: list[Project]) -> float:
        """The median time to a final answer."""
        seconds = []
        for project in known:
            asked = await self.mention(0, project)
            reply = await eventually(lambda asked=asked: final_reply(self.slack, asked))
            seconds.append(seconds_to(reply, asked))
        return median(seconds)

    async def start_import(self, new: list[Project]) -> Ack:
        archive = workload.zipped({each.file_name: each.document(6) for each in new})
        file = self.slack.add_file("handbook.zip", archive)
        sent = await self.slack.mention(self.people[0], self.channels[0], "add this", files=[file])
        await eventually(lambda: self.slack.downloads)
        await asyncio.sleep(5)
        return sent


async def run(options: argparse.Namespace, folder: Path) -> bool:
    known = workload.projects(options.mentions + 2 * SINGLES + IMPORTED)
    known, new = known[:-IMPORTED], known[-IMPORTED:]
    with FakeChat(respond=lambda request: workload.answer(request, MODEL_SECONDS)) as chat:
        async with (
            FakeSlack(rate_window_seconds=60 if options.rate_tiers else None) as slack,
            Replica(slack, folder / "data", OPENAI_BASE_URL=chat.url) as replica,
        ):
            burst = Burst(slack, replica, options.channels)
            await replica.command("add", workload.written(folder / "documents", known, sections=2))
            await replica.start()
            await workload.drained(replica, "chores")
            alone = await burst.one_at_a_time(known[:SINGLES])
            await burst.start_import(new)
            importing = await burst.one_at_a_time(known[SINGLES : 2 * SINGLES])
            print(f"one question: {alone:.2f} s alone, {importing:.2f} s during the import")

            slack.acks.clear()
            slack.call_log.clear()
            wanted, gap = known[2 * SINGLES :], options.seconds / options.mentions
            asked = await asyncio.gather(
                *(burst.mention(n, project, n * gap) for n, project in enumerate(wanted))
            )
            still_importing = (await replica.metrics())["footnote_queue_depth/library"] > 0
            print(f"the import was {'still running' if still_importing else 'already over'}")
            await workload.drained(replica, "questions")
            return report(slack, list(zip(asked, wanted, strict=True))) and still_importing


def report(slack: FakeSlack, asked: list[tuple[Ack, Project]]) -> bool:
    acks = [1000 * ack.seconds for ack, _ in asked]
    missed = sum(not ack.ok or ack.seconds > ACK_LIMIT_SECONDS for ack in slack.acks)
    print(
        f"acks: median {median(acks):.0f} ms, 99th percentile {percentile(acks, 99):.0f} ms, "
        f"slowest {max(acks):.0f} ms, {missed} missed"
    )
    finals = [(r, ack, project) for ack, project in asked if (r := final_reply(slack, ack))]
    right = sum(project.fact in reply.visible_text for reply, _, project in finals)
    doubled = sum(len(slack.replies(ack.channel, ack.ts)) > 1 for ack, _ in asked)
    print(f"replies: {len(finals)} of {len(asked)}, {right} right, {doubled} doubled")
    waits = [seconds_to(reply, ack) for reply, ack, _ in finals]
    print(f"final answer after: median {median(waits):.1f} s, slowest {max(waits):.1f} s")
    versions = Counter(min(len(reply.versions), 3) for reply, _, _ in finals)
    print(
        f"{versions[1]} were posted final, {versions[2]} after a placeholder, "
        f"{versions[3]} after progress too"
    )
    limited = Counter(call.method for call in slack.calls() if call.error == "ratelimited")
    print(f"429s: {dict(limited) or 'none'}")
    return not missed and not doubled and len(finals) == len(asked)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mentions", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--channels", type=int, default=10)
    parser.add_argument("--rate-tiers", action="store_true", help="enforce Slack's rate limits")
    with tempfile.TemporaryDirectory(prefix="burst-") as folder:
        sys.exit(not asyncio.run(run(parser.parse_args(), Path(folder))))


if __name__ == "__main__":
    main()
