"""What is searched for."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ChunkKey:
    document_id: str
    version: int
    position: int


@dataclass(frozen=True, slots=True)
class Exchange:
    """One earlier turn of a thread. What a person said to other people has no answer."""

    question: str
    answer: str = ""
    cited: tuple[ChunkKey, ...] = ()


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    """The question, or its standalone rewrite."""
    history: tuple[Exchange, ...] = ()
    """Oldest first, and already limited to what the readers may see."""
    rewritten: bool = False
    tags: tuple[str, ...] = ()
    """If there are any, only documents that have one of them are searched."""


@dataclass(frozen=True, slots=True)
class WeightedText:
    """One of the texts that a search blends: the question, or some of its history."""

    text: str
    weight: float = 1.0


def shortened(question: str, most_characters: int) -> str:
    """Its two ends: what is asked comes before or after a pasted log, seldom inside it."""
    if len(question) <= most_characters:
        return question
    half = most_characters // 2
    return f"{question[:half]} … {question[-half:]}"
