"""The changes of settings that an ablation tries, one at a time."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, get_args, get_origin

from pydantic import ValidationError

from bot.evaluation.example import Example
from bot.settings import Settings
from bot.settings.retrieval import RetrievalSettings

Changes = Mapping[str, Any]

_FOR_A_MODEL = ("multi_query", "hyde", "decompose", "best_first_and_last")


def ablations(settings: Settings) -> list[Changes]:
    """Each switch and choice of search and chunking set the other way, and the main numbers."""
    # The empty ones are filled in below. They are here for their place in the table.
    values: dict[str, Sequence[Any]] = {
        "chunking": (),
        "chunk_tokens": [settings.chunk_tokens // 2],
        "vector_weight": [0, settings.vector_weight / 2 or 1],
        "keyword_weight": [0, settings.keyword_weight / 2 or 1],
        "rerank": (),
        "rerank_candidates": [settings.rerank_candidates // 2, settings.rerank_candidates * 2],
        "rerank_margin": [settings.rerank_margin / 2, 2],
        "passages": [3, 5, 10],
        "tokens_per_passage": [settings.tokens_per_passage // 2],
        "diversity": [0 if settings.diversity else 0.3],
        "glossary": [{}],
    }
    for name in ("chunking", *RetrievalSettings.model_fields):
        kind = Settings.model_fields[name].annotation
        if get_origin(kind) is Literal:
            values[name] = get_args(kind)
        elif kind is bool and name != "multilingual":  # That one would download two more models.
            values[name] = [True, False]
    changes = ({name: value} for name in values for value in values[name])
    return [each for each in changes if changed(settings, each) not in (None, settings)]


def changed(settings: Settings, changes: Changes) -> Settings | None:
    """None if they don't go together, as two weights of 0 don't."""
    try:
        return Settings.model_validate({**dict(settings), **changes})
    except ValidationError:
        return None


def why_idle(changes: Changes, examples: Sequence[Example], chat: bool, answers: bool) -> str:
    """Why these changes can make no difference here, or nothing if they can."""
    turns = [turn for example in examples for turn in example.question.history]
    match list(changes):
        case [name] if name in _FOR_A_MODEL and not chat:
            return "there is no language model"
        case ["best_first_and_last"] if not answers:
            return "only a sweep with --answers would show it"
        case ["blend_history"] if not turns:
            return "no case is a follow-up"
        case ["reuse_cited"] if not any(turn.cited for turn in turns):
            return "no case has an earlier answer with citations"
    return ""


def label_of(changes: Changes) -> str:
    return ",".join(f"{name}={as_typed(value)}" for name, value in changes.items()) or "current"


def as_typed(value: Any) -> str:
    """A setting's value as `--set` takes it."""
    if isinstance(value, float):
        return f"{value:g}"
    return value if isinstance(value, str) else json.dumps(value)
