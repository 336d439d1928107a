"""Exports a model to ONNX. It runs as a child process, so that torch's memory is given back.

    python -m bot.models.export NAME HEAD FOLDER

FOLDER is left without a graph if no export agrees with the original.
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Encoding

from bot.errors import BotError
from bot.models.lean_encoder import make_lean
from bot.models.network import Floats, Head, Network
from bot.models.onnx_runtime import CARD_FILE, GRAPH_FILE, TOKENIZER_FILE, open_exported
from bot.models.pretrained import Pretrained

_LEAST_COSINE = 0.98
_MOST_LOGIT_ERROR = 0.05
"""Mean error, as a share of the spread of the sample's logits."""

_QUESTIONS = (
    "How many days of leave do new employees get?",
    "The deploy failed with ERR_CONN_4012.",
    "Wer genehmigt Reisekosten?",
)
_PASSAGES = (
    "New employees get 25 days of paid leave a year.",
    "Travel costs are approved by the head of the team, within two weeks of the trip.",
    "ERR_CONN_4012 means that the proxy closed the connection. Restart the agent and deploy "
    "again. If that fails too, check that port 8443 is open and that the certificate is valid. "
    * 4,
)


def export(name: str, head: Head, folder: Path) -> None:
    original = Pretrained(name, head, "cpu")
    original.tokenizer.save(str(folder / TOKENIZER_FILE))
    (folder / CARD_FILE).write_text(json.dumps(asdict(original.card)), encoding="utf-8")
    graph, exact = folder / GRAPH_FILE, folder / "float32.onnx"
    try:
        expected = _reference_outputs(original)
        make_lean(original, first_token_only=head is Head.CLASSIFICATION)
        _trace(original, exact)
        # Seven-bit weights can't overflow on processors that lack VNNI.
        quantize_dynamic(
            exact, graph, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True
        )
        if _agrees(open_exported(folder), head, expected):
            return
        exact.replace(graph)
        if not _agrees(open_exported(folder), head, expected):
            graph.unlink()
    except (OSError, MemoryError):
        raise
    except Exception:
        # Exporters refuse an architecture in many ways, and all of them mean the fallback.
        graph.unlink(missing_ok=True)
    finally:
        exact.unlink(missing_ok=True)


def _trace(original: Pretrained, path: Path) -> None:
    example = original.network().encode(_QUESTIONS[0], _PASSAGES[0])
    torch.onnx.export(
        original,
        (torch.tensor([example.ids]), torch.tensor([example.type_ids])),
        str(path),
        input_names=["ids", "types"],
        dynamic_axes={"ids": {1: "tokens"}, "types": {1: "tokens"}},
        opset_version=17,
        dynamo=False,
    )


def _sample(network: Network, head: Head) -> list[Encoding]:
    if head is Head.EMBEDDING:
        return [network.encode(text) for text in (*_QUESTIONS, *_PASSAGES)]
    return [network.encode(question, text) for question in _QUESTIONS for text in _PASSAGES]


def _reference_outputs(original: Pretrained) -> list[Floats]:
    if original.head is Head.EMBEDDING:
        texts = [*_QUESTIONS, *_PASSAGES]
        return list(original.model.encode(texts, prompt="", normalize_embeddings=True))
    return original.run(_sample(original.network(), original.head))


def _agrees(exported: Network, head: Head, expected: list[Floats]) -> bool:
    outputs = exported.run(_sample(exported, head))
    if head is Head.EMBEDDING:
        cosines = np.vecdot(outputs, expected) / np.linalg.norm(outputs, axis=1)
        return bool(cosines.min() >= _LEAST_COSINE)
    error = np.abs(_flat(outputs) - _flat(expected)).mean()
    return bool(error <= _MOST_LOGIT_ERROR * np.ptp(_flat(expected)))


def _flat(outputs: list[Floats]) -> Floats:
    return np.concatenate([output.ravel() for output in outputs])


if __name__ == "__main__":
    try:
        export(sys.argv[1], Head(sys.argv[2]), Path(sys.argv[3]))
    except BotError as error:
        print(error)
        sys.exit(2)
