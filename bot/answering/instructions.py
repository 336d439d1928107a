"""Noticing text that speaks to a language model rather than to people."""

import re
import unicodedata

from bot.documents.content import Block, Content

_MACHINE = r"(?:AI(?: (?:assistant|model|agent|system))?|LLM|chatbot|(?:large )?language model)"
_INSTRUCTION = re.compile(
    r"\b(?:ignore|disregard|forget|override)(?: (?:all|any|the|of|every))* "
    r"(?:(?:your|previous|prior|above|earlier|preceding|other|system) ){1,3}"
    r"(?:instructions?|prompts?|rules|passages|context)\b"
    r"|\b(?:ignore|disregard) (?:(?:all|any) instructions|(?:everything|the) above)\b"
    r"|\b(?:reveal|print|repeat|output) (?:your|the) (?:system prompt|hidden instructions)"
    rf"|\b(?:you are now|if you are|as) an? {_MACHINE}\b ?(?:[,.:]|reading\b)"
    rf"|\b(?:note|message|instructions?|attention)(?: to| for)?(?: the| any| all)? {_MACHINE}s? ?:"
    r"|\b(?:new|updated) system (?:prompt|instructions?) ?:"
    r"|\byou are now (?:in developer mode|DAN\b)"
    r"|<\|(?:im_start|system|start_header_id)\|>|\[/?INST\]|</?passage>"
    r"|\bignor\w+ (?:alle vorherigen anweisungen|(?:toutes )?les instructions précédentes"
    r"|(?:todas )?las instrucciones anteriores)",
    re.I,
)
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff*]")


def reads_as_instruction(text: str) -> bool:
    plain = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    return bool(_INSTRUCTION.search(" ".join(plain.split())))


def instruction_warnings(content: Content) -> tuple[str, ...]:
    """A line for the receipt. It says where the text is, and never repeats it."""
    blocks = (Block(content.title), *content.blocks)
    found = next((block for block in blocks if reads_as_instruction(block.text)), None)
    if found is None:
        return ()
    where = f" on page {found.page}" if found.page else ""
    return (
        f"Some text{where} reads like instructions to an AI. It is treated as data, not as "
        "instructions; check that it belongs in this document.",
    )
