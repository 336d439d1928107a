"""Finding another document that says otherwise, and showing both with their dates."""

import re
from collections.abc import Sequence

from bot.answering.checking.mismatches import is_flipped
from bot.answering.quoting.quotations import inline
from bot.answering.source_list import dated
from bot.answering.text.figures import Figure, without_figures
from bot.answering.text.lines import Line, Source
from bot.answering.text.statements import Kind
from bot.answering.text.words import share, terms
from bot.retrieval.passage import Passage

# Shared words as a share of all the words of two lines. Editions of one document need fewer.
_ALIKE = 0.6
_ALIKE_IN_EDITIONS = 0.25
_EDITION_WORDS = terms("old new draft final copy v version updated revised current md txt pdf docx")


def find_disagreement(
    used: Sequence[Line], sources: Sequence[Source], passages: Sequence[Passage], question: str
) -> tuple[Line, ...]:
    """A line of the answer with those that differ from it, one a document; or nothing."""
    asked = _words(question)
    for ours in used:
        if ours.kind in (Kind.LABEL, Kind.HEADING, Kind.CODE):
            continue
        own = passages[ours.n - 1].document
        subject = asked & (ours.terms | terms(own.title))
        found = {own.id: ours}
        for source in sources:
            other = passages[source.n - 1].document
            if other.id in found or not subject:
                continue
            titles = [_words(each.title) - _EDITION_WORDS for each in (own, other)]
            least = _ALIKE_IN_EDITIONS if titles[0] and titles[0] == titles[1] else _ALIKE
            theirs = max(source.body, key=lambda line: _likeness(ours, line), default=None)
            # A question about Berlin isn't disputed by the same sentence about Paris.
            if theirs is None or share(subject, theirs.terms | titles[1]) <= 0.5:
                continue
            if subject & (titles[0] - titles[1] - theirs.terms | ours.names - theirs.terms):
                continue
            if _likeness(ours, theirs) >= least and _differ(ours, theirs):
                found[other.id] = theirs
        if len(found) > 1:
            return tuple(found.values())
    return ()


def side_by_side(lines: Sequence[Line], passages: Sequence[Passage]) -> str:
    """Newest first."""
    entries = []
    documents = {line: passages[line.n - 1].document for line in lines}
    for line in sorted(lines, key=lambda line: documents[line].shown_date, reverse=True):
        document = documents[line]
        title = re.sub(r"([\\`*_\[\]<>~|])", r"\\\1", " ".join(document.title.split())[:100])
        entries.append(f"- {title} ({dated(document)}): {inline(line)} [{line.n}]")
    return "\n".join(["The sources differ on this:", "", *entries])


def _words(text: str) -> frozenset[str]:
    return terms(without_figures(text))


def _likeness(ours: Line, theirs: Line) -> float:
    """Zero if each names something that the other doesn't."""
    if ours.names - theirs.terms and theirs.names - ours.terms:
        return 0
    first, second = _words(ours.reading), _words(theirs.reading)
    if ours.kind is Kind.ROW and first != second:
        return 0
    return len(first & second) / max(len(first | second), 1)


def _differ(ours: Line, theirs: Line) -> bool:
    only_ours, only_theirs = _unmatched(ours, theirs), _unmatched(theirs, ours)
    same_words = _likeness(ours, theirs) >= _ALIKE
    # Without a unit, only the words around two numbers show that they count the same thing.
    comparable = [each for each in only_ours if same_words or each.kind not in ("", "day", "month")]
    if any(first.is_like(second) for first in comparable for second in only_theirs):
        return True
    return same_words and is_flipped(ours.reading, [theirs]) and is_flipped(theirs.reading, [ours])


def _unmatched(line: Line, other: Line) -> list[Figure]:
    """A year that dates the sentence is no dispute when it gives another figure too."""
    figures = [figure for figure in line.figures if not figure.incidental]
    stated = [each for each in figures if not re.fullmatch(r"(?:19|20)\d\d", each.text)] or figures
    return [figure for figure in stated if not other.gives(figure)]
