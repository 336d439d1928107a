"""A search at 10,000 and at 100,000 chunks, and a serving process's memory at the larger size.

    python -m benchmarks.search_scale DATA_SET

The set's documents are indexed as usual. The rest is filler: their words at their frequencies,
under mixtures of their vectors, so that both legs have as much to sift as in real text.
"""

import argparse
import asyncio
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

import numpy as np
import psutil

from benchmarks import workload
from benchmarks.search_speed import profile, timings_of
from bot.access import WORKSPACE
from bot.answering.answer import Question
from bot.documents.content import Block, Chunk, Content
from bot.documents.document import TERMINAL, Document
from bot.engine import Engine
from bot.evaluation.dataset import read_dataset
from bot.ids import new_id
from bot.settings import Settings
from bot.store.document_changes import Edition
from bot.store.documents import Stored
from bot.store.index import Entry
from tests import shelf
from tests.fake_slack import FakeSlack
from tests.replica import Replica

SIZES = (10_000, 100_000)
MOST_SLOWDOWN = 1.3
MOST_BYTES = 1.5e9
CHUNKS_A_DOCUMENT = 20
DOCUMENTS_A_COMMIT = 250
WORDS_A_CHUNK = 160


class Filler:
    def __init__(self, texts: Sequence[str], vectors: np.ndarray) -> None:
        self._words = np.array(" ".join(texts).split(), dtype=object)
        self._vectors = vectors
        self._chance = np.random.default_rng(0)

    def entry(self) -> Entry:
        chance, name = self._chance, new_id()
        words = chance.choice(self._words, (CHUNKS_A_DOCUMENT, WORDS_A_CHUNK))
        chunks = [Chunk(n, " ".join(row)) for n, row in enumerate(words)]
        vectors = chance.choice(self._vectors, (CHUNKS_A_DOCUMENT, 2)).mean(axis=1)
        vectors += chance.normal(0, vectors.std(), vectors.shape)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        document = Document(name, 0, TERMINAL, WORKSPACE, name, name, "text", datetime.now(UTC))
        return Entry(replace(document, chunks=len(chunks)), chunks, vectors)


async def fill(engine: Engine, filler: Filler, chunks: int) -> None:
    index, records = await engine.index.current(), engine.records
    missing = chunks - (await records.documents.totals(shelf.MEMBERS)).chunks
    left = -(-missing // CHUNKS_A_DOCUMENT)
    for start in range(0, left, DOCUMENTS_A_COMMIT):
        made = [filler.entry() for _ in range(min(DOCUMENTS_A_COMMIT, left - start))]
        reserved = await records.changes.reserve([each.document for each in made])
        entries = [replace(each, document=new) for each, new in zip(made, reserved, strict=True)]
        await index.put(entries)
        await records.changes.publish(list(map(edition_of, entries)))
        await index.tidy()


def edition_of(entry: Entry) -> Edition:
    content = Content("", "text", tuple(Block(chunk.text) for chunk in entry.chunks))
    return Edition(Stored(entry.document, None, None, None), content)


async def build(corpus: Path, small: Path, large: Path) -> None:
    async with Engine.open(Settings(data=small)) as engine:
        ids = [each.document.id for each in await shelf.add(engine, corpus)]
        known = await (await engine.index.current()).vectors_of(ids)
        filler = Filler(list(known), np.array(list(known.values())))
        await fill(engine, filler, SIZES[0])
    await asyncio.to_thread(shutil.copytree, small, large)
    async with Engine.open(Settings(data=large)) as engine:
        await fill(engine, filler, SIZES[1])


async def slowdown(small: Path, large: Path, questions: Sequence[Question]) -> float:
    """The two take turns, so that whatever else the machine does slows both alike."""
    async with Engine.open(Settings(data=small)) as one, Engine.open(Settings(data=large)) as other:
        for engine in (one, other):
            await timings_of(engine, questions[-3:])
        turns = [[await timings_of(e, [each]) for e in (one, other)] for each in questions]
    medians = []
    for size, column in zip(SIZES, zip(*turns, strict=True), strict=True):
        timings = [each for [each] in column]
        medians.append(median(each["total"] for each in timings))
        print(f"{size:,} chunks: median {medians[-1]:.0f} ms. Mean ms: {profile(timings)}")
    return medians[1] / medians[0]


async def serving_bytes(data: Path, questions: Sequence[Question]) -> int:
    """The most that `footnote serve` holds while it answers these, all asked at once."""
    async with FakeSlack() as slack, Replica(slack, data) as replica:
        people = [slack.add_user(f"person{n}") for n in range(len(questions))]
        channel = slack.add_channel("team", people)
        await replica.start()
        for person, question in zip(people, questions, strict=True):
            await slack.mention(person, channel, question.text)
        answering = asyncio.create_task(workload.drained(replica, "questions"))
        process, most = psutil.Process(replica.process.pid), 0
        while not answering.done():
            most = max(most, process.memory_info().rss)
            await asyncio.sleep(0.05)
        await answering
        return most


async def run(options: argparse.Namespace, folder: Path) -> bool:
    dataset = read_dataset(options.data_set)
    corpus, small, large = folder / "corpus", folder / "small", folder / "large"
    corpus.mkdir()
    for page in dataset.pages:
        (corpus / page.file.name).write_bytes(page.file.data)
    questions = [each.question for each in dataset.examples({})[: options.first]]

    await build(corpus, small, large)
    ratio = await slowdown(small, large, questions)
    print(f"slowdown: {ratio:.2f} (at most {MOST_SLOWDOWN})")
    held = await serving_bytes(large, questions)
    print(f"serving: {held / 1e9:.2f} GB (at most {MOST_BYTES / 1e9})")
    return ratio <= MOST_SLOWDOWN and held <= MOST_BYTES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_set", type=Path)
    parser.add_argument("--first", type=int, default=50, help="how many questions")
    with tempfile.TemporaryDirectory(prefix="scale-") as folder:
        sys.exit(not asyncio.run(run(parser.parse_args(), Path(folder))))


if __name__ == "__main__":
    main()
