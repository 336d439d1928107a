"""The token budget of one search's passages. It takes or leaves each, and never cuts one."""

from collections.abc import Sequence

from bot.models.chat import estimate_tokens
from bot.retrieval.passage import Passage


class TokenBudget:
    def __init__(self, tokens: int) -> None:
        self._tokens = tokens
        self._spent = 0

    def spend(self, passage: Passage) -> bool:
        """Whether it fits. The first always does, since it is the best."""
        cost = estimate_tokens(passage.text)
        if self._spent and self._spent + cost > self._tokens:
            return False
        self._spent += cost
        return True


def best_within(ranked: Sequence[Passage], k: int, budget: TokenBudget) -> list[Passage]:
    return [passage for passage in ranked[:k] if budget.spend(passage)]
