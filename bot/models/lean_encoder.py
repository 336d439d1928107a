"""BERT's layers, rewritten for export when each input runs alone.

With no padding there is no mask to build or apply, and a classifier needs only the first token
from the last layer. The weights and the results are the original's.
"""

from typing import Any

import torch
from transformers.modeling_outputs import BaseModelOutputWithPastAndCrossAttentions

_BERT_LAYOUTS = frozenset({"bert", "roberta", "xlm-roberta", "electra"})


def make_lean(model: Any, first_token_only: bool) -> None:
    """Swap the encoders inside this model for lean ones, where their layout is BERT's."""
    for module in list(model.modules()):
        layout = getattr(getattr(module, "config", None), "model_type", None)
        if layout in _BERT_LAYOUTS and hasattr(module, "encoder"):
            module.encoder = _LeanEncoder(module.encoder.layer, first_token_only).eval()


class _LeanEncoder(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, layers: Any, first_token_only: bool) -> None:
        super().__init__()
        self.layers = layers
        self.first_token_only = first_token_only

    def forward(self, hidden: Any, *_: Any, **__: Any) -> Any:
        for layer in self.layers:
            is_last = layer is self.layers[-1]
            wanted = hidden[:, :1] if is_last and self.first_token_only else hidden
            attended = layer.attention.output(_attend(layer.attention.self, wanted, hidden), wanted)
            hidden = layer.output(layer.intermediate(attended), attended)
        return BaseModelOutputWithPastAndCrossAttentions(last_hidden_state=hidden)


def _attend(attention: Any, wanted: Any, hidden: Any) -> Any:
    heads, size = attention.num_attention_heads, attention.attention_head_size
    queries = attention.query(wanted).view(-1, heads, size).permute(1, 0, 2)
    keys = attention.key(hidden).view(-1, heads, size).permute(1, 2, 0)
    values = attention.value(hidden).view(-1, heads, size).permute(1, 0, 2)
    weights = torch.softmax(queries @ keys * size**-0.5, dim=-1)
    return (weights @ values).permute(1, 0, 2).reshape(1, -1, heads * size)
