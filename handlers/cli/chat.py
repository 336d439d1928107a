"""`chat`: a thread in the terminal."""

from __future__ import annotations

import sys
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from bot.access import WORKSPACE, Audience
from bot.documents.document import TERMINAL
from bot.errors import BotError
from handlers.cli.asking import Scopes, audience_of, print_answer
from handlers.cli.output import complain, note, say
from handlers.cli.prompt import read_line
from handlers.cli.running import restore_lost_index, with_engine

if TYPE_CHECKING:
    from bot.answering.answer import Trace
    from bot.engine import Engine

_HOW_TO = "Ask a question. /new starts another thread, /flag flags the last answer, /quit leaves."


def chat(scope: Scopes = None) -> None:
    """Ask questions and follow-ups, as in a Slack thread."""
    with_engine(lambda engine: converse(engine, audience_of(scope)))


async def converse(engine: Engine, audience: Audience) -> None:
    await restore_lost_index(engine)
    await engine.index.current()
    note(_HOW_TO)
    thread: list[Trace] = []
    prompt = "> " if sys.stdin.isatty() else ""
    while (line := await read_line(prompt)) not in (None, "/quit", "/exit"):
        try:
            if line == "/new":
                thread = []
            elif line == "/flag":
                await _flag_last(engine, thread)
            elif line.startswith("/") and line[1:].isalpha():
                note(_HOW_TO)
            elif line:
                thread.append(await _answer(engine, line, thread, audience))
        except BotError as error:
            complain(str(error))


async def _answer(engine: Engine, text: str, thread: list[Trace], audience: Audience) -> Trace:
    from bot.answering.answer import Place, Question, Trace
    from bot.answering.history import Said, history_of

    said = [Said(str(n), TERMINAL, trace.answer.question.text) for n, trace in enumerate(thread)]
    history = await history_of(said, thread, audience, engine.records.documents)
    question = Question(text, history.exchanges, history.provenance)
    answer = await engine.answerer.answer(question, audience)
    print_answer(answer)
    say()
    place = Place(TERMINAL, WORKSPACE, message=str(len(thread)))
    return Trace(answer, TERMINAL, place, datetime.now(UTC), private=False)


async def _flag_last(engine: Engine, thread: list[Trace]) -> None:
    if not thread:
        raise BotError("There is no answer to flag yet. Ask a question first.")
    await engine.records.traces.save(thread[-1])
    case = await engine.flagger.flag(thread[-1], TERMINAL)
    note(f"Saved as case {case.id} in {engine.eval_set.folder}.")
