"""A loaded transformer and its tokenizer, whichever runtime is behind it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bot.errors import BotError

if TYPE_CHECKING:
    from tokenizers import Encoding, Tokenizer

Floats: TypeAlias = NDArray[np.float32]
Runtime: TypeAlias = Callable[[Sequence["Encoding"]], list[Floats]]

# Tokenizing is linear in the text, and no vocabulary averages this many characters a token.
_MOST_CHARACTERS_PER_TOKEN = 32


class Head(StrEnum):
    """What a network gives for one input."""

    EMBEDDING = "embedding"
    """A vector."""
    CLASSIFICATION = "classification"
    """A logit for each label."""


class ModelUnavailableError(BotError):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(
            f"I couldn't load the model {name} ({cause}). Check its name and the connection to "
            "Hugging Face, or give the path of a folder that holds the model."
        )


@dataclass(frozen=True, slots=True)
class Card:
    """What a model says of itself."""

    max_tokens: int
    """The longest input, special tokens included."""
    labels: Sequence[str] = ()
    query_prefix: str = ""
    passage_prefix: str = ""


@dataclass(frozen=True, slots=True)
class Network:
    """Everything here blocks, and may be called from several threads at once."""

    card: Card
    tokenizer: "Tokenizer"
    """It neither pads nor truncates, and is shared: leave it so."""
    run: Runtime
    """An output for each encoding."""
    batch_size: int = 1
    """How many inputs are worth running together. More than one means sentence-transformers."""

    def count(self, text: str) -> int:
        return len(self._tokens(text))

    def encode(
        self, first: str, second: str | None = None, max_tokens: int | None = None
    ) -> "Encoding":
        """A text or a pair, with the end of the longer one cut off if they don't fit."""
        limit = min(max_tokens or self.card.max_tokens, self.card.max_tokens)
        room = limit - self.tokenizer.num_special_tokens_to_add(second is not None)
        characters = room * _MOST_CHARACTERS_PER_TOKEN
        left = self._tokens(first[:characters])
        if second is None:
            left.truncate(room)
            return self.tokenizer.post_process(left)
        right = self._tokens(second[:characters])
        left.truncate(max(room - len(right), room // 2))
        right.truncate(room - len(left))
        return self.tokenizer.post_process(left, right)

    def _tokens(self, text: str) -> "Encoding":
        # JSON can carry half a surrogate pair, which the tokenizer refuses.
        whole = text.encode(errors="replace").decode()
        return self.tokenizer.encode(whole, add_special_tokens=False)
