"""A made-up team for the load benchmarks: its projects, its questions, and a model that answers."""

import io
import random
import re
import zipfile
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import quantiles

from tests.fake_chat import Request, Say
from tests.fake_slack import Ack, FakeSlack, Message
from tests.replica import Replica
from tests.waiting import eventually

_SYLLABLES = "ba do fi gu ka le mo nu pa re si to vu za xe yo chi bra".split()  # noqa: SIM905
_NAMES = ["".join(parts).title() + "n" for parts in product(_SYLLABLES, repeat=3)]
random.Random(0).shuffle(_NAMES)
_WHO = ("The design group", "Finance", "Each supplier", "The steering board", "Support", "Legal")
_DOES = ("reviews", "signs off", "archives", "publishes", "audits", "drafts", "revisits")
_WHAT = (
    "the roadmap",
    "open risks",
    "the test plan",
    "travel claims",
    "release notes",
    "the lease",
)
_WHEN = ("every Monday", "before a launch", "twice a year", "on request", "after each incident")


@dataclass
class Project:
    name: str
    budget: int

    @property
    def question(self) -> str:
        return f"What is the budget of Project {self.name}?"

    @property
    def fact(self) -> str:
        return f"{self.budget} euros"

    @property
    def file_name(self) -> str:
        return f"{self.name}.md"

    def document(self, sections: int = 0) -> str:
        """One short passage with the budget, and `sections` more of about 600 characters."""
        chance = random.Random(self.name)

        def sentence() -> str:
            return " ".join(map(chance.choice, (_WHO, _DOES, _WHAT, _WHEN))) + "."

        parts = [f"# Project {self.name}", f"The budget of Project {self.name} is {self.fact}."]
        for number in range(sections):
            parts += [f"## Phase {number + 1}", " ".join(sentence() for _ in range(12))]
        return "\n\n".join(parts)


def projects(how_many: int) -> list[Project]:
    return [Project(name, 10_000 + 7 * n) for n, name in enumerate(_NAMES[:how_many])]


def zipped(files: dict[str, str]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, text in files.items():
            writer.writestr(name, text)
    return archive.getvalue()


def written(folder: Path, known: list[Project], sections: int = 0) -> Path:
    """A new folder of the projects' documents."""
    folder.mkdir()
    for project in known:
        (folder / project.file_name).write_text(project.document(sections))
    return folder


def answer(request: Request, delay_seconds: float = 0) -> Say:
    """Copy the sentence that answers the question, as a good model would, and cite it."""
    name = re.findall(r"of Project (\w+)\?", request.user)[-1]
    if request.is_rewrite:
        return Say(f"What is the budget of Project {name}?")
    for n, passage in re.findall(r"<passage>\n\[(\d+)\](.*?)</passage>", request.user, re.DOTALL):
        if found := re.search(rf"The budget of Project {name} is \d+ euros", passage):
            return Say(f"{found[0]} [{n}].", delay=delay_seconds)
    return Say("NO_ANSWER", delay=delay_seconds)


def final_reply(slack: FakeSlack, asked: Ack, thread: str | None = None) -> Message | None:
    replies = slack.replies(asked.channel, thread or asked.ts)
    return next((r for r in replies if r.ts > asked.ts and "flag_answer" in r.action_ids), None)


def seconds_to(reply: Message, asked: Ack) -> float:
    return float(reply.edited_ts or reply.ts) - float(asked.ts)


async def drained(replica: Replica, lane: str, seconds: float = 900) -> None:
    async def is_empty() -> bool:
        return (await replica.metrics()).get(f"footnote_queue_depth/{lane}") == 0

    await eventually(is_empty, seconds, every_seconds=0.25)


def percentile(values: list[float], percent: int) -> float:
    return quantiles(values, n=100, method="inclusive")[percent - 1]
