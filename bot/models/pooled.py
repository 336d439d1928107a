"""A model that loads when it is first needed, and runs in the pool."""

import asyncio
from collections.abc import Sequence

from bot.models.loading import load_network
from bot.models.network import Floats, Head, Network
from bot.models.pool import ModelPool


class PooledModel:
    def __init__(self, name: str, head: Head, pool: ModelPool, device: str) -> None:
        self.name = name
        self._head = head
        self._pool = pool
        self._device = device
        self._network: Network | None = None

    def sibling(self, name: str) -> "PooledModel":
        """Another model of this kind, in the same pool."""
        return PooledModel(name, self._head, self._pool, self._device)

    def load_blocking(self) -> Network:
        if self._network is None:
            self._network = load_network(self.name, self._head, self._device)
        return self._network

    async def load(self) -> Network:
        # Not in the pool: a first download would hold up the models that are ready.
        return self._network or await asyncio.to_thread(self.load_blocking)

    async def run(
        self,
        inputs: Sequence[tuple[str, str | None]],
        max_tokens: int | None = None,
        background: bool = False,
    ) -> list[Floats]:
        """An output for each text or pair of texts, spread over the pool's threads."""
        network = await self.load()

        def run_batch(start: int) -> list[Floats]:
            batch = inputs[start : start + network.batch_size]
            return network.run([network.encode(*texts, max_tokens) for texts in batch])

        starts = range(0, len(inputs), network.batch_size)
        batches = await asyncio.gather(
            *(self._pool.run(run_batch, start, background=background) for start in starts)
        )
        return [output for batch in batches for output in batch]
