"""Feeds mutated files to each reader and to the chunker, and reports crashes and slow inputs.

python -m benchmarks.fuzz_readers --seconds 120 [--only md,csv] [--seed 1] [--keep FOLDER]
"""

import argparse
import io
import logging
import random
import re
import sys
import time
import traceback
import zipfile
from collections import Counter
from pathlib import Path

from bot.documents.chunking import chunk_content, embedded_text
from bot.documents.content import TokenLimit
from bot.documents.sources.source import Found
from bot.settings.reading import ReadingSettings
from tests.documents.readers import samples
from tests.documents.readers.test_office import cell, row, table
from tests.documents.readers.test_pdf_layout import BENEFITS, ruled
from tests.documents.readers.test_slack import USERS, said
from tests.documents.readers.test_text_formats import RST

SLOW_SECONDS = 3
SECONDS_A_MEGABYTE = 20
"""Allowed on top: a megabyte of tiny tables takes about half of this."""
LIMIT = TokenLimit(254, lambda text: len(re.findall(r"[a-z]{1,6}|\S", text)))
FRAGMENTS = [
    *(bytes([byte]) for byte in b"\0\xff\n\r\t \"'`*#|<>[](){}:;,.-=+\\&!0a"),
    *(text.encode() for text in ("\n\n", "字。", "İſ", "²", "\ufeff", "9" * 30, "\\ud800", "- ")),
]
PAGE = (
    "<!doctype html><title>A</title><meta name=date content=2024-02-01><nav><a href=/>Home</a>"
    "</nav><main><h1>A</h1><p>B<sup>2</sup><br>C<ol start=2><li>D<ul><li>E</ul></ol><pre>F</pre>"
    "<div class=menu><a>G</a></div><table><tr><th rowspan=2>H<th colspan=2>I<tr><td>1<td>2</table>"
)
MAIL = (
    "From: Ana <a@example.com>\nSubject: =?utf-8?q?Caf=C3=A9?=\nDate: 1 Feb 2024 09:00 +0100\n"
    "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html; charset=utf-8\n\n"
    "<p>Hi\n--b\nContent-Disposition: attachment; filename=a.csv\n"
    "Content-Transfer-Encoding: base64\n\nYSxiCjEsMg==\n--b--\n"
)
ROWS = [["Caps"], [], ["City", "Hotel", "From"], ["Rome", (1.5, '"$"#,##0.00'), (45323, "d/m/yy")]]
SEEDS = {
    "md": "---\ntitle: A\ntags: [a]\ndate: 1 Sep 2024\n---\n# A\n[b](c) ![d](e) `f` <!-- g -->\n\n"
    "> h\n\n- i\n  - j\n\n|k|l|\n|-|-|\n|1|2|\n\n```\nm\n```\n<div>n</div>\n",
    "txt": "Title\n=====\nDr. A said 3.5 is fine. Yes!\nand so on\n\n- a\n1. b\nKey: value\n",
    "rst": RST,
    "csv": 'Caps;;\n\nCity;Hotel;Meals\nRome;"1;5";2,5\n\nTeam;Size;Floor\nOps;4;2\nNote.\n',
    "html": PAGE,
    "json": '{"a": [1, {"b": null}], "c": {"d": "' + "e " * 400 + '"}}',
    "yaml": "# a\nb:\n  - c: d\n    e: |\n" + "      some words\n" * 50 + "f: g\n",
    "py": "import a\n\n# b\nclass C:\n" + "    @d\n    def e(self):\n        return 1\n\n" * 20,
    "eml": MAIL,
    "pdf": samples.pdf(
        samples.at(72, 90, "Head", size=16) + samples.lines(72, 120, ["Some hy-", "phen here."]),
        samples.grid(200, [["a", "b", "c"], ["1", "2", "3"], ["4", "", "6"]]),
        ruled(100, BENEFITS) + samples.lines(72, 600, ["A sentence that runs over to the"] * 2),
        samples.at(72, 200, "next page. It ends."),
    ),
    "xlsx": samples.xlsx({"Caps": ROWS}, merged=["A1:C1", "A3:A4"]),
    "docx": samples.docx(
        samples.paragraph("A", "Heading1")
        + table(cell(samples.paragraph("B"), '<w:gridSpan w:val="2"/>'), row("C", "1"))
    ),
    "pptx": samples.pptx(("A", "B", "C"), ("D", "E", "")),
    "zip": samples.zipped(
        {
            "users.json": USERS,
            "channels.json": [{"id": "C1", "name": "ops"}],
            "ops/2024-02-01.json": [said("<@U1> <http://a|b> &amp;", thread_ts="1.0")],
        }
    ),
}


class Crashes(logging.Handler):
    """`read_file` turns any exception into a refusal. Those raised in our own code are faults."""

    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        error = sys.exception()
        if error and not isinstance(error, SyntaxError):
            frame = traceback.extract_tb(error.__traceback__)[-1]
            if "/bot/" in frame.filename and type(error).__module__ == "builtins":
                self.found.append(
                    f"{type(error).__name__} {Path(frame.filename).name}:{frame.lineno}"
                )


def mutated(data: bytes, rng: random.Random) -> bytes:
    if data.startswith(b"PK") and rng.random() < 0.9:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        name = rng.choice(list(members))
        return samples.zipped({**members, name: mutated(members[name], rng)})
    for _ in range(rng.choice([1, 1, 2, 4, 8])):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 1, 2, 5, 30])
        piece = rng.choice([b"", rng.choice(FRAGMENTS), data[start:end] * 2, data[end : end + 9]])
        # Long repeats show up whatever takes quadratic time.
        data = data[:start] + piece * (10_000 if rng.random() < 0.005 else 1) + data[end:]
    return data


def faults(name: str, data: bytes, crashes: Crashes) -> list[str]:
    crashes.found = []
    start = time.process_time()
    for item in samples.items_of(name, data, ocr_languages=""):
        if isinstance(item, Found):
            for chunk in chunk_content(item.content, LIMIT, ReadingSettings()):
                text = embedded_text(item.content.title, chunk)
                if LIMIT.count(text) > LIMIT.tokens or re.search("[\0\ud800-\udfff]", text):
                    crashes.found.append("a chunk that can't be embedded")
    allowed = SLOW_SECONDS + SECONDS_A_MEGABYTE * len(data) / 2**20
    return crashes.found + ["slow"] * (time.process_time() - start > allowed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120, help="of CPU, for each format")
    parser.add_argument("--only", default=",".join(SEEDS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for the inputs that showed a fault")
    options = parser.parse_args()
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    crashes = Crashes()
    logging.getLogger("bot").addHandler(crashes)
    logging.getLogger("bot").setLevel(logging.INFO)
    failed = False
    for kind in options.only.split(","):
        rng, seed = random.Random(options.seed), SEEDS[kind]
        found: Counter[str] = Counter()
        runs, end = 0, time.process_time() + options.seconds
        while time.process_time() < end:
            data = mutated(seed.encode() if isinstance(seed, str) else seed, rng)
            runs += 1
            for fault in faults(f"a.{kind}", data, crashes):
                found[fault] += 1
                if options.keep and found[fault] <= 3:
                    (options.keep / f"{fault.replace(' ', '-')}-{runs}.{kind}").write_bytes(data)
        print(f"{kind:5}{runs:>8,} inputs  {dict(found) or 'no faults'}", flush=True)
        failed |= bool(found)
    sys.exit(failed)


if __name__ == "__main__":
    main()
