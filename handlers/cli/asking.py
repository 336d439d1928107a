"""`ask` and `search`."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.access import BROAD_SCOPES, Audience, parse_scope
from bot.words import clip
from handlers.cli.arguments import check_scope, wrong_usage
from handlers.cli.batch import run_batch
from handlers.cli.documents import NO_DOCUMENTS
from handlers.cli.output import AsJson, note, say, say_json
from handlers.cli.running import restore_lost_index, with_engine

if TYPE_CHECKING:
    from bot.answering.answer import Answer, Question
    from bot.engine import Engine
    from bot.json_rows import Row
    from bot.retrieval.passage import Passage

Scopes = Annotated[
    list[str] | None,
    typer.Option(
        "--scope",
        help="A scope to search besides everyone, company and workspace.",
        callback=check_scope,
    ),
]
Batch = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="JSON Lines with id, question and history. Prints JSON."),
]


def ask(
    question: Annotated[list[str] | None, typer.Argument(metavar="QUESTION")] = None,
    scope: Scopes = None,
    batch: Batch = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question from the documents, with citations."""

    async def respond(engine: Engine, asked: Question) -> Row:
        from bot.json_rows import answer_row

        answer = await engine.answerer.answer(asked, audience_of(scope))
        if not (as_json or batch):
            print_answer(answer)
        return answer_row(answer)

    _run(respond, question, batch, as_json)


def search(
    query: Annotated[list[str] | None, typer.Argument(metavar="QUERY")] = None,
    k: Annotated[int | None, typer.Option("-k", min=1, max=1000, help="How many.")] = None,
    scope: Scopes = None,
    batch: Batch = None,
    as_json: AsJson = False,
) -> None:
    """Find the passages that best match a query."""

    async def respond(engine: Engine, asked: Question) -> Row:
        from bot.json_rows import search_row

        found = await engine.answerer.search(asked, audience_of(scope), k)
        if not (as_json or batch):
            _print_passages(found.retrieval.passages)
        return search_row(found.query, found.retrieval.passages, found.timings_ms)

    _run(respond, query, batch, as_json)


def audience_of(more_scopes: Sequence[str] | None) -> Audience:
    return Audience(BROAD_SCOPES | set(map(parse_scope, more_scopes or ())))


def print_answer(answer: Answer) -> None:
    from bot.answering.citations import renumber
    from bot.answering.source_list import nearest_documents
    from handlers.markdown import plain

    say(plain(renumber(answer.text, answer.draft.citations)))
    if answer.cited:
        say()
    for number, passage in enumerate(answer.cited, 1):
        say(_source_line(number, passage), "cyan")
    if nearest := nearest_documents(answer):
        note("Nearest documents: " + "; ".join(document.title for document in nearest))
    if answer.query.rewritten:
        note(f"Searched for: {answer.query.text}")
    for notice in answer.draft.notices:
        note(notice)


def _run(
    respond: Callable[[Engine, Question], Awaitable[Row]],
    words: list[str] | None,
    batch: Path | None,
    as_json: bool,
) -> None:
    text = " ".join(words or ())
    if bool(text.strip()) == bool(batch):
        raise wrong_usage("Give either a question or --batch FILE.")

    async def work(engine: Engine) -> bool:
        from bot.json_rows import question_of

        await restore_lost_index(engine)
        await engine.index.current()
        if not await engine.records.documents.scopes_in_use():
            note(NO_DOCUMENTS)
        if batch:
            await engine.models.warm_up()
            return await run_batch(
                batch, "Questions", lambda row: respond(engine, question_of(row))
            )
        row = await respond(engine, question_of({"question": text}))
        if as_json:
            say_json(row)
        return True

    with_engine(work)


def _print_passages(passages: Sequence[Passage]) -> None:
    for number, passage in enumerate(passages, 1):
        say(_source_line(number, passage), "cyan")
        say(f"{clip(passage.text, 400)}\n")
    if not passages:
        note("Nothing matches.")


def _source_line(number: int, passage: Passage) -> str:
    from bot.answering.source_list import details

    document = passage.document
    return " · ".join(
        [f"[{number}] {document.title}", *details(passage), document.url or document.source]
    )
