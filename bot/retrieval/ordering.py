"""The order in which a language model reads the passages."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def best_first_and_last(ranked: Sequence[T]) -> list[T]:
    """1, 3, 5, 4, 2: models attend least to the middle of a prompt (Liu and others, 2023)."""
    return [*ranked[::2], *reversed(ranked[1::2])]
