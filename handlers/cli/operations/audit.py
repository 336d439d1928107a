"""`audit`."""

from __future__ import annotations

from dataclasses import asdict
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from bot.dates import parse_day
from handlers.cli.arguments import as_recorded, check_day
from handlers.cli.output import AsJson, note, say_json, say_table
from handlers.cli.running import with_engine

if TYPE_CHECKING:
    from bot.engine import Engine
    from bot.store.audit import AuditEntry


def audit(
    doc: Annotated[
        str | None, typer.Argument(help="Only this document: an id, a source or a file's name.")
    ] = None,
    user: Annotated[
        str | None, typer.Option(help="Only what this Slack id, `terminal` or `footnote` did.")
    ] = None,
    since: Annotated[
        str | None, typer.Option(help="Only from this day on: YYYY-MM-DD.", callback=check_day)
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many, from the latest.")] = 200,
    as_json: AsJson = False,
) -> None:
    """Show who added, re-scoped or removed what, oldest first."""
    start = datetime.fromisoformat(parse_day(since)).replace(tzinfo=UTC) if since else None

    async def work(engine: Engine) -> None:
        names = [] if doc is None else [doc, as_recorded(engine, doc)]
        found = await engine.records.audit.latest(limit + 1, names=names, actor=user, since=start)
        entries = found[-limit:]
        if as_json:
            for entry in entries:
                say_json(asdict(entry) | {"at": entry.at.isoformat(timespec="seconds")})
        elif entries:
            await _show(engine, entries)
        else:
            note("The audit trail has nothing of that kind.")
        if len(found) > limit:
            note("There are earlier entries. A higher --limit shows them.")

    with_engine(work)


async def _show(engine: Engine, entries: list[AuditEntry]) -> None:
    people = await engine.records.people.seen_since({entry.actor for entry in entries}, 0)
    names = {each.id: f"{each.name} ({each.id})" for each in people.values() if each.name}
    rows = []
    for each in entries:
        when, who = f"{each.at:%Y-%m-%d %H:%M}", names.get(each.actor, each.actor)
        rows.append((when, who, each.action, each.document_id, each.source, each.detail))
    say_table(("when (UTC)", "who", "what", "id", "source", "detail"), rows)
