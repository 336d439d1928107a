"""What a claim's sources say on the same subject, and where their words differ from it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.answering.checking.links import without_links
from bot.answering.checking.mismatches import find_rival, is_flipped, is_stray, is_wrong_column
from bot.answering.checking.wording import is_negated_in_place, is_swapped
from bot.answering.text.figures import Figure, stated_figures, without_figures
from bot.answering.text.lines import Line, Source
from bot.answering.text.names import find_identifiers, missing_names, spells_out
from bot.answering.text.statements import Statement
from bot.answering.text.words import is_english, terms

Held = frozenset[str | Figure]

# About 170 tokens, which keeps the entailment model within its share of the time.
_PREMISE_CHARACTERS = 750
_PREMISE_LINES = 5
_EMPHASIS = re.compile(r"\*+|`|(?<!\w)_+|_+(?!\w)|\\(?=[\[\]])")
_OPENING = re.compile(
    r"^(?:(?:yes|no)[,.!] |(?:however|also|additionally|in addition|furthermore|moreover|finally"
    r"|specifically|for example|for instance|therefore|in summary|overall), )?"
    r"(?:(?:according to|based on|as (?:stated|mentioned) in) (?:the )?"
    r"(?:\w+ )?(?:passages?|documents?|sources?|context|information|text)(?: \d| provided)?,? "
    r"|(?:the )?(?:passage|document|source)s?(?: \d)? (?:says?|states?|mentions?)(?: that)? )?",
    re.I,
)
_SET_ASIDE = re.compile(
    r"(?:(?:,| and| \() ?not|,? rather than|,? instead of) "
    r"(?:the )?\S*\d[^\s.]*(?: \w+)?\)?(?=\W*$)"
)
_CLAUSE_BREAK = re.compile(
    r"(?<=\D), |; | (?=(?:and|but|while|which|where|after|before|when|who) )| \(|\)"
)
_CONJUNCTION = re.compile(r"^(?:and|but|while|which|where|when|who) ")
_LEAST_CLAUSE_TERMS = 3
_WEAKEST_CLAUSES = 2


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    premise: str
    overlap: float


@dataclass(frozen=True, slots=True)
class Evidence:
    claim: str
    lines: tuple[Line, ...]
    """The few that between them hold most of the claim's words, closest first."""
    overlap: float
    """The share of the claim's words and figures that those lines hold."""
    closeness: float
    """The share that the closest holds."""
    missing_figures: tuple[Figure, ...]
    missing_identifiers: tuple[str, ...]
    missing_names: tuple[str, ...]
    rival: Line | None
    """A line that says the same thing with another figure or name."""
    stray: bool
    """A figure or a name is in the sources, but about something else."""
    flipped: bool
    """One of the claim and its lines denies what the other affirms."""
    is_english: bool
    """Both the claim and the sources are."""
    weakest_clauses: tuple[Clause, ...]
    """Of a claim that has several, those whose words the sources hold least."""

    @property
    def premise(self) -> str:
        return _as_prose(self.lines)

    @property
    def is_invented(self) -> bool:
        return bool(self.missing_figures or self.missing_identifiers)


def plain_claim(sentence: str) -> str:
    """What it asserts: without markup, an opening "According to the text," or a final "not 9"."""
    text = _EMPHASIS.sub("", without_links(Statement(sentence).reading)).strip()
    return _SET_ASIDE.sub("", _OPENING.sub("", text, count=1))


def gather_evidence(claim: str, sources: Sequence[Source]) -> Evidence:
    everything = [line for source in sources for line in source.lines]
    text = "\n".join(source.text for source in sources)
    identifiers = find_identifiers(claim)
    prose = re.sub(r"(?<=\w)(?:\[\d+\])+", "", claim)
    words = terms(without_figures(prose))
    for identifier in identifiers:
        prose = prose.replace(identifier, " ")
    figures = stated_figures(prose)
    held = _held(words, figures, everything)
    lines = _cover(held)
    wanted = len({*words, *figures}) or 1
    anywhere = Held().union(*held.values())
    return Evidence(
        claim,
        lines,
        overlap=len(Held().union(*(held[line] for line in lines))) / wanted,
        closeness=len(held[lines[0]]) / wanted if lines else 0,
        missing_figures=tuple(figure for figure in figures if figure not in anywhere),
        missing_identifiers=tuple(each for each in identifiers if not spells_out(text, each)),
        missing_names=tuple(missing_names(prose, text)),
        rival=find_rival(prose, figures, everything),
        stray=any(is_stray(figure, words, everything) for figure in figures if len(words) > 1)
        or any(is_wrong_column(prose, figures, line) for line in lines[:1])
        or is_swapped(prose, lines, everything),
        flipped=is_flipped(claim, lines) or is_negated_in_place(claim, lines),
        is_english=is_english(claim) and all(source.is_english for source in sources),
        weakest_clauses=_weakest_clauses(claim, everything),
    )


def _held(words: frozenset[str], figures: list[Figure], lines: list[Line]) -> dict[Line, Held]:
    return {line: (words & line.terms) | set(filter(line.gives, figures)) for line in lines}


def _weakest_clauses(claim: str, everything: list[Line]) -> tuple[Clause, ...]:
    texts: list[str] = []
    for piece in _CLAUSE_BREAK.split(claim):
        if texts and min(len(terms(piece)), len(terms(texts[-1]))) < _LEAST_CLAUSE_TERMS:
            texts[-1] += f" {piece}"
        else:
            texts.append(piece)
    clauses = []
    for text in texts if len(texts) > 1 else ():
        words = terms(without_figures(text))
        figures = stated_figures(text)
        held = _held(words, figures, everything)
        lines = _cover(held)
        overlap = len(Held().union(*(held[line] for line in lines))) / (
            len({*words, *figures}) or 1
        )
        clauses.append(Clause(_CONJUNCTION.sub("", text), _as_prose(lines) or ".", overlap))
    return tuple(sorted(clauses, key=lambda clause: clause.overlap)[:_WEAKEST_CLAUSES])


def _as_prose(lines: Sequence[Line]) -> str:
    texts = (line.reading for line in sorted(lines, key=lambda line: (line.n, line.place)))
    return " ".join(text if text.endswith(tuple(".!?:;")) else f"{text}." for text in texts)


def _cover(held: dict[Line, Held]) -> tuple[Line, ...]:
    """Greedy set cover: each line that is added brings words that the others lack."""
    chosen: list[Line] = []
    found = Held()
    room = _PREMISE_CHARACTERS
    while len(chosen) < _PREMISE_LINES:
        gains = {
            line: len(has - found) + len(has) / 4 - len(line.reading) / 2000
            for line, has in held.items()
            if has - found and (not chosen or len(line.reading) <= room)
        }
        if not gains:
            break
        chosen.append(max(gains, key=gains.__getitem__))
        found |= held[chosen[-1]]
        room -= len(chosen[-1].reading)
    return tuple(chosen)
