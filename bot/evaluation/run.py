"""The record of one run: what was measured, on what, and how each case fared."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal, Self

MODEL_LABELLED = "model-labelled"
"""The tag of a case that `eval generate` drafted."""


@dataclass(frozen=True, slots=True)
class Figure:
    """A measurement with its 95% interval, and the number of cases behind it."""

    value: float
    low: float
    high: float
    n: int


@dataclass(frozen=True, slots=True)
class ShownPassage:
    n: int
    source: str
    title: str
    section: str
    text: str
    cited: bool
    holds_evidence: bool


@dataclass(frozen=True, slots=True)
class CaseText:
    """All of a result that people wrote or that quotes a document."""

    question: str
    earlier_questions: tuple[str, ...] = ()
    query: str = ""
    reference: str | None = None
    quotes: tuple[str, ...] = ()
    answer: str | None = None
    passages: tuple[ShownPassage, ...] = ()


@dataclass(frozen=True, slots=True)
class Result:
    id: str
    passed: bool | None
    """None where a run without answers can't tell."""
    why: str
    text: CaseText | None
    """None once it is erased."""
    must_pass: bool = False
    verified: bool = False
    """A verified answer gave the reply, so only the search behind it is in the figures."""
    error: bool = False
    """It couldn't be asked at all, and `why` has the reason."""
    model_failed: bool = False
    confidence: float | None = None
    """What `decline_below` was compared with."""
    tags: tuple[str, ...] = ()
    scores: Mapping[str, float] = field(default_factory=dict)
    """By group and name, such as `keyword/recall@5`. What doesn't apply to a case is absent."""
    documents: tuple[str, ...] = ()
    """The ids of those that `text` drew on."""


@dataclass(frozen=True, slots=True)
class Corpus:
    version: str
    """The records' count of changes, or a digest of a data set's documents."""
    documents: int
    chunks: int
    chunking: str
    """How the index was cut, which changed settings only reach with a reindex."""


@dataclass(frozen=True, slots=True)
class Run:
    id: str
    created_at: datetime
    dataset: str | None
    """Its folder's name. None is the team's own eval set."""
    settings: Mapping[str, Any]
    models: Mapping[str, str]
    corpus: Corpus
    cases: tuple[Result, ...]
    problems: tuple[str, ...] = ()
    """A line for each case that couldn't be read."""
    unreviewed: int = 0
    """Cases that are waiting for a label, and were not run."""
    judge_kappa: Figure | None = None
    format: Literal[1] = 1

    @property
    def name(self) -> str:
        return self.dataset or "the eval set"

    @property
    def errors(self) -> list[str]:
        """A line for each case that couldn't be read or asked."""
        unasked = (f"{case.id} couldn't be asked. {case.why}" for case in self.cases if case.error)
        return [*self.problems, *unasked]

    @property
    def broken_promises(self) -> list[str]:
        failed = (case for case in self.cases if case.must_pass and case.passed is False)
        return [f"The must-pass case {case.id} failed. {case.why}" for case in failed]

    def scores(self, name: str) -> dict[str, float]:
        return {case.id: case.scores[name] for case in self.cases if name in case.scores}

    def without_text(self, document_ids: Collection[str] | None) -> Self:
        """Without the text that drew on these documents. None means all text."""

        def erased(case: Result) -> Result:
            is_hit = document_ids is None or any(each in document_ids for each in case.documents)
            return replace(case, text=None, documents=()) if is_hit else case

        problems = () if document_ids is None else self.problems
        return replace(self, cases=tuple(map(erased, self.cases)), problems=problems)
