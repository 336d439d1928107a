"""The models that run on this machine, and the threads that they share."""

from bot.models.embedder import Embedder
from bot.models.network import Head
from bot.models.pool import ModelPool, default_threads
from bot.models.pooled import PooledModel
from bot.models.reranker import Reranker
from bot.settings.retrieval import RetrievalSettings


class LocalModels:
    """Building this loads nothing."""

    def __init__(self, settings: RetrievalSettings) -> None:
        self._settings = settings
        self.pool = ModelPool(settings.model_threads or default_threads())
        self.embedder = Embedder(self.model(settings.embedder_name, Head.EMBEDDING))
        self.reranker = Reranker(self.model(settings.reranker_name, Head.CLASSIFICATION))

    def model(self, name: str, head: Head) -> PooledModel:
        return PooledModel(name, head, self.pool, self._settings.model_device)

    async def warm_up(self) -> None:
        await self.embedder.dimensions()
        if self._settings.rerank:
            await self.reranker.score("ready", ["ready"])

    def close(self) -> None:
        self.pool.close()
