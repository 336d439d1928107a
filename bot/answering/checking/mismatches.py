"""Ways to use a source's own words and still say something else."""

from collections.abc import Sequence

from bot.answering.text.figures import Figure, find_figures, without_figures
from bot.answering.text.lines import Line
from bot.answering.text.names import find_names
from bot.answering.text.statements import Kind
from bot.answering.text.words import negated_terms, share, sounds_negative, terms
from bot.documents.table_rows import row_cells

# The share of a claim's other words that a rival must have. Names vary more than figures do.
_SAME_SUBJECT = 0.6
_SAME_WORDING = 0.7
# A claim with more terms joins several lines, each with names of its own.
_ONE_FACT = 12


def find_rival(claim: str, figures: list[Figure], lines: list[Line]) -> Line | None:
    """A line that fits the claim better than those that hold its figure or name, with another."""
    words = terms(without_figures(claim))
    for figure in figures:
        holders = [line for line in lines if line.gives(figure)]
        related = [line for line in lines if words & line.terms]
        rivals = [line for line in related if _has_other_figure(line, figure, figures)]
        if rivals and not holders:
            return max(rivals, key=lambda line: share(words, line.terms))
        if rival := _better_fit(words, rivals, holders):
            return rival
    for name in sorted(terms(" ".join(find_names(claim)))) if len(words) <= _ONE_FACT else ():
        holders = [line for line in lines if name in line.terms]
        if any(line.kind in (Kind.LABEL, Kind.HEADING) for line in holders):
            continue
        rivals = [line for line in lines if name not in line.terms and line.names - words]
        if rival := _better_fit(words - {name}, rivals, holders, _SAME_WORDING):
            return rival
    return None


def _has_other_figure(line: Line, figure: Figure, claimed: list[Figure]) -> bool:
    return not line.gives(figure) and any(
        given.is_like(figure)
        and line.kind is not Kind.LABEL
        and not given.incidental
        and not any(each.is_given_by(given) for each in claimed)
        for given in line.figures
    )


def _better_fit(
    words: frozenset[str], rivals: list[Line], holders: list[Line], least: float = _SAME_SUBJECT
) -> Line | None:
    def fit(line: Line) -> float:
        return share(words, line.terms)

    if not (words and rivals and holders):
        return None
    rival, holder = max(rivals, key=fit), max(holders, key=fit)
    if rival.kind is holder.kind is Kind.ROW:
        return rival if fit(rival) > fit(holder) else None
    return rival if fit(rival) >= least and fit(rival) > fit(holder) + 0.2 else None


def is_wrong_column(claim: str, figures: list[Figure], line: Line) -> bool:
    """Whether the claim names one column of a row, and gives the figure of another."""
    if line.kind is not Kind.ROW:
        return False
    words, given = terms(claim), []
    for name, cell in zip(
        row_cells(line.statement.header), row_cells(line.statement.text), strict=False
    ):
        if values := find_figures(cell):
            is_used = any(figure.is_given_by(value) for figure in figures for value in values)
            given.append((len(words & terms(name)), is_used))
    used = [named for named, is_used in given if is_used]
    return bool(used) and any(named > max(used) for named, is_used in given if not is_used)


def is_stray(figure: Figure, words: frozenset[str], lines: list[Line]) -> bool:
    """Whether the sources have the figure only where they speak of something else."""
    holders = [line for line in lines if line.gives(figure)]
    beside = {(line.n, line.place - 1) for line in holders}
    near = holders + [line for line in lines if (line.n, line.place) in beside]
    if any(line.kind is Kind.LABEL for line in holders):
        return False
    return bool(holders) and not any(words & line.terms for line in near)


def is_flipped(claim: str, lines: Sequence[Line]) -> bool:
    if not lines:
        return False
    if negated_terms(claim):
        return not any(sounds_negative(line.reading) for line in lines)
    words = terms(claim)
    return not sounds_negative(claim) and any(
        scope and scope <= words for scope in negated_terms(lines[0].reading)
    )
