"""The fast path beside sentence-transformers, and the threads that it runs in."""

import asyncio
import json
import shutil
import threading

import numpy as np
import pytest

from bot.errors import BotError
from bot.models.loading import export_folder, load_network
from bot.models.local import LocalModels
from bot.models.network import Head
from bot.models.onnx_runtime import CARD_FILE, GRAPH_FILE
from bot.models.pool import ModelPool
from bot.request import Request, handling
from bot.settings import Settings

QUESTIONS = ["When are invoices paid?", "who can approve a refund", "Is the café open on Sunday?"]
PASSAGES = [
    "Invoices are paid on the last working day of the month after they arrive.",
    "A refund of over 200 euros needs a team lead's approval; support can approve the rest.",
    "The café opens from eight to four on weekdays, and is closed at weekends.",
    "年假 is annual leave. " + "Requests go to the line manager, who replies in a week. " * 40,
]


@pytest.fixture
def models():
    opened = LocalModels(Settings())
    yield opened
    opened.close()


@pytest.fixture
def reference():
    import sentence_transformers

    return sentence_transformers


async def test_the_fast_embedder_agrees_with_sentence_transformers(models, reference):
    name = models.embedder.name
    expected = reference.SentenceTransformer(name).encode(PASSAGES, normalize_embeddings=True)

    vectors = await models.embedder.embed_passages(PASSAGES)

    assert (export_folder(name, Head.EMBEDDING) / GRAPH_FILE).exists()
    assert np.vecdot(vectors, expected).min() > 0.98


async def test_the_fast_reranker_agrees_with_sentence_transformers(models, reference):
    name = models.reranker.name
    original = reference.CrossEncoder(name)
    expected = [original.predict([(each, text) for text in PASSAGES]) for each in QUESTIONS]

    logits = [await models.reranker.score(each, PASSAGES) for each in QUESTIONS]

    assert (export_folder(name, Head.CLASSIFICATION) / GRAPH_FILE).exists()
    assert np.abs(np.subtract(logits, expected)).max() < 0.75
    assert np.argmax(logits, axis=1).tolist() == [0, 1, 2]


@pytest.fixture
def uncached(models, monkeypatch, tmp_path):
    """The default embedder's export, copied to a cache that this process hasn't loaded from."""
    name = models.embedder.name
    load_network(name, Head.EMBEDDING)
    real = export_folder(name, Head.EMBEDDING)
    monkeypatch.setattr("bot.models.loading._networks", {})
    monkeypatch.setattr("bot.models.loading.user_cache_path", lambda _: tmp_path)
    return shutil.copytree(real, export_folder(name, Head.EMBEDDING))


async def test_a_model_that_could_not_be_exported_runs_in_sentence_transformers(
    models, uncached, reference
):
    (uncached / GRAPH_FILE).unlink()
    original = reference.SentenceTransformer(models.embedder.name)

    vectors = await models.embedder.embed_passages(PASSAGES)

    assert vectors == pytest.approx(original.encode(PASSAGES, normalize_embeddings=True), abs=1e-4)


async def test_a_damaged_export_names_the_folder_to_delete(models, uncached):
    (uncached / CARD_FILE).write_text(json.dumps("damaged"))

    with pytest.raises(BotError, match=f"Delete .*{uncached.name}"):
        await models.embedder.embed_queries(["leave"])


async def test_a_missing_gpu_is_a_clear_error(reference):
    models = LocalModels(Settings(model_device="cuda:99"))

    with pytest.raises(BotError, match="model_device"):
        await models.embedder.embed_queries(["leave"])


def test_one_setting_picks_both_multilingual_models():
    english, preset = Settings(), Settings(multilingual=True)

    assert preset.embedder_name != english.embedder_name
    assert preset.reranker_name != english.reranker_name
    assert Settings(multilingual=True, embedder="mine").embedder_name == "mine"


async def test_the_oldest_question_goes_first_and_indexing_last():
    pool, gate, order = ModelPool(1), threading.Event(), []

    async def call(name, started_at, background=False):
        with handling(Request(name, started_at=started_at)):
            await pool.run(order.append, name, background=background)

    busy = threading.Event()
    holding = asyncio.create_task(pool.run(lambda: busy.set() or gate.wait()))
    await asyncio.to_thread(busy.wait)
    waiting = asyncio.gather(call("indexing", 1, True), call("newer", 3), call("older", 2))
    await asyncio.sleep(0)
    gate.set()
    await asyncio.gather(holding, waiting)
    pool.close()

    assert order == ["older", "newer", "indexing"]
