"""Scores `footnote add` and `footnote show` on a folder of documents with a checks.jsonl.

python -m benchmarks.extraction FOLDER
"""

import argparse
import json
import re
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.testing import CliRunner

from handlers.cli.main import app

Row = dict[str, Any]


def normalised(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).translate(str.maketrans("‘’“”", "''\"\""))
    text = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", text)
    text = re.sub(r"[*`\\]|</?(?:b|i|u|sup|sub)>", "", text)
    return " ".join(re.sub(r"\||<br>", " ", text).split())


def outcomes(check: Row, passages: list[Row], errors: list[str]) -> Iterator[tuple[str, bool]]:
    """Each check of one file, and whether it passed. A phrase must lie within one passage."""
    pages = [(normalised(passage["text"]), passage["page"]) for passage in passages]

    def found(phrases: list[str], page: int | None = None) -> bool:
        return any(
            all(normalised(phrase) in text for phrase in phrases) and page in (None, on_page)
            for text, on_page in pages
        )

    for phrase in check.get("contains", []):
        yield f"contains {phrase}", found([phrase])
    for group in check.get("together", []):
        yield f"together {group}", found(group)
    for phrase, page in check.get("page", {}).items():
        yield f"page {page} has {phrase}", found([phrase], page)
    for phrase in check.get("absent", []):
        unspaced = normalised(phrase).replace(" ", "")
        is_absent = all(unspaced not in text.replace(" ", "") for text, _ in pages)
        yield f"absent {phrase}", bool(pages) and is_absent
    if cause := check.get("refused"):
        refused = not pages and any(cause in error for error in errors)
        recognised = "ocr" in check and all(found([phrase]) for phrase in check["ocr"])
        yield f"refused as {cause}", refused or recognised


def read_checks(folder: Path) -> list[Row]:
    lines = (folder / "checks.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines if line.strip()]


def footnote(data: str, *arguments: str) -> list[Row]:
    """The command, run in this process so that it starts only once."""
    done = CliRunner().invoke(app, [*arguments, "--json"], env={"FOOTNOTE_DATA": data})
    if not done.stdout:
        raise SystemExit(done.stderr or repr(done.exception))
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder.resolve()
    checks = read_checks(folder)
    passed: Counter[str] = Counter()
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as data:
        receipts = footnote(data, "add", *(str(folder / check["file"]) for check in checks))
        for check in checks:
            path = folder / check["file"]
            own = [row for row in receipts if Path(row["source"]).is_relative_to(path)]
            errors = [row["error"] for row in own if row["status"] == "failed"]
            shown = [
                footnote(data, "show", row["id"])[0] for row in own if row["status"] != "failed"
            ]
            passages = [passage for document in shown for passage in document["passages"]]
            for name, has_passed in outcomes(check, passages, errors):
                total[path.suffix] += 1
                passed[path.suffix] += has_passed
                if not has_passed:
                    print(f"missed in {path.name}: {name}")
    for suffix in sorted(total):
        print(f"{suffix:6} {passed[suffix]:3} of {total[suffix]}")
    print(f"all    {passed.total():3} of {total.total()}")


if __name__ == "__main__":
    main()
