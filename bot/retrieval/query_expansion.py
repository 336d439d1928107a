"""More to search for, written by the language model. If it fails, the search goes on without."""

import logging
import re
from dataclasses import dataclass

from bot.models.chat import ChatError, ChatModel

logger = logging.getLogger(__name__)

_MOST_REPHRASINGS = 3
_LONGEST_QUERY = 300
_LONGEST_PASSAGE = 1000
# The answer has yet to be written, out of the same allowance of time.
_TIMEOUT_SECONDS = 8.0
_LIST_MARKER = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")

_REPHRASE = (
    f"Write {_MOST_REPHRASINGS} other ways to search a team's documents for the answer to the "
    "user's question, using different words. Write one a line, and nothing else."
)
_IMAGINE = (
    "Write the two or three sentences of a team's document that would answer the user's "
    "question. Invent plausible details. Write nothing else."
)


@dataclass(frozen=True, slots=True)
class Imagined:
    rephrasings: tuple[str, ...] = ()
    passage: str = ""


async def rephrasings(chat: ChatModel, question: str) -> list[str]:
    """Multi-query: the same question in other words."""
    lines = query_lines(await ask(chat, _REPHRASE, question))
    return [line for line in lines if line.casefold() != question.casefold()][:_MOST_REPHRASINGS]


async def imagined_passage(chat: ChatModel, question: str) -> str:
    """HyDE (Gao and others, 2022): a made-up answer, which lies nearer to the real one."""
    return (await ask(chat, _IMAGINE, question)).strip()[:_LONGEST_PASSAGE]


async def ask(chat: ChatModel, system: str, user: str) -> str:
    try:
        return await chat.complete(system, user, timeout_seconds=_TIMEOUT_SECONDS)
    except ChatError as error:
        logger.warning("Searching without the language model, which %s.", error.problem)
        return ""


def query_lines(reply: str) -> list[str]:
    """The distinct lines that could be queries, without list markers or a line of preamble."""
    lines = (_LIST_MARKER.sub("", line).strip(' \t"“”*') for line in reply.splitlines())
    usable = (line for line in lines if 0 < len(line) <= _LONGEST_QUERY and line[-1] != ":")
    return list(dict.fromkeys(usable))
