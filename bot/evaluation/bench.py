"""Where cases run: an engine for any settings, on an index that was built with them.

The team's own index serves while the settings match it. Every other one is built in a scratch
folder, so that nothing here changes the team's records, index or caches.
"""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AbstractContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.access import WORKSPACE
from bot.documents.chunking import chunking_signature
from bot.documents.document import TERMINAL
from bot.documents.sources.opening import Sources
from bot.documents.sources.source import Item
from bot.engine import Engine
from bot.evaluation.case import Case
from bot.evaluation.dataset import Dataset, Page, read_dataset
from bot.evaluation.example import Example, example_of, is_labelled
from bot.evaluation.run import Corpus
from bot.evaluation.saved_runs import SavedRuns
from bot.library.intake import Addition
from bot.library.publishing import Publisher
from bot.library.rebuilding import OnProgress
from bot.settings import Settings
from bot.store.documents import Documents, Stored

Progress = Callable[[str], AbstractContextManager[OnProgress]]
"""Shows how far the activity of this name has come."""

_COPIED_AT_ONCE = 100


@dataclass(frozen=True, slots=True)
class Stage:
    """An open engine, and the cases as they apply to its documents."""

    engine: Engine
    examples: Sequence[Example]
    corpus: Corpus
    problems: tuple[str, ...]
    originals: Documents
    """The records that say which documents still exist. The engine may hold a copy."""


class Bench:
    def __init__(
        self, settings: Settings, progress: Progress, closing: AsyncExitStack, limit: int | None
    ) -> None:
        self.settings = settings
        self.progress = progress
        self.dataset: Dataset | None = None
        self.cases: Sequence[Case] = ()
        """All of the eval set, labelled or not. There are none beside a data set."""
        self._closing = closing
        self._limit = limit
        self._problems: tuple[str, ...] = ()
        self._scratch: Path | None = None

    @classmethod
    @asynccontextmanager
    async def open(
        cls,
        settings: Settings,
        progress: Progress,
        dataset: Path | None = None,
        scratch: Path | None = None,
        limit: int | None = None,
    ) -> AsyncIterator["Bench"]:
        """`scratch` keeps a data set's indexes for next time. `limit` samples the cases."""
        async with AsyncExitStack() as closing:
            bench = cls(settings, progress, closing, limit)
            if dataset:
                bench.dataset = await asyncio.to_thread(read_dataset, dataset)
                bench._problems = bench.dataset.problems
                bench._scratch = scratch or Path(closing.enter_context(TemporaryDirectory()))
            else:
                async with Engine.open(_uncached(settings)) as engine:
                    loaded = await engine.eval_set.load()
                bench.cases, bench._problems = loaded.cases, loaded.problems
            yield bench

    @asynccontextmanager
    async def stage(self, settings: Settings) -> AsyncIterator[Stage]:
        if self.dataset:
            async with self._elsewhere(settings, self.dataset.digest) as engine:
                problems = await self._index(engine, self.dataset.pages)
                ids = {each.source: each.id for each in await engine.records.documents.all()}
                examples = self.dataset.examples(ids)
                yield await self._stage(engine, examples, self.dataset.digest, problems)
            return
        async with Engine.open(_uncached(settings)) as team:
            documents = team.records.documents
            examples = [await example_of(c, documents) for c in self.cases if is_labelled(c)]
            version = str(await documents.corpus_version())
            if _layout_of(settings) == _layout_of(self.settings) or not examples:
                with self.progress("Rebuilding the lost index") as on_progress:
                    await team.restore_lost_index(on_progress)
                yield await self._stage(team, examples, version)
                return
            async with self._elsewhere(settings, "team") as engine:
                await self._copy(team, engine)
                yield replace(await self._stage(engine, examples, version), originals=documents)

    async def _stage(
        self, engine: Engine, examples: list[Example], version: str, problems: Sequence[str] = ()
    ) -> Stage:
        documents, layout = await engine.records.documents.all(), await engine.index.layout()
        chunking = layout.chunking if layout else chunking_signature(engine.settings)
        corpus = Corpus(version, len(documents), sum(each.chunks for each in documents), chunking)
        sampled = set(shuffled([each.id for each in examples])[: self._limit])
        examples = [each for each in examples if each.id in sampled or each.must_pass]
        return Stage(
            engine, examples, corpus, (*self._problems, *problems), engine.records.documents
        )

    @asynccontextmanager
    async def _elsewhere(self, settings: Settings, corpus: str) -> AsyncIterator[Engine]:
        if self._scratch is None:
            self._scratch = self._closing.enter_context(SavedRuns(self.settings.data).scratch())
        name = hashlib.sha256(repr((corpus, _layout_of(settings))).encode()).hexdigest()[:16]
        async with Engine.open(
            _uncached(settings).apart(self._scratch.absolute() / name)
        ) as engine:
            yield engine

    async def _index(self, engine: Engine, pages: Sequence[Page]) -> list[str]:
        """As `footnote add` would a folder of Markdown files. Gives a line for each failure."""
        known = {each.source for each in await engine.records.documents.all()}
        missing = [page for page in pages if page.file.name not in known]
        receipts = []
        with self.progress("Indexing") as on_progress:
            source = _Pages(missing, engine.sources)
            async for receipt in engine.adder.add(source, Addition(TERMINAL, WORKSPACE)):
                receipts.append(receipt)
                on_progress(len(receipts), len(missing))
        return [
            f"corpus.jsonl, {each.source.removesuffix('.md')}: {each.error}"
            for each in receipts
            if each.error
        ]

    async def _copy(self, team: Engine, scratch: Engine) -> None:
        """Under the same ids and scopes, so that the cases mean the same there."""
        known = {each.id for each in await scratch.records.documents.all()}
        missing = [each for each in await team.records.documents.all() if each.id not in known]
        embedder = scratch.models.embedder
        publisher = Publisher(scratch.settings, scratch.records, scratch.index, embedder)
        waiting = enumerate(missing, 1)
        with self.progress("Indexing a copy") as on_progress:
            while batch := list(islice(waiting, _COPIED_AT_ONCE)):
                ready = []
                for done, document in batch:
                    if content := await team.records.documents.content(document.id):
                        stored = Stored(replace(document, version=0), None, None, None)
                        ready.append(await publisher.prepare(stored, content, replaces=False))
                    on_progress(done, len(missing))
                await publisher.publish(ready, (), None, refreshing=False)


@dataclass(frozen=True, slots=True)
class _Pages:
    pages: Sequence[Page]
    sources: Sources

    @property
    def origin(self) -> None:
        return None

    async def items(self, known: Mapping[str, str | None]) -> AsyncIterator[Item]:
        for page in self.pages:
            async for item in self.sources.upload(page.file).items(known):
                yield item


def shuffled(ids: Sequence[str]) -> list[str]:
    """In an order that has nothing to do with the cases, and is the same every time."""
    return sorted(ids, key=lambda each: hashlib.sha256(each.encode()).digest())


def _uncached(settings: Settings) -> Settings:
    return settings.model_copy(update={"answer_cache_seconds": 0, "redis_url": None})


def _layout_of(settings: Settings) -> tuple[str, str]:
    return settings.embedder_name, chunking_signature(settings)
