"""Telling a paraphrase of a question from a question that only looks like it.

Vectors can't: "hours on Saturday" is nearer to "hours on Sunday" than to most of its paraphrases.
So they only choose candidates, and the entailment model reads each pair in both directions.
benchmarks/paraphrases.py measures the result.
"""

import re
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from typing import Generic, TypeVar

import numpy as np

from bot.answering.text.figures import find_figures
from bot.answering.text.words import is_english, terms, words
from bot.models.entailment import Entailment, Inference
from bot.models.local import LocalModels
from bot.models.network import Floats
from bot.retrieval.small_talk import strip_chit_chat

V = TypeVar("V")

_LEAST_COSINE = 0.58
_MOST_CANDIDATES = 3
_LIKELY = 0.5
_SURELY = 0.9
_CERTAINLY = 0.95
_REMEMBERED = 5_000
# Words that frame a question, and don't narrow what it is about.
_FRAMING = terms(
    "tell know need want give find forgot explain steps way process time long length number "
    "amount allowance entitlement day days weeks months hours allowed possible "
    "company currently exactly getting m period duration big high"
)
# The model takes a Saturday for a weekend.
_CALENDAR = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun|week)day|weekend|january|february|march|april|june"
    r"|july|august|september|october|november|december|\d+"
)
_DURATION = re.compile(r"\bhow (?:long|many (?:minute|hour|day|week|month|year)s)\b", re.I)
_QUANTITY = re.compile(r"\bhow (?:big|high|many|much (?:is|are|do|does))\b", re.I)
_EITHER = re.compile(r"\bhow much\b", re.I)
_ASKS_FOR_A_VALUE = re.compile(r"\b(?:what|how (?:long|many|much|big|high))\b", re.I)
# Function words that turn a question into another one.
_TURNS = frozenset(
    {"not", "no", "t", "without", "over", "above", "under", "below", "before", "after"}
)
_THE_STAFF = re.compile(r"\b(?:an employee|employees|staff)\b", re.IGNORECASE)
_THE_ASKER = re.compile(r"\b(?:I|we)\b", re.IGNORECASE)


class Likeness:
    def __init__(self, models: LocalModels, entailment: Entailment) -> None:
        self._models = models
        self._entailment = entailment
        self._vectors: _Recent[Floats] = _Recent()
        self._readings: _Recent[list[Inference]] = _Recent()

    async def warm_up(self, questions: Sequence[str]) -> None:
        await self._embed(questions)
        await self._read("Is it ready?", "Does it work?")

    async def nearest(self, asked: str, known: Sequence[str]) -> list[int]:
        """The places of the few known questions that are worth comparing, nearest first."""
        if not known:
            return []
        vectors = await self._embed([strip_chit_chat(asked), *known])
        cosines = vectors[1:] @ vectors[0]
        best = np.argsort(-cosines, kind="stable")[:_MOST_CANDIDATES]
        return [int(place) for place in best if cosines[place] >= _LEAST_COSINE]

    async def is_paraphrase(self, asked: str, known: str, answer: str) -> bool:
        """Whether `answer`, which was written for `known`, is the answer to `asked` too."""
        asked = strip_chit_chat(asked)
        if words(asked) == words(known):
            return True
        if not (is_english(asked) and is_english(known)) or _figures(asked) != _figures(known):
            return False
        asked, known = _in_one_person(asked, known), _in_one_person(known, asked)
        added = terms(asked) - terms(known) - terms(answer) - _FRAMING
        dropped = terms(known) - terms(asked) - _FRAMING
        readings = await self._read(asked, known)
        weaker, stronger = sorted(each.entailed for each in readings)
        if added and terms(known) <= terms(asked):
            return weaker >= _CERTAINLY
        if added or dropped:
            return weaker >= _LIKELY
        is_same = stronger >= _SURELY or _wants_its_figure(asked, known, answer)
        return weaker >= _LIKELY or (is_same and not _clash(readings))

    async def is_akin(self, first: str, second: str) -> bool:
        """Looser than a paraphrase: whether one answer could well serve both."""
        first, second = strip_chit_chat(first), strip_chit_chat(second)
        if words(first) == words(second):
            return True
        if not (is_english(first) and is_english(second)):
            return False
        readings = await self._read(_in_one_person(first, second), _in_one_person(second, first))
        return not _clash(readings) and any(each.entailed >= _LIKELY for each in readings)

    async def _embed(self, texts: Sequence[str]) -> Floats:
        embedder = self._models.embedder
        found = {text: self._vectors.get((embedder.name, text)) for text in texts}
        if missing := [text for text, vector in found.items() if vector is None]:
            for text, vector in zip(missing, await embedder.embed_queries(missing), strict=True):
                found[text] = self._vectors.put((embedder.name, text), vector)
        return np.array([found[text] for text in texts])

    async def _read(self, first: str, second: str) -> list[Inference]:
        return self._readings.get((first, second)) or self._readings.put(
            (first, second), await self._entailment.infer([(first, second), (second, first)])
        )


class _Recent(Generic[V]):
    def __init__(self) -> None:
        self._values: OrderedDict[Hashable, V] = OrderedDict()

    def get(self, key: Hashable) -> V | None:
        if key in self._values:
            self._values.move_to_end(key)
        return self._values.get(key)

    def put(self, key: Hashable, value: V) -> V:
        self._values[key] = value
        if len(self._values) > _REMEMBERED:
            self._values.popitem(last=False)
        return value


def _figures(text: str) -> set[str]:
    return set(_CALENDAR.findall(" ".join(words(text))))


def _wants_its_figure(asked: str, known: str, answer: str) -> bool:
    """To the model, "how long is the notice period" and "what is it" are two questions."""
    if not _ASKS_FOR_A_VALUE.search(known) or _TURNS & (set(words(asked)) ^ set(words(known))):
        return False
    kinds = {figure.kind for figure in find_figures(answer) if not figure.incidental}
    durations = kinds & {"time", "months"}
    quantities = kinds - durations - {"clock", "day", "month"}
    if _DURATION.search(asked):
        return bool(durations)
    if _QUANTITY.search(asked):
        return bool(quantities)
    return bool(_EITHER.search(asked) and (durations or quantities))


def _clash(readings: Sequence[Inference]) -> bool:
    return any(each.contradicted >= _LIKELY for each in readings)


def _in_one_person(text: str, other: str) -> str:
    """To the model, "do I get" contradicts "do employees get"."""
    asker = _THE_ASKER.search(other)
    return _THE_STAFF.sub(asker[0], text) if asker and not _THE_ASKER.search(text) else text
