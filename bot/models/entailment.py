"""Whether one text follows from another, by a small English model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.errors import BotError
from bot.models.pooled import PooledModel

_MOST_TOKENS = 320


@dataclass(frozen=True, slots=True)
class Inference:
    """Probabilities. What is left of 1 is "neither"."""

    entailed: float
    contradicted: float


class Entailment:
    def __init__(self, model: PooledModel) -> None:
        self._model = model

    async def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        """One inference for each premise and claim."""
        labels = [label.lower() for label in (await self._model.load()).card.labels]
        if "entailment" not in labels:
            raise BotError(
                f"The model {self._model.name} has no entailment label. Set "
                "FOOTNOTE_ENTAILMENT_MODEL to an NLI cross-encoder, or leave it unset."
            )
        inferences = []
        for logits in await self._model.run(pairs, _MOST_TOKENS):
            odds = np.exp(logits - logits.max())
            chances = dict(zip(labels, map(float, odds / odds.sum()), strict=True))
            inferences.append(Inference(chances["entailment"], chances.get("contradiction", 0.0)))
        return inferences
