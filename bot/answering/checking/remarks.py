"""Sentences of a reply that state no fact, and so have no source."""

import re
from collections.abc import Sequence

from bot.answering.checking.evidence import plain_claim
from bot.answering.checking.layout import Part
from bot.answering.prompt import NO_ANSWER
from bot.answering.text.figures import Figure, stated_figures
from bot.answering.text.statements import Kind
from bot.answering.text.words import ends_in_question, negated_terms, share, terms

_SOURCES = r"(?:passages?|documents?|documentation|sources?|context|text)"
_ADMISSION = re.compile(
    rf"{NO_ANSWER}|^no answer\W*$|^(?:(?:however|unfortunately|sorry|but"
    r"|I(?:'m| am) (?:sorry|afraid)"
    r"|I apologi[sz]e),? ){0,3}"
    r"(?:I (?:do not|don't|cannot|can't|could not|couldn't|am unable to|did not|didn't) "
    r"(?:know|have|find|see|answer|help|provide|tell)|I have no information"
    rf"|(?:the|these|those) (?:\w+ )?{_SOURCES} (?:\w+ )?(?:do|does)(?: not|n't) "
    r"(?:\w+ly )?(?:say|mention|cover|contain|provide|specify|state|answer|include|address)"
    r"|there is no (?:\w+ )?(?:information|mention))",
    re.I,
)
_COURTESY = re.compile(
    r"(?:sure|of course|certainly|(?:good|great) question|hi|hello|thanks|sorry|you're welcome"
    r"|(?:yes, )?(?:you(?:'re| are) (?:right|correct)|of course)"
    r"|I (?:apologi[sz]e|am sorry|understand) (?:for |if )?[a-z ]{0,40}(?:confusion|mistake)[a-z ]*"
    r"|(?:I )?hope (?:this|that) helps|(?:please )?let me know if [a-z ]+)\W*",
    re.I,
)
_YES_OR_NO = re.compile(r"\W*(?:yes|no|correct|not quite|oui|non|ja|nein|sí)\W*", re.I)
_SIGNPOSTS = terms(
    "answer summary details steps following follows found find note example option way know say "
    "need source document passage policy differ disagree conflict version run use command item "
    "value description name date amount main key point overview"
)


def is_admission(sentence: str) -> bool:
    """Such as "The passages don't say", with nothing slipped in after it."""
    text = sentence.replace("’", "'")
    found = _ADMISSION.search(text)
    return bool(found and not re.search(r"\b(?:but|however|although)\b|;", text[found.end() :]))


def is_remark(sentence: str, known: Sequence[Figure] = ()) -> bool:
    """A figure makes it a claim, unless it is one of those known."""
    if any(not any(map(figure.is_given_by, known)) for figure in stated_figures(sentence)):
        return False
    is_courtesy = bool(_COURTESY.fullmatch(sentence.replace("’", "'")))
    return is_courtesy or is_admission(sentence) or ends_in_question(sentence)


def leads_in(part: Part, known: frozenset[str]) -> bool:
    """Whether it only introduces what follows, in the words of the question or the sources."""
    if _YES_OR_NO.fullmatch(part.text):
        return True
    if part.kind not in (Kind.HEADING, Kind.LABEL) and not part.text.rstrip("*").endswith(":"):
        return False
    claim = plain_claim(part.text)
    if negated_terms(claim) or stated_figures(claim):
        return False
    return part.kind is Kind.LABEL or share(terms(claim) - _SIGNPOSTS, known) >= 0.5
