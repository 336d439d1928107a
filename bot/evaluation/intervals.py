"""95% intervals, and whether a difference is more than chance."""

import math
from collections.abc import Sequence
from statistics import fmean, median

import numpy as np

from bot.evaluation.run import Figure

Z = 1.959964
_DRAWS = 20_000


def mean_of(scores: Sequence[float]) -> Figure:
    """For scores from 0 to 1. For passes and failures this is Agresti and Coull's interval.

    Its made-up cases at both ends keep a few cases that all agree from looking like certainty,
    as they would to a bootstrap.
    """
    return _adjusted(scores, {0.0: Z**2 / 2, 1.0: Z**2 / 2})


def mean_difference(differences: Sequence[float]) -> Figure:
    """For pairs of scores from 0 to 1. For passes and failures it is Bonett and Price's."""
    return _adjusted(differences, {-1.0: 1.0, 1.0: 1.0})


def median_of(values: Sequence[float]) -> Figure:
    """The interval lies between two of the values, so it assumes nothing about their shape."""
    ordered, n = sorted(values), len(values)
    outside = max(math.floor((n - Z * math.sqrt(n)) / 2) - 1, 0)
    return Figure(median(ordered), ordered[outside], ordered[-1 - outside], n)


def chance_of(differences: Sequence[float]) -> float:
    """The two-sided p-value of Fisher's paired randomisation test."""
    changed = np.array([each for each in differences if each])
    random = np.random.default_rng(0)
    sums = np.zeros(_DRAWS)
    for difference in changed:
        sums += random.choice([-difference, difference], _DRAWS)
    return float(np.mean(np.abs(sums) >= abs(changed.sum()) - 1e-9))


def kappa(pairs: Sequence[tuple[bool, bool]]) -> Figure | None:
    """Cohen's kappa of two raters. None if the first always says the same: it would be 0.

    The interval is Bayesian, with Jeffreys's prior, so that it has a width under full agreement.
    """
    if len({first for first, _ in pairs}) < 2:
        return None
    cells = [(True, True), (True, False), (False, True), (False, False)]
    counts = np.array([pairs.count(cell) for cell in cells])
    draws = np.random.default_rng(0).dirichlet(counts + 0.5, _DRAWS)
    both, first, second, neither = np.vstack([counts / len(pairs), draws]).T
    by_chance = (both + first) * (both + second) + (neither + second) * (neither + first)
    kappas = (both + neither - by_chance) / (1 - by_chance)
    value, (low, high) = float(kappas[0]), np.quantile(kappas[1:], [0.025, 0.975])
    return Figure(value, min(float(low), value), max(float(high), value), len(pairs))


def _adjusted(values: Sequence[float], made_up: dict[float, float]) -> Figure:
    weighted = [*((value, 1.0) for value in values), *made_up.items()]
    size = sum(weight for _, weight in weighted)
    centre = sum(value * weight for value, weight in weighted) / size
    variance = sum(weight * (value - centre) ** 2 for value, weight in weighted) / size
    margin, mean = Z * math.sqrt(variance / size), fmean(values)
    low, high = max(centre - margin, min(made_up)), min(centre + margin, max(made_up))
    return Figure(mean, min(low, mean), max(high, mean), len(values))
