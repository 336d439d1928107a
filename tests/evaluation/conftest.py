import asyncio
import json
import shutil

import pytest
import yaml

from bot.engine import Engine
from bot.settings import Settings
from tests.shelf import put

PAGES = {
    "leave": ("Leave", "Annual leave is 25 days. Unused days lapse at the end of March."),
    "parking": ("Parking", "Parking is free for all staff. The garage closes at 9pm."),
    "travel": (
        "Travel",
        "| City | Hotel cap | Meal allowance |\n| --- | --- | --- |\n"
        "| Berlin | 140 euros | 35 euros |\n| Lisbon | 110 euros | 30 euros |",
    ),
    "laptops": (
        "Laptops",
        "## How do I replace a broken laptop?\n\nOpen a ticket with the helpdesk, who will lend "
        "you a spare one on the same day.",
    ),
}
HR = "channel:CHR"
BONUS = "The spring bonus is 4% of base salary. It is paid with the April payroll."


class Team:
    """A team's data folder, with `PAGES` for the workspace and `BONUS` for HR."""

    def __init__(self, data):
        self.data = data

    def write(self, name, question, quote=None, document="leave.md", answer=None, **fields):
        expected = {"answer": answer} if answer else {}
        expected |= {"evidence": [{"document": document, "quote": quote}]} if quote else {}
        case = {"question": question, "expected": expected or {"decline": True}, **fields}
        path = self.data / "evalset" / f"{name}.yaml"
        path.parent.mkdir(exist_ok=True)
        path.write_text(yaml.safe_dump(case))
        return path

    def write_leave(self, name="leave", **fields):
        quote = "Annual leave is 25 days."
        return self.write(
            name, "How long is annual leave?", quote, **{"answer": "25 days"} | fields
        )

    def holding(self, text):
        files = (path for path in (self.data / "runs").rglob("*") if path.is_file())
        return [path.name for path in files if text.encode() in path.read_bytes()]


@pytest.fixture(scope="session")
def _indexed(tmp_path_factory):
    async def index(data):
        async with Engine.open(Settings(data=data)) as engine:
            for name, (title, text) in PAGES.items():
                await put(engine, f"{name}.md", f"# {title}\n\n{text}")
            await put(engine, "bonus.md", f"# Bonus\n\n{BONUS}", HR)
        return data

    return asyncio.run(index(tmp_path_factory.mktemp("indexed")))


@pytest.fixture
def team(_indexed, tmp_path):
    return Team(shutil.copytree(_indexed, tmp_path / "data"))


def question(id, text, document=None, quote=None, answer=None, **fields):
    evidence = [{"document": document, "quote": quote}] if document else []
    labels = {"evidence": evidence, "answer": answer, "answerable": bool(document)}
    return {"id": id, "question": text, "history": [], **labels, "tags": [], **fields}


def write_dataset(folder, questions, pages=PAGES):
    folder.mkdir()
    corpus = [{"id": id, "title": title, "text": text} for id, (title, text) in pages.items()]
    for name, rows in (("corpus", corpus), ("questions", questions)):
        lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
        (folder / f"{name}.jsonl").write_text("\n".join(lines))
    return folder


def cases_of(run):
    return {case["id"]: case for case in run["cases"]}
