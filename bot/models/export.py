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

from bot.errors import BotError
from bot.models.network import Floats, Head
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
        _trace(original, exact)
        # Seven-bit weights can't overflow on processors that lack VNNI.
        quantize_dynamic(
            exact, graph, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True
        )
        if _agrees(original, folder):
            return
        exact.replace(graph)
        if not _agrees(original, folder):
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


def _agrees(original: Pretrained, folder: Path) -> bool:
    exported = open_exported(folder)
    if original.head is Head.EMBEDDING:
        texts = [*_QUESTIONS, *_PASSAGES]
        ours = np.array(exported.run([exported.encode(text) for text in texts]))
        theirs = original.model.encode(texts, prompt="", normalize_embeddings=True)
        cosines = (ours * theirs).sum(axis=1) / np.linalg.norm(ours, axis=1)
        return bool(cosines.min() >= _LEAST_COSINE)
    pairs = [exported.encode(question, text) for question in _QUESTIONS for text in _PASSAGES]
    logits, expected = _flat(exported.run(pairs)), _flat(original.run(pairs))
    return bool(np.abs(logits - expected).mean() <= _MOST_LOGIT_ERROR * np.ptp(expected))


def _flat(outputs: list[Floats]) -> Floats:
    return np.concatenate([output.ravel() for output in outputs])


if __name__ == "__main__":
    try:
        export(sys.argv[1], Head(sys.argv[2]), Path(sys.argv[3]))
    except BotError as error:
        print(error)
        sys.exit(2)
