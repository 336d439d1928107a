"""Whether reading and chunking take ten times the time and memory for ten times the file.

python -m benchmarks.extraction_scaling
"""

import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from textwrap import wrap

import psutil
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from bot.documents.chunking import chunk_content
from bot.documents.content import TokenLimit
from bot.settings.reading import ReadingSettings
from tests.documents.readers.samples import at, content_of, grid, lines, pdf, xlsx

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MODEL_TOKENS = 254


def record(number: int) -> list[str | int]:
    town = f"Town {number}"
    return [town, f"Region {number % 50}", 100 + number % 90, number % 45, f"Ask desk {number}"]


def long_pdf(pages: int) -> bytes:
    """Each page has a running header, a heading, 30 lines of prose and a table."""

    def page(number: int) -> str:
        prose = " ".join(f"Rule {number}.{n} applies to all staff who travel." for n in range(60))
        rows = [["City", "Region", "Hotel", "Meals"]]
        rows += [list(map(str, record(number * 8 + n)[:4])) for n in range(8)]
        top = at(72, 40, "Handbook") + at(72, 100, f"Part {number}", size=16)
        return top + lines(72, 130, wrap(prose, 90)) + grid(560, rows) + at(300, 760, str(number))

    return pdf(*map(page, range(1, pages + 1)))


def long_workbook(rows: int) -> bytes:
    return xlsx({"Caps": [["City", "Region", "Hotel", "Meals", "Note"], *map(record, range(rows))]})


def long_csv(rows: int) -> bytes:
    records = (",".join(map(str, record(number))) for number in range(rows))
    return "\n".join(["City,Region,Hotel,Meals,Note", *records]).encode()


CASES: list[tuple[str, Callable[[int], bytes], int, str]] = [
    ("a.pdf", long_pdf, 100, "pages"),
    ("a.xlsx", long_workbook, 10_000, "rows"),
    ("a.csv", long_csv, 10_000, "rows"),
]


def measure(name: str, warm_up: bytes, data: bytes) -> tuple[float, float, float, int]:
    """CPU seconds to read and to chunk, megabytes of growth at the peak, and chunks."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    limit = TokenLimit(MODEL_TOKENS, lambda t: len(tokenizer.encode(t, add_special_tokens=False)))
    content_of(name, warm_up)
    before, start = psutil.Process().memory_info().rss, time.process_time()
    content = content_of(name, data)
    read = time.process_time()
    chunks = chunk_content(content, limit, ReadingSettings())
    done = time.process_time()
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return read - start, done - read, (peak - before) / 2**20, len(chunks)


def main() -> None:
    # A fork server's children don't inherit the peak that building the files reached here.
    with ProcessPoolExecutor(1, get_context("forkserver"), max_tasks_per_child=1) as pool:
        pool.submit(int).result()
        for name, build, size, unit in CASES:
            results = []
            for count in (size, size * 10):
                results.append(pool.submit(measure, name, build(2), build(count)).result())
                read, chunk, megabytes, chunks = results[-1]
                print(
                    f"{name:7}{count:>8,} {unit:6} read {read:5.2f} s  chunk {chunk:5.2f} s  "
                    f"{megabytes:4.0f} MB  {chunks:,} chunks"
                )
            small, large = results
            slower, larger = sum(large[:2]) / sum(small[:2]), large[2] / small[2]
            print(f"{'':7}ten times the {unit}: {slower:.1f} x the time, {larger:.1f} x the memory")


if __name__ == "__main__":
    main()
