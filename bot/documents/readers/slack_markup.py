"""Slack's message markup as plain text."""

import re
from collections.abc import Mapping

_TOKEN = re.compile(r"<([^<>|\s]+)(?:\|([^<>]*))?>|&(amp|lt|gt);")
_ENTITY = re.compile(r"&(amp|lt|gt);")
_CHARACTERS = {"amp": "&", "lt": "<", "gt": ">"}


def plain_text(text: str, names: Mapping[str, str]) -> str:
    """`names` maps user and channel ids to names. What was typed as `&lt;@U1&gt;` is no mention."""

    def replace(token: re.Match[str]) -> str:
        if token[3]:
            return _CHARACTERS[token[3]]
        return _shown(_unescape(token[1]), _unescape(token[2] or ""), names)

    return _TOKEN.sub(replace, text)


def _unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: _CHARACTERS[entity[1]], text)


def _shown(target: str, label: str, names: Mapping[str, str]) -> str:
    sigil, name = target[0], target[1:]
    if sigil in "@#":
        return sigil + (names.get(name) or label.lstrip(sigil) or name)
    if sigil == "!":
        return label or "@" + names.get(name.rpartition("^")[2], name.partition("^")[0])
    address = target.removeprefix("mailto:").removeprefix("tel:")
    if not label or label in (address, address.partition("://")[2]):
        return address
    return f"{label} ({address})"
