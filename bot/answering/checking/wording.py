"""Where a claim follows a source's wording, except for one name, number or negation."""

from collections.abc import Sequence
from itertools import pairwise

from bot.answering.text.lines import Line
from bot.answering.text.names import find_names
from bot.answering.text.words import terms, terms_in_order, with_negations


def is_swapped(claim: str, closest: Sequence[Line], everything: Sequence[Line]) -> bool:
    """Whether a name or number stands where the sources have another, and never have this one."""
    ours = ["", *terms_in_order(claim), ""]
    names = terms(" ".join(find_names(claim)))
    anywhere = {frozenset(pair) for line in everything for pair in pairwise(line.sequence)}
    for before, term, after in zip(ours, ours[1:], ours[2:], strict=False):
        if not (term in names or term.isdigit()):
            continue
        if {frozenset((term, beside)) for beside in (before, after) if beside} & anywhere:
            continue
        for line in closest:
            theirs = ["", *line.sequence, ""]
            for left, other, right in zip(theirs, theirs[1:], theirs[2:], strict=False):
                is_alike = other.isdigit() if term.isdigit() else other in line.names
                matches = (left == before != "") + (right == after != "")
                if is_alike and other not in ours and matches >= (2 if term.isdigit() else 1):
                    return term not in line.terms or matches == 2
    return False


def is_negated_in_place(claim: str, closest: Sequence[Line]) -> bool:
    """Whether two words are neighbours in both, with a negation between them in only one."""
    theirs: dict[tuple[str, str], set[bool]] = {}
    for line in closest:
        for (first, _), (second, negated) in pairwise(with_negations(line.reading)):
            theirs.setdefault((first, second), set()).add(negated)
    return any(
        theirs.get((first, second)) == {not negated}
        for (first, _), (second, negated) in pairwise(with_negations(claim))
    )
