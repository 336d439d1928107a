"""`forget`."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from bot.words import count
from handlers.cli.output import AsJson, complain, note, say, say_json
from handlers.cli.running import with_engine

if TYPE_CHECKING:
    from bot.engine import Engine
    from bot.operations.forgetting import Holdings


def forget(
    user: Annotated[str, typer.Argument(help="A Slack member ID, or a full name.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Erase without asking.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show a person's questions, cases and private documents in numbers, then erase them."""
    found: list[Holdings] = []

    async def preview(engine: Engine) -> None:
        from bot.operations.forgetting import find_user, holdings_of

        found.append(await holdings_of(engine, await find_user(engine, user)))

    async def erase(engine: Engine) -> None:
        from bot.operations import forgetting

        await forgetting.forget(engine, holdings.user)

    with_engine(preview)
    [holdings] = found
    for line in _preview(holdings):
        note(line) if as_json else say(line)
    if agreed := yes or _agrees():
        with_engine(erase)
    if as_json:
        say_json(asdict(holdings) | {"erased": agreed})
    elif agreed:
        say("Erased. Backups that were made earlier still hold it.")
    if not agreed:
        note("Nothing was erased. To erase without being asked, add --yes.")
    elif holdings.unreadable_cases:
        complain("These files of the eval set can't be read. Correct them and run this again:")
        for problem in holdings.unreadable_cases:
            complain(problem)
        raise typer.Exit(1)


def _preview(holdings: Holdings) -> list[str]:
    who = f"{holdings.name} ({holdings.user})" if holdings.name else holdings.user
    lines = [
        f"Forgetting {who} erases:",
        f"  {count(holdings.questions, 'question')}, with the answers",
        f"  their part in {count(holdings.cases, 'case')} (one that they asked goes entirely)",
        f"  {count(holdings.private_documents, 'private document')}",
        f"  {count(holdings.jobs, 'job')}, and all cached thread history",
    ]
    if holdings.shared_documents:
        lines.append(f"It keeps {count(holdings.shared_documents, 'document')} that they shared.")
    return lines


def _agrees() -> bool:
    try:
        return typer.confirm("Erase them? This can't be undone.", err=True)
    except typer.Abort:
        note("")
        return False
