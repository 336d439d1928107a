"""Fenced and inline code in Markdown, inside which a `[1]` is no marker."""

import re
from collections.abc import Callable

_FENCE = r"^[ \t]*(?P<fence>`{3,}|~{3,})[^`\n]*$(?s:.*?)(?:^[ \t]*(?P=fence)[`~]*[ \t]*$|\Z)"
FENCED = re.compile(_FENCE, re.M)
CODE = re.compile(rf"{_FENCE}|(?<![`\\])(?P<ticks>`+)(?!`)[^\n]+?(?<!`)(?P=ticks)(?!`)", re.M)


def outside_code(text: str, change: Callable[[str], str]) -> str:
    """Apply `change` to each stretch of text that is neither fenced nor inline code."""
    parts, start = [], 0
    for code in CODE.finditer(text):
        parts += [change(text[start : code.start()]), code[0]]
        start = code.end()
    return "".join([*parts, change(text[start:])])


def fenced(code: str) -> str:
    """As one block with a closed fence, whether it came with that, an open one or none."""
    # An open fence runs on into the line that is added here.
    block = FENCED.match(f"{code}\n.")
    if block and block.end() == len(code):
        return code
    if block and block.end() > len(code):
        return f"{code}\n{block['fence']}"
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{ticks}\n{code}\n{ticks}"


def escape_stray_fences(prose: str) -> str:
    """So that an unpaired backtick or a fence can't turn what follows into code."""
    is_balanced = prose.count("`") % 2 == 0 and "```" not in prose
    return (prose if is_balanced else prose.replace("`", "\\`")).replace("~~~", "\\~~~")
