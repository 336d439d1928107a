"""Telling what is meant for the bot from what people say to each other.

Where these rules are wrong the bot stays quiet, and a mention still gets an answer.
"""

import re
from collections.abc import Sequence

from bot.answering.answer import Trace
from bot.answering.draft import Manner
from bot.answering.history import Said
from bot.answering.text.words import ends_in_question
from bot.retrieval.small_talk import is_small_talk, strip_chit_chat

_EMOJI = re.compile(r":[a-z0-9_+-]+:")
_NOT_WORDS = re.compile(r"```.*?```|`[^`]*`|https?://\S+", re.DOTALL)
_QUESTION_MARK = re.compile(r"[?？؟]")
_HELPING_VERB = r"is|are|was|were|do|does|did|can|could|should|would|will|may|must"
_QUESTION_OPENING = re.compile(
    rf"(?:(?:and|but|so|also)\W+)?(?:"
    rf"(?:what|where|when|who|why|how)(?:['’]s|\s+(?:{_HELPING_VERB}|about|if|to))|"
    rf"how\s+(?:many|much|long|often)|what\s+time|which\s+(?!is\b|means\b)\w+|"
    rf"(?:{_HELPING_VERB})\s+(?:i|we|there|any\w*|some(?:one|body))|"
    rf"(?:is|are|does)\s+(?:the|this|that|it|my|our)|"
    rf"explain|summari[sz]e)\b",
    re.IGNORECASE,
)
_APPEAL = re.compile(r"\b(?:any(?:one|body) knows?|tell me|I(?: was|['’]m| am) wondering)\b", re.I)
_TO_A_COLLEAGUE = re.compile(r"\b(?:did|have|are|were|will)(?:n['’]t)? you\b", re.IGNORECASE)
_COMPLAINT = re.compile(
    r"\W*(?:no\W+)?(?:(?:that|this|it)(?: answer)?(?:['’]s| is) |you(?:['’]re| are) )?"
    r"(?:wrong|incorrect|outdated|out of date|not (?:right|correct|true))(?: answer)?\W*",
    re.IGNORECASE,
)
_POINTER = re.compile(
    r"\W*(?:(?:(?:can|could) you )?(?:please )?"
    r"(?:answer|help(?: with)?|take|see) (?:this|that|above)(?: one| question)?)?"
    r"\W*(?:please\W*)?",
    re.IGNORECASE,
)
_POINTING_EMOJI = re.compile(r":(?:point_up(?:_2)?|arrow_up|question|eyes|skin-tone-\d):")
_LONGEST_POINTER = 100
_LEAST_QUESTION_CHARACTERS = 10


def is_question(text: str) -> bool:
    if is_small_talk(text):
        return False
    words = _EMOJI.sub(" ", _NOT_WORDS.sub(" ", text))
    if _QUESTION_MARK.search(words):
        return any(map(str.isalnum, words))
    return bool(_APPEAL.search(words) or _QUESTION_OPENING.match(strip_chit_chat(words)))


def is_new_question(text: str) -> bool:
    """Whether it can stand alone, which "lunch?" can't, and isn't "did you book the hotel?"."""
    is_personal = _TO_A_COLLEAGUE.search(text)
    return len(text) >= _LEAST_QUESTION_CHARACTERS and is_question(text) and not is_personal


def is_complaint(text: str) -> bool:
    """Whether it only says that the last answer was wrong."""
    return len(text) <= _LONGEST_POINTER and bool(_COMPLAINT.fullmatch(text))


def points_above(text: str) -> bool:
    """Whether a message asks nothing itself: it is empty, "^", or "can you answer this?"."""
    if len(text) > _LONGEST_POINTER:
        return False
    return bool(_POINTER.fullmatch(" ".join(_POINTING_EMOJI.sub(" ", text).split())))


def up_to_question(said: Sequence[Said]) -> list[Said]:
    """The thread as far as its latest question or, if it has none, its latest remark."""
    remarks = [
        at for at, each in enumerate(said) if not (points_above(each.text) or _is_aside(each))
    ]
    questions = [at for at in remarks if is_question(said[at].text)]
    return list(said[: max(questions or remarks, default=-1) + 1])


def is_follow_up(message: Said, before: Sequence[Said], traces: Sequence[Trace]) -> bool:
    """Whether the person who got the thread's last answer is still talking to the bot."""
    last = last_answer(traces)
    if last is None or last.asker != message.author or message.names_someone:
        return False
    answered_at = last.posted_as or last.place.message or ""
    since = [each for each in before if each.id > answered_at and not _is_aside(each)]
    if any(each.author != message.author or each.names_someone for each in since):
        return False
    return is_question(message.text) or (asks_back(last) and not since and not _is_aside(message))


def last_answer(traces: Sequence[Trace]) -> Trace | None:
    """The last that the whole thread saw."""
    return next((trace for trace in reversed(traces) if not trace.private), None)


def asks_back(trace: Trace) -> bool:
    return trace.answer.draft.manner is Manner.ASKED or ends_in_question(trace.answer.text)


def _is_aside(said: Said) -> bool:
    """Thanks, "+1" or an emoji."""
    rest = _EMOJI.sub("", said.text).replace("+1", "")
    return is_small_talk(said.text) or not any(map(str.isalnum, rest))
