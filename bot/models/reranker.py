"""Scores how well passages answer a query, by reading each together with it."""

from collections.abc import Sequence

from bot.models.pooled import PooledModel


class Reranker:
    def __init__(self, model: PooledModel) -> None:
        self._model = model

    @property
    def name(self) -> str:
        return self._model.name

    async def score(
        self, query: str, texts: Sequence[str], max_tokens: int | None = None
    ) -> list[float]:
        """A logit for each text. The time taken grows with the tokens of each pair."""
        outputs = await self._model.run([(query, text) for text in texts], max_tokens)
        # A model with two labels has "relevant" last.
        return [float(each[-1] - each[0] if len(each) > 1 else each[0]) for each in outputs]
