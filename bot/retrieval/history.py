"""A thread's history as part of a search. It needs no language model.

Earlier turns are blended in at a low weight. Pasting them in front of the question would drown
it whenever the subject changes.
"""

import re
from collections.abc import Sequence

from bot.documents.sentences import split_sentences
from bot.retrieval.filters import without_filters
from bot.retrieval.query import Exchange, WeightedText

_EXCHANGES = 3
_WEIGHT = 0.25
_DECAY = 0.5
_LONGEST = 600
_MARKER = re.compile(r"\[\d+\]")
_GO_ON = re.compile(
    r"(?:(?:yes|yeah|yep|sure|ok|okay|please|do|go on|go ahead|continue|(?:tell me )?more|why|"
    r"ja|bitte|oui|s[ií]|да|是的?|はい)(?: |$)){1,4}",
    re.IGNORECASE,
)


def history_texts(history: Sequence[Exchange]) -> list[WeightedText]:
    texts = []
    for age, exchange in enumerate(reversed(history[-_EXCHANGES:])):
        for said in (without_filters(exchange.question), _MARKER.sub("", exchange.answer)):
            if said.strip():
                texts.append(WeightedText(said[:_LONGEST], _WEIGHT * _DECAY**age))
    return texts


def accepted_offer(question: str, history: Sequence[Exchange]) -> str | None:
    """What a bare "yes" or "tell me more" asks for: the last subject, and any offer about it."""
    if not _GO_ON.fullmatch(" ".join(re.findall(r"\w+", question))):
        return None
    answered = [each for each in history if each.answer]
    if not answered:
        return None
    subject = accepted_offer(answered[-1].question, answered[:-1][-_EXCHANGES:])
    offers = [each for each in split_sentences(answered[-1].answer) if each.endswith("?")]
    return " ".join([subject or without_filters(answered[-1].question), *offers[-1:]])
