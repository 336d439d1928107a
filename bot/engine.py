"""The engine's parts, built once from the settings and closed together."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Self

from bot.answering.answer_cache import AnswerCache
from bot.answering.pipeline import Answerer
from bot.answering.writer import Writer
from bot.channels import Channels
from bot.documents.sources.opening import Sources
from bot.evaluation.eval_set import EvalSet
from bot.evaluation.flagging import Flagger
from bot.ids import new_id
from bot.library.adding import Adder
from bot.library.finding import Finder
from bot.library.live_index import LiveIndex
from bot.library.managing import Manager
from bot.library.publishing import Publisher
from bot.library.rebuilding import OnProgress, Rebuilder
from bot.limits import Limits
from bot.models.chat import open_chat_model
from bot.models.local import LocalModels
from bot.retrieval.search import Retriever
from bot.review.likeness import Likeness
from bot.review.verified import Unverified, VerifiedAnswers
from bot.settings import Settings
from bot.store.cache import open_cache
from bot.store.database import Database
from bot.store.records import Records


class Engine:
    """Opening one loads no model and asks no server but the records'."""

    def __init__(
        self, settings: Settings, records: Records, installation: str, closing: AsyncExitStack
    ) -> None:
        self.settings = settings
        self.records = records
        self.installation = installation
        """Names these records' keys in Redis, so that two installations can share one server."""

        self.channels = Channels(records.state)
        self.cache = open_cache(settings, installation)
        closing.push_async_callback(self.cache.close)
        self.models = LocalModels(settings)
        closing.callback(self.models.close)
        self.limits = Limits(settings, records.database)
        self.chat = self.limits.meter(open_chat_model(settings))
        if self.chat:
            closing.push_async_callback(self.chat.close)
        self.sources = Sources(settings)
        closing.push_async_callback(self.sources.close)
        self.index = LiveIndex(settings, records, self.models.embedder)
        closing.callback(self.index.close)

        self.answer_cache = AnswerCache(settings, self.cache, records.documents)
        self.writer = Writer(settings, self.models, self.chat)
        self.likeness = Likeness(self.models, self.writer.checker.entailment)
        self.verified = VerifiedAnswers(records, self.index, self.likeness)
        retriever = Retriever(settings, self.models, Unverified(records.documents), self.chat)
        self.answerer = Answerer(
            settings,
            self.index,
            retriever,
            self.writer,
            self.chat,
            self.answer_cache,
            self.verified,
        )
        self.eval_set = EvalSet(settings.data / "evalset", records.database)
        self.flagger = Flagger(self.eval_set, records.documents, self.answer_cache)
        publisher = Publisher(settings, records, self.index, self.models.embedder)
        self.adder = Adder(records, self.index, publisher, self.sources)
        self.finder = Finder(records)
        self.manager = Manager(settings, records, self.index, self.eval_set)
        self.rebuilder = Rebuilder(settings, records, self.index, self.models.embedder)

    @classmethod
    @asynccontextmanager
    async def open(cls, settings: Settings) -> AsyncIterator[Self]:
        async with AsyncExitStack() as closing:
            database = await Database.open(settings)
            closing.push_async_callback(database.close)
            records = Records(database)
            while (installation := await records.state.get("installation", str)) is None:
                await records.state.set_once("installation", new_id())
            yield cls(settings, records, installation, closing)

    async def warm_up(self) -> None:
        await self.models.warm_up()
        await self.writer.warm_up()
        await self.verified.warm_up()

    async def restore_lost_index(self, on_progress: OnProgress | None = None) -> None:
        """An empty index beside records that aren't would answer nothing, and never say why."""
        await self.index.restore(on_progress)
