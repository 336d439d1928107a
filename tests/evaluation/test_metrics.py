import random
import runpy
from pathlib import Path

import numpy as np
import pytest
import pytrec_eval
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

from bot.evaluation.answer_metrics import exact_match, says, token_f1
from bot.evaluation.intervals import chance_of, kappa, mean_difference, mean_of, median_of
from bot.evaluation.quotes import Excerpt, Wanted
from bot.evaluation.ranking_metrics import found_at, ndcg, ranking_scores, recall
from tests.shared_data import shared_path

QUOTE = "Staff may carry five unused days of leave into the first quarter of the following year."


def wanted(document, quote=None):
    return Wanted(frozenset({document}), quote)


@pytest.mark.parametrize("quoted", [False, True])
def test_ranking_metrics_agree_with_trec_eval(quoted):
    names = {
        "recall@5": "recall_5",
        "recall@20": "recall_20",
        "precision@5": "P_5",
        "MRR": "recip_rank",
        "nDCG@10": "ndcg_cut_10",
    }
    chance, documents = random.Random(1), [f"d{n}" for n in range(40)]
    for _ in range(200):
        relevant = chance.sample(documents, chance.randint(1, 14))
        ranked = chance.sample(documents, chance.randint(1, 20))
        judge = pytrec_eval.RelevanceEvaluator({"q": dict.fromkeys(relevant, 1)}, {*names.values()})
        theirs = judge.evaluate({"q": {each: -float(n) for n, each in enumerate(ranked)}})["q"]

        evidence = [wanted(each, QUOTE if quoted else None) for each in relevant]
        ours = ranking_scores(evidence, [Excerpt(each, QUOTE) for each in ranked], 5)

        assert {n: ours[n] for n in names} == pytest.approx({n: theirs[names[n]] for n in names})


@pytest.mark.parametrize(
    "peer_run", ["covid-qa.reranked", "doc2dial.history.hybrid", "mtrag.reranked"]
)
def test_recall_agrees_with_the_independent_scorer_on_every_question(peer_run):
    scorer = runpy.run_path(str(shared_path("tools/score.py")))
    asked = shared_path(f"datasets/{peer_run.partition('.')[0]}/questions.jsonl")
    questions = list(filter(scorer["is_labelled"], scorer["read_rows"](asked)))
    run = {
        row["id"]: row for row in scorer["read_rows"](shared_path(f"peer-runs/{peer_run}.jsonl"))
    }

    ours = [
        recall(
            [wanted(each["document"], each["quote"]) for each in q["evidence"]],
            [Excerpt(Path(p["source"]).stem, p["text"]) for p in run[q["id"]]["passages"][:5]],
        )
        for q in questions
    ]

    assert ours == pytest.approx(scorer["recalls"](questions, run))
    assert 0 < sum(ours) < len(ours)


def test_a_quote_that_is_cut_in_three_is_found_where_half_of_it_has_been_seen():
    parts = [Excerpt("a", QUOTE[:30]), Excerpt("b", QUOTE), Excerpt("a", QUOTE[30:70].upper())]

    assert found_at([wanted("a", QUOTE)], parts[:2]) == []
    assert found_at([wanted("a", QUOTE)], parts) == [3]


def test_a_quote_of_a_few_letters_must_be_there_whole():
    assert recall([wanted("a", "25 days")], [Excerpt("a", "Annual leave is 25 days a year.")]) == 1
    assert recall([wanted("a", "25 days")], [Excerpt("a", "Annual leave is 20 days a year.")]) == 0


def test_a_huge_passage_earns_no_recall_for_its_far_end():
    assert recall([wanted("a", QUOTE)], [Excerpt("a", "x" * 7000 + QUOTE)]) == 1
    assert recall([wanted("a", QUOTE)], [Excerpt("a", "x" * 8000 + QUOTE)]) == 0


def test_ndcg_ranks_whole_documents_once_each_and_never_passes_one():
    chunks = [Excerpt("other", "one"), Excerpt("other", "two"), Excerpt("a", "three")]
    both = [wanted("a", QUOTE[:40]), wanted("a", QUOTE[40:])]

    assert ndcg([wanted("a")], chunks, 10) == pytest.approx(1 / np.log2(3))
    assert ndcg(both, [Excerpt("a", QUOTE)], 10) == 1


def test_token_f1_and_exact_match_ignore_case_articles_and_punctuation():
    assert exact_match("The Eiffel Tower!", "eiffel tower")
    assert not exact_match("the Eiffel Tower in Paris", "eiffel tower")
    assert token_f1("the Eiffel Tower in Paris", "eiffel tower") == pytest.approx(2 / 3)
    assert token_f1("首都是北京", "北京") == pytest.approx(4 / 7)
    assert token_f1("", "25 days") == 0


@pytest.mark.parametrize(
    ("asked", "reference", "right", "wrong"),
    [
        ("How much leave?", "25", "Annual leave is 25 days.", "Annual leave is 20 days."),
        ("How much notice?", "14 days", "Notice is two weeks.", "Notice is three weeks."),
        (
            "Where is the office?",
            "The office is in Munich.",
            "In Munich.",
            "The office is in Bonn.",
        ),
        (
            "Who approves expenses?",
            "Expenses are approved by the finance team.",
            "The finance team approves all expenses.",
            "Expenses are approved by your manager.",
        ),
        (
            "Can contractors claim meals?",
            "No, contractors can't claim meals.",
            "Contractors cannot claim meals.",
            "Contractors can claim meals.",
        ),
        (
            "How much leave?",
            "Leave is 25 days. Ask HR for details.",
            "Staff get 25 days of leave.",
            "Leave is 20 days. Ask HR for details.",
        ),
    ],
)
def test_an_answer_may_reword_the_reference_but_not_change_it(asked, reference, right, wrong):
    assert says(right, reference, asked)
    assert not says(wrong, reference, asked)


@pytest.mark.parametrize("n", [8, 30, 200])
@pytest.mark.parametrize(
    ("interval", "values", "chances"),
    [
        (mean_of, [0, 1], [0.05, 0.95]),
        (mean_of, [0, 1], [0.4, 0.6]),
        (mean_of, [0, 0.33, 0.5, 1], [0.2, 0.1, 0.2, 0.5]),
        (mean_difference, [-1, 0, 1], [0.03, 0.87, 0.1]),
        (mean_difference, [0, 1], [0.85, 0.15]),
    ],
)
def test_intervals_hold_the_true_mean_about_95_times_in_100(interval, values, chances, n):
    samples = np.random.default_rng(0).choice(values, (600, n), p=chances).tolist()
    truth = np.dot(values, chances)

    figures = [interval(sample) for sample in samples]

    assert np.mean([each.low <= truth <= each.high for each in figures]) >= 0.925
    assert max(each.high - each.low for each in figures) < 4 / n**0.5


def test_the_interval_of_a_median_holds_the_true_one():
    figures = list(map(median_of, np.random.default_rng(0).lognormal(size=(600, 60)).tolist()))

    assert 0.93 <= np.mean([each.low <= 1 <= each.high for each in figures]) < 0.995


def test_three_passes_out_of_three_are_no_certainty():
    assert mean_of([1, 1, 1]).low < 0.5


def test_the_paired_test_agrees_with_the_exact_sign_test():
    differences = [1] * 9 + [-1] * 3 + [0] * 50

    assert chance_of(differences) == pytest.approx(binomtest(9, 12).pvalue, abs=0.01)
    assert chance_of([0, 0]) == 1


def test_kappa_agrees_with_scikit_learn_and_narrows_with_more_labels():
    pairs = [(True, True)] * 7 + [(True, False)] * 2 + [(False, True)] + [(False, False)] * 5

    few, many = kappa(pairs), kappa(pairs * 20)

    assert few.value == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))
    assert few.low < many.low < many.value < many.high < few.high
    assert kappa([(True, True), (False, False)]).low < 0.2
    assert kappa([(False, False), (False, True)]) is None
