"""How much of an exact search the vector index finds, among synthetic vectors, under filters.

python -m benchmarks.vector_recall [--chunks 1000000]
"""

import argparse
import asyncio
import sys
import tempfile
import time
from datetime import UTC, datetime
from statistics import mean, median

import numpy as np

from bot.access import Audience, Scope
from bot.documents.content import Chunk
from bot.documents.document import TERMINAL, Document
from bot.store.index import Entry, Index, Reach

DIMENSIONS = 384
TOPICS = 2_000
QUERIES = 30
TOP = 20
LEAST_RECALL = 0.95
CHUNKS_A_DOCUMENT = 100
CHUNKS_A_COMMIT = 50_000
RARE, COMMON, REST = Scope("channel:RARE"), Scope("channel:COMMON"), Scope("channel:REST")
FILTERS = {"100%": {RARE, COMMON, REST}, "50%": {RARE, COMMON}, "0.1%": {RARE}}


def scope_of(document: int) -> Scope:
    return REST if document % 2 else COMMON if document % 1000 else RARE


def clustered(chance: np.random.Generator, topics: np.ndarray, rows: int) -> np.ndarray:
    vectors = chance.choice(topics, rows) + chance.standard_normal((rows, DIMENSIONS), np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def entry(number: int, vectors: np.ndarray) -> Entry:
    name = str(number)
    document = Document(name, 1, TERMINAL, scope_of(number), name, "", "text", datetime.now(UTC))
    return Entry(document, [Chunk(n, "text") for n in range(CHUNKS_A_DOCUMENT)], vectors)


async def run(chunks: int, folder: str) -> bool:
    chance = np.random.default_rng(0)
    topics = chance.standard_normal((TOPICS, DIMENSIONS), np.float32)
    queries = clustered(chance, topics, QUERIES)
    index = await Index.open(folder, "chunks", DIMENSIONS)
    exact = []
    for start in range(0, chunks, CHUNKS_A_COMMIT):
        vectors = clustered(chance, topics, CHUNKS_A_COMMIT)
        exact.append(queries @ vectors.T)
        documents = vectors.reshape(-1, CHUNKS_A_DOCUMENT, DIMENSIONS)
        await index.put([entry(*each) for each in enumerate(documents, start // CHUNKS_A_DOCUMENT)])
        await index.tidy()
    cosines = np.hstack(exact)

    recalls = []
    for name, scopes in FILTERS.items():
        passes = [scope_of(n) in scopes for n in range(cosines.shape[1] // CHUNKS_A_DOCUMENT)]
        rows = np.flatnonzero(np.repeat(passes, CHUNKS_A_DOCUMENT))
        shares, times_ms = [], []
        for query, scores in zip(queries, cosines, strict=True):
            started = time.perf_counter()
            hits = await index.nearest(query, Reach(Audience(frozenset(scopes))), TOP)
            times_ms.append(1000 * (time.perf_counter() - started))
            found = {int(h.key.document_id) * CHUNKS_A_DOCUMENT + h.key.position for h in hits}
            shares.append(len(found & set(rows[np.argpartition(-scores[rows], TOP)[:TOP]])) / TOP)
        recalls.append(mean(shares))
        print(f"{name} pass: recall@{TOP} {recalls[-1]:.3f}, median {median(times_ms):.0f} ms")
    index.close()
    return min(recalls) >= LEAST_RECALL


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chunks", type=int, default=1_000_000)
    with tempfile.TemporaryDirectory(prefix="vectors-") as folder:
        sys.exit(not asyncio.run(run(parser.parse_args().chunks, folder)))


if __name__ == "__main__":
    main()
