"""The fast path: an exported model, served without torch or the network."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Encoding, Tokenizer

from bot.models.network import Card, Floats, Network

GRAPH_FILE = "model.onnx"
CARD_FILE = "card.json"
TOKENIZER_FILE = "tokenizer.json"


def open_exported(folder: Path) -> Network:
    options = onnxruntime.SessionOptions()
    # The pool runs one input a thread, which needs no padding and leaves no thread spinning.
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    options.log_severity_level = 3
    # A memory pattern is kept for each input length, and would only grow.
    options.enable_mem_pattern = False
    session = onnxruntime.InferenceSession(
        str(folder / GRAPH_FILE),
        options,
        providers=["CPUExecutionProvider"],
        # The fused kernel takes several times as long as the two that it replaces.
        disabled_optimizers=["SkipLayerNormFusion"],
    )
    names = [each.name for each in session.get_inputs()]

    def run(encodings: Sequence[Encoding]) -> list[Floats]:
        outputs = []
        for encoding in encodings:
            given = {"ids": encoding.ids, "types": encoding.type_ids}
            inputs = {name: np.array([given[name]], dtype=np.int64) for name in names}
            outputs.append(session.run(None, inputs)[0][0])
        return outputs

    card = Card(**json.loads((folder / CARD_FILE).read_text(encoding="utf-8")))
    return Network(card, Tokenizer.from_file(str(folder / TOKENIZER_FILE)), run)
