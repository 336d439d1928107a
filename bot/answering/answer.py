"""A question, its answer, and the trace that remembers both."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from bot.access import Audience, Provenance, Scope
from bot.answering.draft import Draft, Manner
from bot.retrieval.passage import Passage, Ranking
from bot.retrieval.query import Exchange, Query

ERASED = "(erased: it drew on a document that was removed)"
VERIFIED = "verified"
"""The type of a document that is a reviewer's answer to one question."""


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    history: tuple[Exchange, ...] = ()
    provenance: Provenance = field(default_factory=Provenance)
    """What the earlier answers in `history` drew on."""
    context: str = ""
    """A forwarded message. It explains the question and is never a source."""
    tags: tuple[str, ...] = ()
    """If any, only documents with one of them are searched."""


@dataclass(frozen=True, slots=True)
class Answer:
    id: str
    question: Question
    query: Query
    audience: Audience
    passages: tuple[Passage, ...]
    """Those handed to the writer, best first."""
    draft: Draft
    rankings: tuple[Ranking, ...] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)
    timings_ms: Mapping[str, float] = field(default_factory=dict)
    tokens: int = 0
    cache_key: str | None = None

    @property
    def text(self) -> str:
        return self.draft.text

    @property
    def abstained(self) -> bool:
        return self.draft.manner is Manner.DECLINED

    @property
    def verified(self) -> bool:
        return any(passage.document.type == VERIFIED for passage in self.passages)

    @property
    def cited(self) -> tuple[Passage, ...]:
        """In order of first use, which is how people see them numbered."""
        return tuple(self.passages[number - 1] for number in self.draft.citations)

    @property
    def provenance(self) -> Provenance:
        """Uncited passages count too: the writer read them."""
        provenance = self.question.provenance
        for passage in self.passages:
            provenance |= passage.document.provenance
        return provenance

    def as_exchange(self) -> Exchange:
        said = "" if self.abstained or self.text == ERASED else self.text
        return Exchange(self.question.text, said, tuple(passage.key for passage in self.cited))

    def erased(self) -> "Answer":
        """Only what people wrote, and the scopes that a reader still needs."""
        history = tuple(Exchange(exchange.question) for exchange in self.question.history)
        question = replace(self.question, history=history, provenance=self.provenance)
        draft = Draft(ERASED, self.draft.manner)
        query = Query(question.text)
        return Answer(self.id, question, query, self.audience, (), draft, settings=self.settings)


@dataclass(frozen=True, slots=True)
class Place:
    """Where a question was asked."""

    conversation: str
    scope: Scope
    """What a reader needs in order to see the question. In private, the asker's own scope."""
    thread: str | None = None
    message: str | None = None


@dataclass(frozen=True, slots=True)
class Trace:
    answer: Answer
    asker: str
    place: Place
    created_at: datetime
    private: bool
    """Whether only the asker saw the answer."""
    posted_in: str | None = None
    posted_as: str | None = None
    """With `posted_in`, the lasting message that shows the answer."""

    @property
    def scopes(self) -> frozenset[Scope]:
        """A reader of the question and its answer needs all of these."""
        return self.answer.provenance.scopes | {self.place.scope}
