"""Indexing and searching beside a peer on the same cores, and a cold start.

    python -m benchmarks.search_speed DATA_SET --peer "python peer.py"

The peer is run as `PEER DATA_SET OUT_FOLDER --first N`. Its last line is JSON with `index_s` and
`reranked_p50_ms`. Neither side's times include loading its models.
"""

import argparse
import asyncio
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median

from bot.answering.answer import Question
from bot.engine import Engine
from bot.evaluation.dataset import read_dataset
from bot.settings import Settings
from tests import shelf

COLD_STARTS = 3


async def timings_of(engine: Engine, questions: Sequence[Question]) -> list[dict[str, float]]:
    return [(await engine.answerer.search(each, shelf.MEMBERS)).timings_ms for each in questions]


def profile(timings: Sequence[dict[str, float]]) -> str:
    stages = dict.fromkeys(stage for each in timings for stage in each)
    return ", ".join(f"{s} {mean(each.get(s, 0) for each in timings):.0f}" for s in stages)


async def ours(folder: Path, questions: Sequence[Question]) -> tuple[float, float]:
    """Seconds from files to a searchable index, and the median search in milliseconds."""
    async with Engine.open(Settings(data=folder / "data")) as engine:
        await engine.warm_up()
        started = time.perf_counter()
        receipts = await shelf.add(engine, folder / "corpus")
        seconds = time.perf_counter() - started
        timings = await timings_of(engine, questions)
    chunks = sum(each.document.chunks for each in receipts)
    print(f"{len(receipts):,} documents, {chunks:,} chunks. Mean ms: {profile(timings)}")
    return seconds, median(each["total"] for each in timings)


def cold_seconds(folder: Path, *arguments: str) -> float:
    environment = os.environ | {"FOOTNOTE_DATA": str(folder / "data")}
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)
    return time.perf_counter() - started


def compare(name: str, mine: float, theirs: float, unit: str, most: float) -> bool:
    ratio = mine / theirs
    print(f"{name}: {mine:,.1f} against {theirs:,.1f} {unit}, {ratio:.2f} (at most {most:.2f})")
    return ratio <= most


def run(options: argparse.Namespace, folder: Path) -> bool:
    dataset = read_dataset(options.data_set)
    (folder / "corpus").mkdir()
    for page in dataset.pages:
        (folder / "corpus" / page.file.name).write_bytes(page.file.data)
    questions = [each.question for each in dataset.examples({})[: options.first]]

    index_seconds, search_ms = asyncio.run(ours(folder, questions))
    command = [*shlex.split(options.peer), options.data_set, folder, "--first", str(options.first)]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    peer = json.loads(printed.splitlines()[-1])
    ask = median(
        cold_seconds(folder, "-m", "handlers.cli", "ask", "--", question.text)
        for question in questions[:COLD_STARTS]
    )
    imports = [cold_seconds(folder, "-c", "import sentence_transformers") for _ in range(2)]
    return all(
        [
            compare("indexing", index_seconds, peer["index_s"], "s", 1 / 1.5),
            compare("median search", search_ms, peer["reranked_p50_ms"], "ms", 1 / 5),
            compare("cold ask, importing sentence-transformers", ask, min(imports), "s", 1),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_set", type=Path)
    parser.add_argument("--peer", required=True, help="the command that runs the peer")
    parser.add_argument("--first", type=int, default=30, help="how many questions")
    with tempfile.TemporaryDirectory(prefix="speed-") as folder:
        sys.exit(not run(parser.parse_args(), Path(folder)))


if __name__ == "__main__":
    main()
