"""`eval generate` and `eval calibrate`."""

import re

from tests.evaluation.conftest import HR, cases_of


def test_cases_are_drafted_without_a_language_model_and_marked(team, footnote):
    drafted = footnote("eval", "generate", "--json")
    again = footnote("eval", "generate")
    ran = footnote("eval", "--retrieval-only", "--json")

    assert {row["question"]: row["expected"]["answer"] for row in drafted.rows} == {
        "What is annual leave?": "25 days",
        "When does the garage close?": "9pm",
        "What is the hotel cap for Berlin?": "140 euros",
        "How do I replace a broken laptop?": None,
    }
    assert {row["labelled_by"] for row in drafted.rows} == {"model"}
    assert "set OPENAI_API_KEY or OPENAI_BASE_URL" in drafted.err
    assert (again.status, "no new case" in again.err) == (1, True)
    assert ran.row["figures"]["final/recall@5"]["n"] == 4
    assert "Model-labelled, and checked by nobody: 4 cases" in ran.err
    assert footnote("flags", "--json").rows == []


def test_a_models_draft_is_kept_only_if_the_passage_says_its_answer(team, footnote, chat):
    def respond(request):
        if "spring bonus" in request.user:
            return "**Question:** When do I get my extra pay?\n**Answer:** with the April payroll"
        return "Question: How much holiday do I get?\nAnswer: 40 days"

    chat.respond = respond

    footnote("eval", "generate", OPENAI_BASE_URL=chat.url)
    assert not any("bonus" in request.user for request in chat.requests)
    case = footnote("eval", "generate", "--scope", HR, "--json", OPENAI_BASE_URL=chat.url).row

    assert case["question"] == "When do I get my extra pay?"
    assert case["expected"]["evidence"][0]["quote"] == "It is paid with the April payroll."
    assert [path.parent.name for path in (team.data / "evalset").rglob("*.yaml")] == ["private"]
    scores = cases_of(footnote("eval", "--retrieval-only", "--json").row)[case["id"]]["scores"]
    assert scores["final/recall@5"] == 1


def test_drafting_from_no_documents_says_so(footnote):
    assert "There are no documents to draft from" in footnote("eval", "generate").err


def test_calibrating_proposes_a_threshold_that_declines_what_it_should(team, footnote):
    team.write_leave()
    too_few = footnote("eval", "calibrate", FOOTNOTE_RERANK="false")
    for n in range(9):
        team.write_leave(f"leave-{n}")
    for n, subject in enumerate(["dental", "pension", "gym", "visa", "childcare"]):
        team.write(f"decline-{n}", f"Is there a {subject} scheme?")

    ran = footnote("eval", "calibrate", FOOTNOTE_DECLINE_BELOW=0, FOOTNOTE_RERANK="false")

    assert (too_few.status, "Calibrating needs at least" in too_few.err) == (1, True)
    assert re.search(r"current +0.0 +0.000 \(.*\) +0.000", ran.out)
    assert re.search(r"proposed +0.\d+ +1.000 \(.*\) +0.000", ran.out)
    assert 0 < float(ran.out.rpartition("decline_below: ")[2]) < 1
