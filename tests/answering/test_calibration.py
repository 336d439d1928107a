import random

import pytest

from bot.answering.calibration import calibrate
from bot.errors import BotError


def test_the_threshold_falls_in_the_gap_between_the_two_kinds():
    found = calibrate([0.8 + n / 100 for n in range(20)], [0.1, 0.2, 0.3, 0.35, 0.4])

    assert found.decline_below == 0.6
    assert all(found.rightly_declined)
    assert not any(found.wrongly_declined)


def test_overlapping_kinds_cost_no_more_answers_than_allowed():
    rng = random.Random(0)
    answerable = [rng.betavariate(4, 2) for _ in range(500)]
    found = calibrate(answerable, [rng.betavariate(2, 4) for _ in range(100)])

    assert 0.05 < sum(each < found.decline_below for each in answerable) / 500 <= 0.1
    assert sum(found.rightly_declined) > 50


def test_too_few_cases_are_refused():
    with pytest.raises(BotError, match="at least 10 cases to answer"):
        calibrate([0.9] * 3, [0.1] * 9)
