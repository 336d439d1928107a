"""Models run by sentence-transformers and torch: the reference, and the fallback.

Importing this takes seconds, so a serving process does so only when it has no fast path.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import sentence_transformers
import torch
import transformers
from tokenizers import Encoding, Tokenizer

from bot.errors import BotError
from bot.models.network import Card, Floats, Head, ModelUnavailableError, Network

_BATCH_SIZE = 16
# A tokenizer with no stated limit reports a huge one.
_MOST_TOKENS = 512
# The E5 family needs prefixes, and says so only in its README.
_E5 = re.compile(r"(^|[/-])e5-(small|base|large)(-v2)?/?$")


class Pretrained(torch.nn.Module):  # type: ignore[misc]
    """One calling convention over the three kinds of model."""

    def __init__(self, name: str, head: Head, device: str) -> None:
        super().__init__()
        self.head = head
        _check_device(device)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._load(name, device)
        except Exception as error:
            raise ModelUnavailableError(name, _cause(error)) from error
        self.tokenizer = Tokenizer.from_str(self.text_tokenizer.backend_tokenizer.to_str())
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.eval()

    def _load(self, name: str, device: str) -> None:
        if self.head is Head.EMBEDDING:
            self.model = sentence_transformers.SentenceTransformer(name, device=device).float()
            self.text_tokenizer = self.model.tokenizer
            self.card = _embedder_card(name, self.model)
            return
        self.model = sentence_transformers.CrossEncoder(name, device=device).model.float()
        self.text_tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        labels = [label for _, label in sorted(self.model.config.id2label.items())]
        self.card = Card(min(self.text_tokenizer.model_max_length, _MOST_TOKENS), labels)

    def forward(self, ids: Any, types: Any, mask: Any = None) -> Any:
        inputs = {
            "input_ids": ids,
            "attention_mask": torch.ones_like(ids) if mask is None else mask,
        }
        if "token_type_ids" in self.text_tokenizer.model_input_names:
            inputs["token_type_ids"] = types
        if self.head is Head.EMBEDDING:
            return self.model(inputs)["sentence_embedding"]
        return self.model(**inputs).logits

    def run(self, encodings: Sequence[Encoding]) -> list[Floats]:
        if not encodings:
            return []
        with torch.inference_mode():
            outputs = self(
                self._padded([each.ids for each in encodings], self.text_tokenizer.pad_token_id),
                self._padded([each.type_ids for each in encodings], 0),
                self._padded([each.attention_mask for each in encodings], 0),
            )
        return list(np.asarray(outputs.cpu(), dtype=np.float32))

    def network(self) -> Network:
        return Network(self.card, self.tokenizer, self.run, _BATCH_SIZE)

    def _padded(self, rows: list[list[int]], filler: int | None) -> Any:
        width = max(map(len, rows))
        padded = [row + [filler or 0] * (width - len(row)) for row in rows]
        return torch.tensor(padded, device=self.model.device)


def _check_device(device: str) -> None:
    try:
        torch.zeros(1, device=device)
    except (AssertionError, RuntimeError) as error:
        raise BotError(
            f"torch can't use the device {device} ({_cause(error)}). Install a build of torch "
            "that can, or set model_device to cpu."
        ) from error


def _embedder_card(name: str, model: Any) -> Card:
    card = Card(min(model.max_seq_length, _MOST_TOKENS))
    if _E5.search(name):
        return replace(card, query_prefix="query: ", passage_prefix="passage: ")
    prompts = model.prompts
    return replace(
        card,
        query_prefix=prompts.get("query") or "",
        passage_prefix=prompts.get("document") or prompts.get("passage") or "",
    )


def _cause(error: Exception) -> str:
    lines = str(error).strip().splitlines() or [type(error).__name__]
    return lines[0].partition(". ")[0].rstrip(".")[:160]
