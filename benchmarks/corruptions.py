"""Changing one number, name or negation in a sentence. It shares no code with the check."""

import random
import re

NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{3,}\b")
_NUMBER = re.compile(r"(?<![\w.,])(?!^\d+[.)] )\d+(?![.,]?\d)")
_NEGATED = re.compile(r"\b(?:is|are|was|were|will|should|must|may|does|do|did|has|have)( not)\b")
_AUXILIARY = re.compile(r"\b(?:is|are|was|were|will|should|must|can)\b(?!['’]| not?\b)")


def variants(sentence: str, names: list[str], sources: str) -> dict[str, str]:
    """The sentence under each change that applies. The hardest borrow from its own sources."""
    rng = random.Random(sentence)
    nearby = [str(int(number) + rng.randint(1, 9)) for number in _NUMBER.findall(sentence)]
    changed = {
        "unchanged": sentence,
        "number": _replace_one(sentence, _NUMBER, nearby, rng),
        "name": _replace_one(sentence, NAME, names, rng),
        "negation": _negate(sentence),
        "number, from the source": _replace_one(sentence, _NUMBER, _NUMBER.findall(sources), rng),
        "name, from the source": _replace_one(sentence, NAME, NAME.findall(sources), rng),
    }
    return {kind: text for kind, text in changed.items() if text}


def _negate(sentence: str) -> str | None:
    if found := _NEGATED.search(sentence):
        return sentence[: found.start(1)] + sentence[found.end(1) :]
    if found := _AUXILIARY.search(sentence):
        return f"{sentence[: found.end()]} not{sentence[found.end() :]}"
    return None


def _replace_one(
    sentence: str, pattern: re.Pattern[str], pool: list[str], rng: random.Random
) -> str | None:
    places = list(pattern.finditer(sentence))
    others = sorted({each for each in pool if each not in sentence})
    if not places or not others:
        return None
    place = rng.choice(places)
    return sentence[: place.start()] + rng.choice(others) + sentence[place.end() :]
