"""`eval compare` and `eval sweep`."""

import re
from pathlib import Path

import pytest

from bot.evaluation.bench import shuffled
from bot.evaluation.comparison import Verdict, change_in, conclusion
from bot.evaluation.report.tables import Table
from bot.evaluation.variants import ablations, label_of
from bot.settings import Settings

CAR = ("Where can I put my car?", "Parking is free for all staff.", "parking.md")
BY_WORDS = ("--set", "vector_weight=0,rerank=false")


def scores(*values):
    return {f"case-{n}": value for n, value in enumerate(values)}


def test_a_settings_change_that_breaks_a_case_is_named(team, footnote):
    team.write_leave(must_pass=True)
    team.write("car", *CAR)

    ran = footnote("eval", "compare", "vector_weight=0,decline_below=1", "--report", "both.html")

    assert re.search(r"decline_below +[\d.]+ +1\b", ran.out)
    assert re.search(r"leave +How long is annual leave\? +now fails +It declined", ran.out)
    assert "the set is too small to tell: with 2 cases" in ran.out
    assert (ran.status, "The must-pass case leave failed" in ran.err) == (1, True)
    assert "now fails" in Path("both.html").read_text()


def test_the_last_two_runs_are_compared_unless_others_are_named(team, footnote):
    team.write("car", *CAR)
    assert "there are none" in footnote("eval", "compare").err
    Path("first.json").write_text(footnote("eval", "--retrieval-only", "--json").out)
    team.write_leave()
    second = footnote("eval", "--retrieval-only", "--json", *BY_WORDS).row["id"]

    latest = footnote("eval", "compare", "--json").row
    named = footnote("eval", "compare", "first.json", second, "--json").row

    assert latest == named
    assert latest["changes"]["recall@5"]["difference"]["value"] == -1
    assert ([flip["id"] for flip in latest["flips"]], latest["unpaired"]) == (["car"], 1)
    assert "I found no run called third" in footnote("eval", "compare", second, "third").err
    Path("other.json").write_text("[]")
    assert "other.json is not a run" in footnote("eval", "compare", second, "other.json").err


@pytest.mark.parametrize(
    ("gained", "lost", "same", "verdict", "words"),
    [
        (4, 0, 0, Verdict.UNCLEAR, "too small to tell"),
        (9, 5, 86, Verdict.UNCLEAR, "would take about 690 cases"),
        (0, 0, 10, Verdict.UNCLEAR, "too small to tell"),
        (0, 0, 300, Verdict.SAME, "the same to within 0.02"),
        (14, 2, 84, Verdict.BETTER, "the second is better: +0.120"),
        (2, 14, 84, Verdict.WORSE, "the second is worse"),
    ],
)
def test_a_difference_is_only_called_when_the_cases_can_show_it(gained, lost, same, verdict, words):
    before = scores(*[0] * gained, *[1] * lost, *[1] * same)
    after = scores(*[1] * gained, *[0] * lost, *[1] * same)

    change = change_in("final/recall@5", before, after)

    assert change.verdict is verdict
    assert words in conclusion("recall@5", change)


def test_declining_more_answerable_questions_is_worse():
    change = change_in("answers/wrongly_declined", scores(*[0] * 9), scores(*[1] * 9))

    assert change.verdict is Verdict.WORSE


@pytest.mark.parametrize("helps_the_other_half", [True, False])
def test_a_sweep_recommends_only_what_the_other_half_confirms(team, footnote, helps_the_other_half):
    for place, name in enumerate(shuffled([f"case-{n}" for n in range(14)])):
        if helps_the_other_half or place % 2 == 0:
            team.write(name, *CAR)
        else:
            team.write_leave(name)
    tries = ("--try", "vector_weight=1", "--try", "hyde=true", "--try", "keyword_weight=0")

    swept = footnote("eval", "sweep", *BY_WORDS, *tries, "--json", "--report", "sweep.html").row

    assert swept["choice"]["changes"] == {"vector_weight": 1}
    assert swept["recommended"] == ({"vector_weight": 1} if helps_the_other_half else {})
    assert swept["choice"]["confirmed_on"]["difference"]["n"] == 7
    assert swept["skipped"] == {
        "hyde=true": "there is no language model",
        "keyword_weight=0": "it doesn't go with the current settings",
    }
    assert "vector_weight=1" in Path("sweep.html").read_text()


def test_the_sweeps_table_has_a_row_for_each_change_with_its_latency(team, footnote):
    team.write_leave()
    team.write("car", *CAR)

    ran = footnote("eval", "sweep", "--try", "vector_weight=0", "--try", "chunking=recursive")

    assert re.search(r"Settings +change in recall@5 +median ms +recall@5", ran.out)
    assert re.search(r"vector_weight=0 +-0.500 \(.*\) +[\d,]+ \([\d,]+–.*\) +0.500", ran.out)
    assert re.search(r"chunking=recursive .* 1.000", ran.out)
    assert "Keep the current settings" in ran.out


def test_the_usual_sweep_turns_each_technique_the_other_way():
    labels = {label_of(each) for each in ablations(Settings(rerank=True, hyde=False))}

    assert {"chunking=fixed", "vector_weight=0", "keyword_weight=0", "passages=10"} < labels
    assert {"rerank=false", "hyde=true", "expansion=section"} < labels
    assert not {"rerank=true", "passages=5", "multilingual=true"} & labels


def test_a_table_too_wide_for_the_terminal_is_split_under_its_row_names():
    table = Table(("name", "one", "two", "three"), (("row", "1", "2", "3"),))

    assert table.split(80) == [table]
    assert table.split(16) == [
        Table(("name", "one", "two"), (("row", "1", "2"),)),
        Table(("name", "three"), (("row", "3"),)),
    ]
