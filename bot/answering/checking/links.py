"""Keeping out links and images that the model made up, or that a document told it to make."""

import html
import re

_REMOVED = "(link removed)"
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-f]{1,6}|colon|sol|period|commat);", re.I)
_INLINE = re.compile(
    r"(?P<image>!?)\[(?P<label>(?:[^\[\]]|\[[^\[\]]*\])*)\]\((?P<target>(?:[^()]|\([^()]*\))*)\)"
)
_REST = r"(?:[^\s<>\"`|()\[\]]|\([^\s()]*\))*(?<![.,;:!?*_'])"
_ADDRESS = re.compile(
    rf"(?:(?<![a-z])[a-z]{{2,12}}\\?:(?:\\?/){{2}}|\b(?:mailto|tel|data|javascript):(?=\w)|\bwww\.){_REST}"
    # Slack links a bare domain too. Endings that are common in file names need a path.
    rf"|(?<![\w.@-])[\w-]+(?:\.[\w-]+)*(?:\.[a-z]{{2,}}(?=[/?]\w)"
    rf"|\.(?:com|org|net|gov|edu|io|co|ai|app|dev|info|biz|xyz|ly|me|uk|de|ru|cn)\b){_REST}",
    re.I,
)
# What is left of Markdown's link syntax once the well-formed links have been judged.
_OTHER_SYNTAX = re.compile(r"(?<=\])(?=\(|:\s*\S*[./]\w)|(?<=<)(?=[a-z][\w+.-]+:)", re.I)


def without_links(text: str) -> str:
    return _ADDRESS.sub("", _INLINE.sub(r"\g<label>", text))


def only_links_from(text: str, sources: str) -> str:
    """An address must be in `sources` whole: a longer one could carry a secret away."""
    allowed = {_same_form(address) for address in _ADDRESS.findall(sources)}

    def address(match: re.Match[str]) -> str:
        return match[0] if _same_form(match[0]) in allowed else _REMOVED

    def prose(part: str) -> str:
        return _OTHER_SYNTAX.sub(" ", _ADDRESS.sub(address, part))

    def link(match: re.Match[str]) -> str:
        label, target = prose(match["label"]), match["target"].strip()
        if _ADDRESS.fullmatch(target) and _same_form(target) in allowed:
            return f"[{label}]({target})"
        return label.replace("[", "(").replace("]", ")")

    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    parts, start = [], 0
    for match in _INLINE.finditer(text):
        parts += [prose(text[start : match.start()]), link(match)]
        start = match.end()
    return "".join([*parts, prose(text[start:])])


def only_addresses_from(code: str, sources: str) -> str:
    """For code, where Markdown's syntax means nothing but Slack still links an address."""
    allowed = {_same_form(address) for address in _ADDRESS.findall(sources)}
    return _ADDRESS.sub(
        lambda match: match[0] if "://" not in match[0] or _same_form(match[0]) in allowed else "…",
        code,
    )


def _same_form(address: str) -> str:
    return re.sub(r"^(?:https?://)?(?:www\.)?", "", address, flags=re.I).rstrip("/")
