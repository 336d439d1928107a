"""`add`, `list`, `show`, `edit` and `remove`."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING, Annotated

import typer

from bot.access import parse_scope
from bot.dates import parse_day
from bot.errors import BotError
from bot.words import count
from handlers.cli.arguments import (
    NEVER,
    as_recorded,
    check_day,
    check_day_or_never,
    check_scope,
    wrong_usage,
)
from handlers.cli.output import AsJson, complain, note, say, say_json, say_table
from handlers.cli.receipts import ReceiptPrinter
from handlers.cli.running import restore_lost_index, with_engine

if TYPE_CHECKING:
    from bot.documents.document import Document
    from bot.engine import Engine

Doc = Annotated[str, typer.Argument(metavar="DOC", help="An id, a source or a title.")]
ScopeOption = Annotated[
    str | None,
    typer.Option(
        help="Who may read it: everyone, company, workspace, channel:<id> or user:<id>.",
        callback=check_scope,
    ),
]
Expires = Annotated[
    str | None,
    typer.Option(help="The last day on which it is used, as YYYY-MM-DD.", callback=check_day),
]
Official = Annotated[
    bool | None, typer.Option("--official/--unofficial", help="Official ones win over notes.")
]
NO_DOCUMENTS = "There are no documents yet. Add some with `footnote add PATH_OR_URL`."
_MOST_SUGGESTED_FOR = 3


def add(
    sources: Annotated[
        list[str],
        typer.Argument(metavar="PATH_OR_URL...", help="Files, folders, repositories or URLs."),
    ],
    scope: ScopeOption = None,
    crawl: Annotated[bool, typer.Option("--crawl", help="Add a URL's whole site.")] = False,
    max_pages: Annotated[int | None, typer.Option(min=1, help="Where a crawl stops.")] = None,
    tag: Annotated[list[str] | None, typer.Option(help="A tag for each document.")] = None,
    expires: Expires = None,
    official: Official = None,
    replaces: Annotated[
        str | None, typer.Option(metavar="DOC", help="Remove this older one once these are in.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Add documents. Adding a source again replaces it."""

    async def work(engine: Engine) -> bool:
        from bot.documents.sources.source import size_of
        from bot.library.intake import terminal_addition
        from bot.library.rights import OPERATOR
        from bot.store.origins import Labels

        older = await _find(engine, replaces) if replaces else None
        labels = Labels(tuple(tag) if tag else None, _last_day(expires), official)
        addition = terminal_addition(scope, engine.settings, labels)
        await restore_lost_index(engine)
        with ReceiptPrinter("Adding", as_json) as printer:
            for name in sources:
                source = engine.sources.from_terminal(name, crawl=crawl, page_limit=max_pages)
                printer.expect(await size_of(source))
                async for receipt in engine.adder.add(source, addition):
                    printer.print(receipt)
        if older and not printer.failed and older.id not in {d.id for d in printer.documents}:
            await engine.manager.remove([older.id], OPERATOR)
            note(f"Removed {older.source}, which this replaces.")
        elif not as_json and len(printer.documents) <= _MOST_SUGGESTED_FOR:
            await _suggest_replacements(engine, printer.documents)
        return not printer.failed

    with_engine(work)


def list_documents(as_json: AsJson = False) -> None:
    """List every document."""

    async def work(engine: Engine) -> None:
        from bot.json_rows import document_row

        documents = await engine.records.documents.all()
        if as_json:
            for document in documents:
                say_json(document_row(document))
        elif documents:
            rows = ((d.id, d.title, d.scope, d.chunks, d.source) for d in documents)
            say_table(("id", "title", "scope", "passages", "source"), rows)
        else:
            note(NO_DOCUMENTS)

    with_engine(work)


def show(doc: Doc, as_json: AsJson = False) -> None:
    """Show a document as it was read, passage by passage."""

    async def work(engine: Engine) -> None:
        from bot.json_rows import shown_row

        document = await _find(engine, doc)
        await restore_lost_index(engine)
        chunks = await engine.index.chunks_of(document)
        if as_json:
            say_json(shown_row(document, chunks))
            return
        say(document.title, "bold")
        say(" · ".join([document.id, document.source, document.scope]))
        say(count(len(chunks), "passage"))
        for chunk in chunks:
            place = [" > ".join(chunk.section), f"page {chunk.page}" if chunk.page else ""]
            say(f"\n[{chunk.position + 1}] {' · '.join(filter(None, place))}", "cyan")
            say(chunk.text)

    with_engine(work)


def edit(
    doc: Doc,
    scope: ScopeOption = None,
    expires: Annotated[
        str | None, typer.Option(help="YYYY-MM-DD, or `never`.", callback=check_day_or_never)
    ] = None,
    official: Official = None,
    as_json: AsJson = False,
) -> None:
    """Change who may read a document, when it expires, or whether it is official."""
    if scope is None and expires is None and official is None:
        raise wrong_usage("Say what to change: --scope, --expires, --official or --unofficial.")

    async def work(engine: Engine) -> None:
        from bot.json_rows import document_row
        from bot.library.rights import OPERATOR

        ids = [(await _find(engine, doc)).id]
        await restore_lost_index(engine)
        if scope is not None:
            await engine.manager.rescope(ids, parse_scope(scope), OPERATOR)
        if expires is not None:
            await engine.manager.set_expiry(ids, _last_day(expires), OPERATOR)
        if official is not None:
            await engine.manager.set_official(ids, official, OPERATOR)
        for document in await engine.records.documents.by_ids(ids):
            say_json(document_row(document)) if as_json else say(f"Changed {document.source}")

    with_engine(work)


def remove(
    docs: Annotated[list[str], typer.Argument(metavar="DOC...", help="Ids, sources or titles.")],
    as_json: AsJson = False,
) -> None:
    """Remove documents, or all that came from a folder, site, repository or zip."""

    async def work(engine: Engine) -> bool:
        from bot.json_rows import document_row
        from bot.library.rights import OPERATOR

        found: dict[str, Document] = {}
        complete = True
        for name in docs:
            try:
                inside = await engine.finder.from_location(as_recorded(engine, name))
                found |= {each.id: each for each in inside or [await _find(engine, name)]}
            except BotError as error:
                complain(f"{name}: {error}")
                complete = False
        if found:
            await restore_lost_index(engine)
            await engine.manager.remove(found, OPERATOR)
        for document in found.values():
            say_json(document_row(document)) if as_json else say(f"Removed {document.source}")
        return complete

    with_engine(work)


async def _find(engine: Engine, name: str) -> Document:
    from bot.library.rights import OPERATOR

    path = as_recorded(engine, name)
    is_path = path != name and await engine.records.documents.named(path)
    return await engine.finder.find(path if is_path else name, OPERATOR)


def _last_day(expires: str | None) -> str | None:
    return None if expires is None or expires == NEVER else parse_day(expires)


async def _suggest_replacements(engine: Engine, added: list[Document]) -> None:
    from bot.library.rights import OPERATOR

    ids = {document.id for document in added}
    for document in added:
        for older in await engine.finder.like(document, OPERATOR):
            if older.id not in ids:
                command = shlex.join(["footnote", "remove", older.id])
                note(f"If this replaces {older.source}, run `{command}`.")
