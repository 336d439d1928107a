"""A team's acronyms: a question that has one form is searched with the other too."""

import re
from collections.abc import Mapping

_SHORTEST_IN_ANY_CASE = 3


def apply_glossary(text: str, glossary: Mapping[str, str]) -> str:
    additions = []
    for term, meaning in glossary.items():
        has_term, has_meaning = _mentions(text, term), _mentions(text, meaning)
        if has_term != has_meaning:
            additions.append(meaning if has_term else term)
    return f"{text} ({', '.join(additions)})" if additions else text


def _mentions(text: str, phrase: str) -> bool:
    # People type "pto" for PTO, but "it" is seldom IT.
    flags = re.IGNORECASE if len(phrase) >= _SHORTEST_IN_ANY_CASE else re.NOFLAG
    plural = "s?" if flags else ""
    return bool(re.search(rf"(?<!\w){re.escape(phrase)}{plural}(?!\w)", text, flags))
