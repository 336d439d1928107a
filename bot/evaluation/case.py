"""One case of the eval set, as it stands in its YAML file."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from bot.access import BROAD_SCOPES, Scope, is_user_scope, parse_scope
from bot.answering.answer import ERASED, Question, Trace
from bot.errors import BotError
from bot.retrieval.query import ChunkKey, Exchange


def _scope(text: str) -> Scope:
    try:
        return parse_scope(text)
    except BotError as error:
        raise ValueError(str(error)) from None


CheckedScope = Annotated[Scope, AfterValidator(_scope)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, data: Any) -> Any:
        """A key that was left empty has its default."""
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


class Turn(Part):
    question: str
    answer: str = ""
    cited: tuple[ChunkKey, ...] = ()


class CasePassage(Part):
    n: int
    document: str
    version: int
    position: int
    scope: CheckedScope
    source: str
    title: str
    section: str = ""
    page: int | None = None
    text: str


class Flag(Part):
    by: str
    at: datetime
    reason: str | None = None
    right_answer: str | None = None
    note: str | None = None


class Evidence(Part):
    """A document, by id, source or title, and a quote: both outlast a change of chunking."""

    document: str
    quote: str | None = None


class Expected(Part):
    """A reviewer's labels."""

    answer: str | None = None
    evidence: tuple[Evidence, ...] = ()
    decline: bool = False
    outdated: tuple[str, ...] = ()
    """The ids of documents that the answer must not cite."""


class Published(Part):
    """How `expected.answer` is offered as a verified answer."""

    question: str
    scope: CheckedScope


class Case(Part):
    format: int = Field(default=1, le=1)
    id: str = Field(pattern=r"^\w[\w.-]{0,99}$")
    status: Literal["open", "reviewed", "dismissed"] = "open"
    must_pass: bool = False
    question: str
    history: tuple[Turn, ...] = ()
    context: str = ""
    tags: tuple[str, ...] = ()
    query: str = ""
    rewritten: bool = False
    answer: str = ""
    citations: tuple[int, ...] = ()
    expected: Expected | None = None
    published: Published | None = None
    labelled_by: str | None = None
    """A reviewer's id, `terminal`, or `model` for a generated draft."""
    diagnosis: str | None = None
    flags: tuple[Flag, ...] = ()
    asker: str | None = None
    asked_at: datetime | None = None
    conversation: str | None = None
    question_scope: CheckedScope | None = None
    """What a reader needs in order to see the question."""
    shared: bool = False
    """Whether the asker of a private question has agreed that reviewers see it."""
    assigned_to: tuple[str, ...] = ()
    """The owners of the cited documents, who review a flag that no reviewer may read."""
    scopes: tuple[CheckedScope, ...] = tuple(sorted(BROAD_SCOPES))
    """Those that were searched. A replay searches the same."""
    needs: tuple[CheckedScope, ...] = ()
    """Those that the case drew on. A reader needs all of them."""
    documents: dict[str, int] = Field(default_factory=dict)
    """The versions that it drew on, by document id, through its history too."""
    passages: tuple[CasePassage, ...] = ()
    settings: dict[str, Any] = Field(default_factory=dict)

    @classmethod
    def of(cls, trace: Trace) -> Self:
        answer = trace.answer
        passages = (
            CasePassage(
                n=n,
                document=passage.document.id,
                version=passage.document.version,
                position=passage.chunk.position,
                scope=passage.document.scope,
                source=passage.document.source,
                title=passage.document.title,
                section=passage.section,
                page=passage.chunk.page,
                text=passage.text,
            )
            for n, passage in enumerate(answer.passages, 1)
        )
        history = (
            Turn(question=each.question, answer=each.answer, cited=each.cited)
            for each in answer.question.history
        )
        return cls(
            id=answer.id,
            question=answer.question.text,
            history=tuple(history),
            context=answer.question.context,
            tags=answer.question.tags,
            query=answer.query.text,
            rewritten=answer.query.rewritten,
            answer=answer.text,
            citations=answer.draft.citations,
            asker=trace.asker,
            asked_at=trace.created_at,
            conversation=trace.place.conversation,
            question_scope=trace.place.scope,
            scopes=tuple(sorted(answer.audience.scopes)),
            needs=tuple(sorted(trace.scopes)),
            documents={v.document_id: v.version for v in sorted(answer.provenance.versions)},
            passages=tuple(passages),
            settings=dict(answer.settings),
        )

    def as_question(self) -> Question:
        history = tuple(Exchange(turn.question, turn.answer, turn.cited) for turn in self.history)
        return Question(self.question, history, context=self.context, tags=self.tags)

    @property
    def cited(self) -> list[CasePassage]:
        return [each for n in self.citations for each in self.passages if each.n == n]

    @property
    def standalone(self) -> str:
        """The question as someone outside its thread would understand it best."""
        return self.query if self.rewritten else self.question

    @property
    def is_personal(self) -> bool:
        """Whether it was asked where only the asker could see it."""
        return self.question_scope is not None and is_user_scope(self.question_scope)

    @property
    def flagged_by(self) -> list[str]:
        return [flag.by for flag in self.flags]

    @property
    def is_private(self) -> bool:
        return not BROAD_SCOPES.issuperset(self.needs)

    @property
    def drawn_on(self) -> set[str]:
        evidence = self.expected.evidence if self.expected else ()
        return {*self.documents, *(each.document for each in evidence)}

    def changed(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def needing(self, *scopes: Scope) -> Self:
        return self.changed(needs=tuple(sorted({*self.needs, *scopes})))

    def with_scope_renamed(self, old: Scope, new: Scope) -> Self:
        def renamed(scopes: tuple[Scope, ...]) -> tuple[Scope, ...]:
            return tuple(sorted({*scopes} - {old} | {new})) if old in scopes else scopes

        published = self.published
        if published and published.scope == old:
            published = published.model_copy(update={"scope": new})
        return self.changed(
            scopes=renamed(self.scopes),
            needs=renamed(self.needs),
            question_scope=new if self.question_scope == old else self.question_scope,
            published=published,
            passages=tuple(
                each.model_copy(update={"scope": new}) if each.scope == old else each
                for each in self.passages
            ),
        )

    def without_person(self, user: str) -> Self:
        return self.changed(
            flags=tuple(flag for flag in self.flags if flag.by != user),
            labelled_by=None if self.labelled_by == user else self.labelled_by,
            assigned_to=tuple(each for each in self.assigned_to if each != user),
        )

    def without_earlier_answers(self) -> Self:
        """The case without its thread's answers, or the rewrite that was made from them."""
        history = tuple(Turn(question=turn.question) for turn in self.history)
        return self.changed(history=history, query=self.question, rewritten=False)

    def without(self, document_ids: set[str]) -> Self:
        """The case without these documents' text, or any that may have been derived from it."""
        expected = self.expected
        if expected and any(each.document in document_ids for each in expected.evidence):
            expected = None
        return self.without_earlier_answers().changed(
            answer=ERASED,
            citations=(),
            expected=expected,
            published=self.published if expected else None,
            documents={d: v for d, v in self.documents.items() if d not in document_ids},
            passages=tuple(p for p in self.passages if p.document not in document_ids),
        )
