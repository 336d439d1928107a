"""`footnote eval` on a team's own cases."""

import re
import subprocess
from pathlib import Path

from tests.evaluation.conftest import HR, cases_of

FLAG = {"by": "UANN", "at": "2026-01-05T10:00:00Z"}
BONUS_CASE = ("How big is the spring bonus?", "The spring bonus is 4% of base salary.", "bonus.md")


def test_a_run_measures_each_leg_and_the_answers_and_records_what_it_ran_on(team, footnote):
    team.write_leave()
    team.write("garage", "When does the garage close?", "The garage closes at 9pm.", "Parking")
    team.write("dental", "Does the insurance cover dental implants?")

    ran = footnote("eval", "--json")

    figures = ran.row["figures"]
    assert (ran.status, [case["passed"] for case in ran.row["cases"]]) == (0, [True] * 3)
    for stage in ("vector", "keyword", "fused", "reranked", "final"):
        assert (figures[f"{stage}/recall@5"]["value"], figures[f"{stage}/MRR"]["n"]) == (1, 2)
    assert figures["final/precision@5"]["value"] == 0.2
    assert figures["answers/rightly_declined"]["value"] == 1
    assert figures["answers/wrongly_declined"]["value"] == 0
    assert 0 < figures["answers/token_f1"]["value"] < figures["answers/faithfulness"]["value"] == 1
    assert {"sensitivity/k=1", "sensitivity/k=10", "sensitivity/reversed"} < figures.keys()
    assert all(each["low"] <= each["value"] <= each["high"] for each in figures.values())
    assert ran.row["settings"]["passages"] == 5
    assert set(ran.row["models"]) == {"embedder", "reranker"}
    assert (ran.row["corpus"]["documents"], ran.row["corpus"]["version"]) == (5, "5")
    assert [row["id"] for row in footnote("eval", "runs", "--json").rows] == [ran.row["id"]]


def test_only_a_failure_that_must_pass_makes_the_exit_status_1(team, footnote):
    team.write_leave(answer="30 days")
    tolerated = footnote("eval", "--quick")
    team.write_leave(answer="30 days", must_pass=True)
    fatal = footnote("eval", "--retrieval-only")

    assert tolerated.status == 0
    assert re.search(r"leave +How long is annual leave\? +The answer doesn't say", tolerated.out)
    assert re.search(r"cases passed +0.000 \(0.00–0.\d\d\)", tolerated.out)
    assert fatal.status == 1
    assert "The must-pass case leave failed." in fatal.err


def test_a_case_replays_under_its_own_scopes_and_with_its_history(team, footnote):
    team.write("in-hr", *BONUS_CASE, scopes=["workspace", HR])
    team.write("outside", *BONUS_CASE)
    earlier = [{"question": "What is the hotel cap in Lisbon?", "answer": "110 euros."}]
    row = "| Lisbon | 110 euros | 30 euros |"
    team.write("meals", "and the meal allowance?", row, "travel.md", "30 euros", history=earlier)

    cases = cases_of(footnote("eval", "--quick", "--json").row)

    assert cases["in-hr"]["passed"]
    assert cases["meals"]["passed"]
    assert not cases["outside"]["passed"]
    assert "4%" not in str(cases["outside"]["text"])


def test_an_unreviewed_flag_is_no_label_whatever_it_says(team, footnote):
    team.write_leave("open", flags=[FLAG | {"right_answer": "1 day"}], must_pass=True)
    team.write_leave("dismissed", flags=[FLAG], status="dismissed")
    team.write_leave("reviewed", flags=[FLAG], status="reviewed")

    ran = footnote("eval", "--retrieval-only", "--json")

    assert list(cases_of(ran.row)) == ["reviewed"]
    assert "for want of a reviewed label: 1 case." in ran.err


def test_a_malformed_case_is_named_with_its_file_and_line_and_the_others_run(team, footnote):
    team.write_leave()
    broken = team.write_leave("broken")
    broken.write_text("question: Why?\nexpected:\n  decline: perhaps\n")
    team.write("empty", "type:pdf")

    ran = footnote("eval", "--quick", "--json")

    assert ran.status == 1
    assert f"{broken}, line 3" in ran.err
    assert "empty couldn't be asked. There is no question in that." in ran.err
    assert cases_of(ran.row)["leave"]["passed"]


def test_evidence_that_has_left_the_documents_is_not_blamed_on_the_search(team, footnote):
    team.write("old", "How long is annual leave?", "Sabbaticals last for six whole months.")

    ran = footnote("eval", "--quick", "--json")

    assert "no longer in the documents" in cases_of(ran.row)["old"]["why"]
    assert "final/recall@5" not in ran.row["figures"]


def test_cases_survive_other_chunking_which_leaves_the_teams_index_alone(team, footnote):
    team.write_leave()
    team.write("in-hr", *BONUS_CASE, scopes=[HR])
    before = sorted((team.data / "index").rglob("*"))

    run = footnote("eval", "--quick", "--json", "--set", "chunking=fixed,chunk_tokens=32").row

    assert run["corpus"]["chunking"].startswith("fixed/32")
    assert run["figures"]["final/recall@5"]["value"] == 1
    assert sorted((team.data / "index").rglob("*")) == before
    assert not list((team.data / "runs").glob("scratch*"))


def test_the_report_is_one_file_in_which_markup_stays_text(team, footnote, tmp_path):
    markup = "<script>alert(1)</script><img src=x>"
    team.write("odd", f"How long is annual leave? {markup}", "Annual leave is 25 days.")
    (tmp_path / "odd.txt").write_text(f"Annual leave requests: {markup}")
    footnote("add", "odd.txt")

    footnote("eval", "--quick", "--report", "report.html", "--set", f"glossary={{x: {markup}}}")

    page = Path("report.html").read_text()
    assert "Unused days lapse at the end of March." in page
    assert page.count("<svg") == 2
    assert "Annual leave requests: &lt;script&gt;" in page
    assert not re.search(r"<(script|img|link|iframe)|href=|url\(", page)


def test_a_purge_erases_the_text_in_saved_runs_and_keeps_their_figures(team, footnote):
    team.write("in-hr", *BONUS_CASE, scopes=[HR])
    figures = footnote("eval", "--retrieval-only", "--json").row["figures"]
    leftover = team.data / "runs" / "scratch-of-a-crash"
    leftover.mkdir()
    (leftover / "copy").write_text("April payroll")
    assert len(team.holding("April payroll")) == 3
    subprocess.run(["git", "init", "-q"], check=True)
    assert b"runs/" not in subprocess.check_output(["git", "status", "--short", "-uall"])

    footnote("remove", "bonus.md")
    footnote("purge")

    assert team.holding("April payroll") == team.holding("spring bonus") == []
    assert footnote("eval", "runs", "--json").row["figures"] == figures


def test_an_empty_eval_set_says_how_to_start(footnote):
    ran = footnote("eval")
    compared = footnote("eval", "compare", "rerank=false")

    assert (ran.status, ran.out, compared.status) == (0, "", 1)
    assert "footnote eval generate" in ran.err
    assert "footnote eval generate" in compared.err


def test_wrong_usage_is_named_before_any_work(footnote):
    for arguments, complaint in {
        ("--set", "rerank"): "NAME=VALUE",
        ("--set", "rerenk=false"): "Did you mean rerank?",
        ("--set", "passages=0"): "passages can't be used",
        ("--set", "data=elsewhere"): "data is no setting of search",
        ("--report", "nowhere/report.html"): "There is no folder nowhere",
        ("--scratch", "here"): "--scratch is for a data set",
        ("compare", "a", "b", "c"): "two at a time",
    }.items():
        ran = footnote("eval", *arguments)
        assert (ran.status, complaint in ran.err) == (2, True), ran.err
