"""Greetings and thanks: a message of nothing else needs no search, and a question loses them."""

import re

_GREETINGS = (
    r"hi+|hello+|hey+a?|hiya|howdy|yo|greetings|good (?:morning|afternoon|evening|day|night)|"
    r"how(?: are|['’]s) (?:you(?: doing)?|it going)(?: today)?|"
    r"hallo|guten (?:morgen|tag)|hola|buenos d[ií]as|bonjour|salut|ciao|привет|你好|こんにちは"
)
_THANKS = (
    r"(?:many )?thanks?(?: you| u)?(?: (?:a lot|a ton|so much|very much|again|in advance))?"
    r"(?: for (?:that|this|(?:the|your) (?:help|answer|info)))?|thx|ty|tia|cheers|"
    r"much appreciated|appreciate it|(?:good)?bye|see you|"
    r"danke(?: schön)?|vielen dank|(?:muchas )?gracias|merci(?: beaucoup)?|спасибо|谢谢|ありがとう"
)
_NAMES = r"there|all|everyone|team|folks|footnote|bot"
# Alone, these may accept an offer that the last answer made, so they count only beside thanks.
_APPROVAL = (
    r"ok(?:ay)?|great|cool|nice|perfect|awesome|got it|(?:that|this) (?:helps|helped|works|worked)|"
    r"makes sense|very helpful|no"
)
_EMOJI = re.compile(r":[a-z0-9_+-]+:|^\s*\+1\b|[\u2600-\u27bf\U0001f300-\U0001faff]")
_PLEASANTRY = re.compile(rf"\b(?:{_GREETINGS}|{_THANKS})(?:\s+(?:{_NAMES}))?\b", re.IGNORECASE)
_FILLER = re.compile(rf"\b(?:{_APPROVAL}|footnote)\b|\W", re.IGNORECASE)
_LONGEST = 200

# A greeting counts only before a pause or a question, so that "Hello World" stays.
_OPENING = re.compile(
    rf"^(?:{_PLEASANTRY.pattern}(?:\s*[,.!?]+\s+|\s+(?=(?:wh|how|can|do|is|are|i)\w*\b)))+"
    r"|^(?:quick|one more) question\s*[,.:]\s+",
    re.IGNORECASE,
)
_REQUEST = re.compile(
    r"^(?:(?:(?:can|could|would) you )?(?:please )?(?:tell me|let me know)(?: about)?|"
    r"(?:do you|does any(?:one|body)) know|I(?: was|['’]m| am) wondering|"
    r"I(?: would|['’]d) like to know|please),?\s+",
    re.IGNORECASE,
)
_CLOSING = re.compile(rf"(?<=[,.!?])\s(?:{_THANKS}|please)\W{{0,8}}$", re.IGNORECASE)


def is_small_talk(text: str) -> bool:
    """Whether there is a greeting, thanks or an emoji here, and no other word."""
    if len(text) > _LONGEST:
        return False
    words, emoji = _EMOJI.subn(" ", text)
    rest, pleasantries = _PLEASANTRY.subn(" ", " ".join(words.split()))
    if pleasantries:
        return not _FILLER.sub("", rest)
    return emoji > 0 and not re.search(r"[\w?？]", rest)


def strip_chit_chat(text: str) -> str:
    """The question without the politeness around it, which no document shares."""
    bare = _REQUEST.sub("", _OPENING.sub("", " ".join(text.split())))
    bare = _CLOSING.sub("", bare).rstrip(", ")
    return bare if re.search(r"\w", bare) else text
