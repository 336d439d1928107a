"""A thread's earlier turns, as one audience may see them."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.access import Audience, Provenance
from bot.answering.answer import Trace
from bot.retrieval.query import Exchange
from bot.retrieval.small_talk import is_small_talk
from bot.store.documents import Documents

_MOST_TURNS = 12


@dataclass(frozen=True, slots=True)
class Said:
    """What a person wrote in a thread. Ids sort in the order of writing."""

    id: str
    author: str
    text: str
    names_someone: bool = False
    """Whether it mentions a person or a group, and so is addressed to them."""


@dataclass(frozen=True, slots=True)
class History:
    exchanges: tuple[Exchange, ...]
    provenance: Provenance


async def history_of(
    said: Sequence[Said], traces: Sequence[Trace], audience: Audience, documents: Documents
) -> History:
    """People's messages, each with the bot's answer if that is still current and open to all.

    Answers come from their traces and never from a message's text, which has no provenance.
    """
    # "Tell me more" after "thanks" is about the turn before that.
    said = [each for each in said if not is_small_talk(each.text)]
    if len(said) > _MOST_TURNS:
        # The first message usually names the subject.
        said = [said[0], *said[1 - _MOST_TURNS :]]
    exchanges, provenance = [], Provenance()
    for message in said:
        exchange = Exchange(message.text)
        # A private answer follows the channel's, and is the better one for its own reader.
        for trace in reversed([each for each in traces if each.place.message == message.id]):
            needed = trace.answer.provenance
            if trace.private:
                needed |= Provenance(frozenset({trace.place.scope}))
            if await documents.usable(needed, audience):
                answered = trace.answer.as_exchange()
                exchange = Exchange(message.text, answered.answer, answered.cited)
                if exchange.answer:
                    provenance |= needed
                break
        exchanges.append(exchange)
    return History(tuple(exchanges), provenance)
