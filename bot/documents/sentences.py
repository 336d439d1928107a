"""Where sentences end, in any script, by punctuation and line breaks alone."""

import re
from collections.abc import Iterator

_CLOSERS = "\"'”’»)\\]*_」』）】"
_ENDING = re.compile(
    rf"(?P<unspaced>[。！？｡]+[{_CLOSERS}]*)"
    # French sets a space before a closing guillemet.
    rf"|(?P<spaced>[.!?…؟۔।॥።։။។](?:[{_CLOSERS}]|[ \u00a0\u202f]»){{0,4}})(?=\s)"
    r"|(?P<line>\n)"
)
_NEXT = re.compile(r"\s*(\S?)")
_LAST_WORD = re.compile(r"[\w.]*$")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]|[^\W\d_]")
_ITEM_NUMBER = re.compile(r"[\s#>*-]*(?:\d{1,3}(?:\.\d{1,3})*|[a-zA-Z]|[ivxIVX]{1,4})")
_CAPITALISED = re.compile(r"\s*(\w+)(\.?)")
_NEVER_LAST = re.compile(
    r"mrs?|ms|drs?|prof|sra?|st|mt|mme|mlle|hr|vs|cf|e\.g|i\.e|z\.b|d\.h|bzw|ggf|vgl|"
    r"approx|incl|excl|inkl|zzgl|esp|viz|gov|sen|rev|lt|sgt|capt|ул|им",
    re.IGNORECASE,
)
_BEFORE_A_NUMBER = re.compile(
    r"nos?|nr|figs?|pp?|vol|sec|art|abs|ch|eq|ca|max|min|tel|ext|ref|para|al|est|rs|"
    r"jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|стр|рис",
    re.IGNORECASE,
)
_SELDOM_LAST = re.compile(r"inc|ltd|co|corp|dept|jr|ave|univ", re.IGNORECASE)
_OPENER = re.compile(
    r"The|A|An|It|Its|This|That|These|Those|We|You|Your|They|He|She|I|If|In|On|For|To|But|"
    r"When|There|Please|However|After|All|Then|Our|Do|No"
)
_GERMAN_MONTH = re.compile(
    r"\s+(?:Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember)\b"
)
_LOOK_BACK = 24


def split_sentences(text: str) -> list[str]:
    """The sentences of `text` as exact substrings: only the space between them is dropped.

    A line break also ends one, unless the next line carries on in lower case.
    """
    sentences = []
    start = 0
    for end in (*sentence_ends(text), len(text)):
        if sentence := text[start:end].strip():
            sentences.append(sentence)
        start = end
    return sentences


def sentence_ends(text: str) -> Iterator[int]:
    """The offset just past each sentence."""
    resume = 0
    for ending in _ENDING.finditer(text):
        if ending.start() < resume:
            continue
        after = _NEXT.match(text, ending.end())
        assert after is not None
        resume = after.start(1)
        gap, following = text[ending.start() : resume], after[1]
        if ending["unspaced"] or gap.count("\n") > 1:
            yield ending.end()
        elif "\n" in gap:
            if ending["spaced"] or not following.islower():
                yield ending.end()
        elif _ends_sentence(text, ending, following):
            yield ending.end()


def _ends_sentence(text: str, ending: re.Match[str], following: str) -> bool:
    before = text[max(0, ending.start() - _LOOK_BACK) : ending.start()]
    if following.islower() or following in ",;:.!?":
        return False
    if ending[0] != ".":
        return True
    line = before.rpartition("\n")[2]
    if len(line) < _LOOK_BACK and _ITEM_NUMBER.fullmatch(line):
        return False
    last = _LAST_WORD.search(before)
    word = last[0] if last else ""
    if _NEVER_LAST.fullmatch(word):
        return False
    if following.isdigit() or following == "(":
        return not (_BEFORE_A_NUMBER.fullmatch(word) or _INITIALS.fullmatch(word))
    if _INITIALS.fullmatch(word) or _SELDOM_LAST.fullmatch(word):
        opener = _CAPITALISED.match(text, ending.end())
        return bool(opener and _OPENER.fullmatch(opener[1]) and not opener[2])
    return not (word.isdigit() and len(word) <= 2 and _GERMAN_MONTH.match(text, ending.end()))
