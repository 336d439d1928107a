"""The `[n]` markers in an answer: reading them, tidying them, and numbering them for people.

In a finished draft every marker is a single `[n]` outside code. It follows a space, punctuation
or another marker, never a word, and a source's own `[12]` is escaped as `\\[12\\]`.
"""

import re
from collections.abc import Iterable, Sequence

from bot.answering.text.code import CODE, escape_stray_fences, outside_code

_RANGE = r"\d{1,3}(?: ?[-–] ?\d{1,3})?"
_LABEL = r"(?:\^|(?:sources?|passages?) )?"
_ONE = rf"[\[【]{_LABEL}{_RANGE}(?: ?[,;] ?{_LABEL}{_RANGE})*[\]】]"
_RUN = rf"{_ONE}(?:(?:, ?| )?{_ONE})*"
_WRITTEN_RUN = re.compile(rf"(?P<space>[ \t]?)(?<!\\)(?P<run>{_RUN})", re.I)
_WRAPPED_RUN = re.compile(
    rf"(?<!\w)(?:\[({_RUN})\]|\(({_RUN})\)|\*\*({_RUN})\*\*)|({_RUN})\(https?://[^()\s]*\)", re.I
)
_RUN_AFTER_A_STOP = re.compile(rf"(?<![.!?])([.!?。！？]+[\"”')*]*)[ \t]?({_RUN})\.?(?![(:])", re.I)
_FINISHED_RUN = re.compile(r"(?<![A-Za-z0-9_\\\])])(?:\[\d{1,3}\])+")
_ESCAPED = re.compile(r"\\\[([^\\\]\n]{1,60})\\\]")
_SUBSCRIPTED = re.compile(r"(?<![^\s(])[A-Za-z_]\w*(?:\.\w+)*(?:\(\))?$", re.ASCII)
_LOOKS_LIKE_CODE = re.compile(r".*(?:[_(]|\w\.\w|[a-z][A-Z]).*|\w|rows?|arg[sv]|arr(?:ay)?")


def markers(numbers: Iterable[int]) -> str:
    return "".join(f"[{n}]" for n in dict.fromkeys(numbers))


def cited_numbers(text: str) -> tuple[int, ...]:
    """The numbers that a finished draft cites, in order of first use."""
    runs = _FINISHED_RUN.findall(CODE.sub(" ", text))
    return tuple(dict.fromkeys(int(n) for run in runs for n in re.findall(r"\d+", run)))


def renumber(text: str, citations: Sequence[int]) -> str:
    """Turn rank numbers into places in `citations`, counted from 1.

    A source's own `[12]` becomes `(12)`: once shown, nothing else would tell it from a marker.
    """
    shown = {str(n): str(place) for place, n in enumerate(citations, 1)}

    def renumber_run(run: re.Match[str]) -> str:
        return re.sub(r"\d+", lambda n: shown.get(n[0], n[0]), run[0])

    def for_people(prose: str) -> str:
        return _ESCAPED.sub(r"(\1)", _FINISHED_RUN.sub(renumber_run, prose))

    return outside_code(text, for_people)


def without_markers(text: str) -> str:
    """A finished draft as plain prose, such as for a later turn's history."""
    return outside_code(text, lambda prose: re.sub(f" ?{_FINISHED_RUN.pattern}", "", prose))


def take_markers(sentence: str, sources: str = "") -> tuple[str, tuple[int, ...]]:
    """A model's sentence without its markers, and their numbers, whether or not those exist.

    `rows[0]` is a subscript, but `days[1].` is a marker, unless the sources spell it that way.
    """
    numbers: list[int] = []

    def take(match: re.Match[str]) -> str:
        found = _numbers_in(match["run"])
        name = None if match["space"] else _SUBSCRIPTED.search(match.string[: match.start()][-80:])
        if name and (
            0 in found or name[0] + match["run"] in sources or _LOOKS_LIKE_CODE.fullmatch(name[0])
        ):
            return match[0]
        numbers.extend(found)
        return ""

    text = outside_code(sentence, lambda prose: _WRITTEN_RUN.sub(take, prose))
    return text.strip(), tuple(dict.fromkeys(numbers))


def tidy_markers(reply: str) -> str:
    """Unwrap `([1])` and the like, and move "days. [1]" to "days [1].", into its sentence."""

    def tidy(prose: str) -> str:
        return _RUN_AFTER_A_STOP.sub(r" \2\1", _WRAPPED_RUN.sub(r"\1\2\3\4", prose))

    return outside_code(reply, tidy)


def with_markers(sentence: str, numbers: Iterable[int], note: str = "") -> str:
    """The sentence with its markers and a note, inside its closing punctuation."""
    body = sentence.rstrip(".!?:;。！？")
    parts = [body.rstrip(), markers(numbers), note]
    return " ".join(filter(None, parts)) + sentence[len(body) :]


def _numbers_in(run: str) -> list[int]:
    spans = re.findall(r"(\d+)(?: ?[-–] ?(\d+))?", run)
    return [n for first, last in spans for n in range(int(first), int(last or first) + 1)]


def escape_markers(quotation: str) -> str:
    """Keep a source's own references, such as `[12]`, from being read as ours."""

    def escape(run: re.Match[str]) -> str:
        return run[0].replace("[", "\\[").replace("]", "\\]")

    pattern = rf"(?<![A-Za-z0-9_\\\])])(?:{_ONE})+"
    return outside_code(quotation, lambda prose: re.sub(pattern, escape, prose))


def inert(prose: str) -> str:
    """Ready for our markers: nothing in it is read as one, or hides one that follows."""
    # Fences come first, since what was inside a stray one stops being code.
    return escape_markers(escape_stray_fences(prose))
