"""Reviewing flags at the terminal, a question at a time."""

import getpass
from collections.abc import Sequence
from contextlib import suppress

from bot.access import parse_scope
from bot.answering.source_list import details
from bot.engine import Engine
from bot.errors import BotError
from bot.library.rights import OPERATOR
from bot.retrieval.passage import Passage
from bot.review import corrections
from bot.review.corrections import Proposal, Wording
from bot.review.desk import Desk
from bot.review.diagnosis import advice
from bot.review.news import leave_news
from bot.review.sight import Sight, Viewer
from bot.review.verified import Standing
from bot.words import clip
from handlers.cli.output import complain, note, say
from handlers.cli.prompt import read_line

_CHOICES = (
    "[a]nswer, [p]ick the right passage, should [d]ecline, [o]ut of date, [m]ust pass, "
    "dismi[s]s, [n]ext, [q]uit"
)
_CHOICES_IF_SUSPENDED = "[c]onfirm, [r]emove, [n]ext, [q]uit"
_NEXT = ("n", "next")
_NO_SUCH_CHOICE = "Type one of the letters in brackets."


class _QuitError(Exception):
    """Each choice is saved as it is made, so nothing is lost."""


async def review_all(engine: Engine, case_ids: Sequence[str]) -> None:
    suspended = await engine.verified.suspended()
    with suppress(_QuitError):
        for number, case_id in enumerate(case_ids, 1):
            note(f"Flag {number} of {len(case_ids)}")
            await _review(engine, case_id)
        for standing in suspended:
            await _confirm(engine, standing)
        note("Nothing else is waiting." if case_ids or suspended else "No flag is open.")


async def review_one(engine: Engine, case_id: str) -> None:
    if await engine.eval_set.get(case_id) is None:
        raise BotError("I found no such case. `footnote flags` lists them.")
    with suppress(_QuitError):
        await _review(engine, case_id)


async def _review(engine: Engine, case_id: str) -> None:
    desk = _desk(engine)
    seen = await desk.open(case_id)
    _show(seen)
    while (choice := await _ask_choice(_CHOICES)) not in _NEXT:
        try:
            await _act(engine, desk, seen, choice)
        except BotError as error:
            complain(str(error))
            continue
        await leave_news(engine.records.jobs, case_id)
        seen = await desk.open(case_id)
        say(_verdict(seen), "green")
        if seen.case.status == "dismissed":
            return


async def _act(engine: Engine, desk: Desk, seen: Sight, choice: str) -> None:
    case = seen.case
    match choice:
        case "a" | "answer":
            wording = await _wording(engine, await desk.propose(case.id))
            await desk.write_answer(case.id, wording)
        case "p" | "pick":
            found = await desk.search(await _ask("Search for", case.standalone))
            _show_passages(found)
            await desk.pick(case.id, found[await _choose("The right passage", len(found))].key)
        case "d" | "decline":
            await desk.decline(case.id)
        case "o" | "out of date":
            place = await _choose("The passage whose document is out of date", len(seen.passages))
            await desk.mark_outdated(case.id, seen.passages[place].document)
        case "m" | "must pass":
            await desk.set_must_pass(case.id, not case.must_pass)
        case "s" | "dismiss":
            await desk.dismiss(case.id)
        case _:
            raise BotError(_NO_SUCH_CHOICE)


async def _confirm(engine: Engine, standing: Standing) -> None:
    proposal = await corrections.proposal_to_confirm(engine, standing)
    document_id = standing.verified.document.id
    say(f"Suspended, because a source has changed or gone: {proposal.question}", "bold")
    say(f"Answer: {proposal.answer}")
    _show_passages(proposal.passages)
    while (choice := await _ask_choice(_CHOICES_IF_SUSPENDED)) not in _NEXT:
        try:
            if choice in ("c", "confirm"):
                wording = await _wording(engine, proposal)
                if case := await _desk(engine).confirm(document_id, wording):
                    await leave_news(engine.records.jobs, case.id)
            elif choice in ("r", "remove"):
                await engine.manager.remove([document_id], OPERATOR)
            else:
                raise BotError(_NO_SUCH_CHOICE)
            return
        except BotError as error:
            complain(str(error))


def _desk(engine: Engine) -> Desk:
    try:
        author = getpass.getuser()
    except (KeyError, OSError):
        author = "a reviewer"
    return Desk(engine, Viewer(OPERATOR), author)


async def _wording(engine: Engine, proposal: Proposal) -> Wording:
    question = await _ask("The question, as its readers will see it", proposal.question)
    answer = await _ask("The answer", proposal.answer)
    scopes = corrections.scopes_for(engine, proposal, OPERATOR)
    while True:
        typed = await _ask(f"Who gets it ({', '.join(scopes)})", scopes[0])
        with suppress(BotError):
            if corrections.allows(proposal.needs, scope := parse_scope(typed)):
                return Wording(question, answer, scope)
        complain("That isn't a scope that its sources allow. Type one of those listed.")


def _show(seen: Sight) -> None:
    case = seen.case
    say(f"{case.id}: {case.question}", "bold")
    if case.is_personal and not case.shared:
        say("It was asked in private, and the asker hasn't shared it with reviewers.", "yellow")
    for turn in case.history:
        say(f"Earlier: {clip(turn.question, 200)}")
    say(f"Searched for: {case.query}")
    say(f"Answer: {case.answer}")
    for number, passage in enumerate(seen.passages, 1):
        cited = f" (cited as [{passage.n}])" if passage.n in case.citations else ""
        say(f"  {number}. {passage.title}{cited}: {clip(passage.text, 400)}", "dim")
    for flag in case.flags:
        right = flag.right_answer and f"right answer: {flag.right_answer}"
        say("; ".join(filter(None, [f"Flagged by {flag.by}", flag.reason, right, flag.note])))
    if case.status != "open":
        say(_verdict(seen), "green")


def _show_passages(passages: Sequence[Passage]) -> None:
    for number, passage in enumerate(passages, 1):
        name = " · ".join([passage.document.title, *details(passage)])
        say(f"  {number}. {name}: {clip(passage.text, 400)}", "dim")


def _verdict(seen: Sight) -> str:
    case = seen.case
    parts = [f"{case.status.capitalize()}{', must pass' if case.must_pass else ''}."]
    if case.published:
        parts.append(f"Its answer is published to {case.published.scope}.")
    if case.diagnosis:
        parts.append(f"Diagnosis: {case.diagnosis}. {advice(case.diagnosis)}")
    return " ".join(parts)


async def _choose(what: str, among: int) -> int:
    """A place in the list that was just shown, from 0."""
    if not among:
        raise BotError("There is no passage to choose from.")
    typed = await _ask(f"{what} (1 to {among})")
    if typed not in map(str, range(1, among + 1)):
        raise BotError(f"That isn't a number from 1 to {among}, so nothing was changed.")
    return int(typed) - 1


async def _ask(prompt: str, default: str = "") -> str:
    line = await read_line(f"{prompt} [{clip(default, 200)}]: " if default else f"{prompt}: ")
    if line is None:
        note("")
        raise _QuitError
    return line or default


async def _ask_choice(choices: str) -> str:
    choice = (await _ask(choices, "n")).casefold()
    if choice in ("q", "quit"):
        raise _QuitError
    return choice
