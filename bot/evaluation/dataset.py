"""A labelled set in a folder: corpus.jsonl and questions.jsonl."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from bot.access import BROAD_SCOPES, Audience
from bot.answering.answer import Question
from bot.documents.readers import RawFile
from bot.errors import BotError
from bot.evaluation.example import Example
from bot.evaluation.quotes import Wanted
from bot.retrieval.query import Exchange
from bot.saved_text import read_saved_text

_Text = Annotated[str, StringConstraints(pattern=r"\S")]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class _Row(_Part):
    id: _Text


class Page(_Row):
    id: str = Field(pattern=r"^[^/\\\x00]+$")
    title: str | None = None
    text: str

    @property
    def file(self) -> RawFile:
        has_heading = not self.title or self.text.lstrip().startswith("# ")
        text = self.text if has_heading else f"# {self.title}\n\n{self.text}"
        return RawFile(f"{self.id}.md", text.encode())


class _Turn(_Part):
    question: str
    answer: str | None = None


class _Evidence(_Part):
    document: str
    quote: str | None = None


class _Question(_Row):
    question: _Text
    history: tuple[_Turn, ...] | None = None
    evidence: tuple[_Evidence, ...] | None = None
    answer: str | None = None
    answerable: bool = True
    tags: tuple[str, ...] | None = None
    must_pass: bool = False


@dataclass(frozen=True, slots=True)
class Dataset:
    name: str
    pages: tuple[Page, ...]
    questions: tuple[_Question, ...]
    problems: tuple[str, ...]

    @property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for page in self.pages:
            digest.update(page.model_dump_json().encode())
        return digest.hexdigest()[:12]

    def examples(self, ids_by_source: Mapping[str, str]) -> list[Example]:
        """Evidence in a page that couldn't be indexed still counts, and is never found."""

        def wanted(evidence: _Evidence) -> Wanted:
            found = ids_by_source.get(f"{evidence.document}.md")
            return Wanted(frozenset([found] if found else []), evidence.quote or None)

        def question(row: _Question) -> Question:
            turns = (Exchange(turn.question, turn.answer or "") for turn in row.history or ())
            return Question(row.question, tuple(turns))

        return [
            Example(
                row.id,
                question(row),
                Audience(BROAD_SCOPES),
                evidence=tuple(map(wanted, row.evidence or ())) if row.answerable else (),
                reference=row.answer if row.answerable else None,
                answerable=row.answerable,
                must_pass=row.must_pass,
                tags=row.tags or (),
            )
            for row in self.questions
        ]


def read_dataset(folder: Path) -> Dataset:
    """A bad line is named in `problems`, and the others are kept."""
    corpus, asked = folder / "corpus.jsonl", folder / "questions.jsonl"
    if missing := [path.name for path in (corpus, asked) if not path.is_file()]:
        raise BotError(
            f"I found no {' or '.join(missing)} in {folder}. A data set is a folder that has "
            "corpus.jsonl and questions.jsonl; docs/evaluation.md gives their fields."
        )
    problems: list[str] = []
    pages = {page.id: page for _, page in _rows(corpus, Page, problems)}
    questions = []
    for place, row in _rows(asked, _Question, problems):
        if unknown := [each.document for each in row.evidence or () if each.document not in pages]:
            problems.append(f"{place}: {corpus.name} has no document {unknown[0]}. Correct it.")
        elif row.answerable and not (row.evidence or row.answer):
            problems.append(f"{place}: give it `evidence`, an `answer` or `answerable: false`.")
        else:
            questions.append(row)
    return Dataset(folder.resolve().name, tuple(pages.values()), tuple(questions), tuple(problems))


R = TypeVar("R", bound=_Row)


def _rows(path: Path, kind: type[R], problems: list[str]) -> Iterator[tuple[str, R]]:
    seen: dict[str, int] = {}
    # Not splitlines(): JSON strings may hold U+2028 and its kin.
    for number, line in enumerate(read_saved_text(path).split("\n"), 1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        try:
            row = kind.model_validate_json(line)
        except ValidationError as error:
            problems.append(f"{place}: {_reason(error)}. Correct it.")
            continue
        if seen.setdefault(row.id, number) == number:
            yield place, row
        else:
            problems.append(f"{place}: line {seen[row.id]} has the same id. Change one of them.")


def _reason(error: ValidationError) -> str:
    problem = error.errors()[0]
    if not problem["loc"]:
        return "this is not a JSON object"
    field = ".".join(map(str, problem["loc"]))
    if problem["type"] == "string_pattern_mismatch":
        return f"{field} is empty" + (", or can't be a file's name" if field == "id" else "")
    return f"{field}: {problem['msg']}"
