"""`footnote eval FOLDER`."""

import runpy

import pytest

from tests.evaluation.conftest import PAGES, cases_of, question, write_dataset
from tests.shared_data import shared_path

LEAVE = question("leave", "How long is annual leave?", "leave", "Annual leave is 25 days.", "25")


def test_a_data_set_is_indexed_apart_and_its_bad_lines_are_named(footnote, tmp_path):
    lines = [
        LEAVE | {"tags": ["policy"]},
        "{not json",
        question("lost", "Who?", "nowhere"),
        LEAVE,
        {"id": "blank", "question": " "},
        question(7, "Is parking free?", "parking", must_pass=True),
    ]
    folder = write_dataset(tmp_path / "mini", lines, PAGES | {"../up": ("", "Out"), "no": ("", "")})

    ran = footnote("eval", folder, "--quick", "--json", FOOTNOTE_INDEX_URI=tmp_path / "theirs")

    assert ran.status == 1
    assert {id: case["passed"] for id, case in cases_of(ran.row).items()} == {
        "leave": True,
        "7": True,
    }
    assert (ran.row["dataset"], ran.row["corpus"]["documents"]) == ("mini", len(PAGES))
    for complaint in (
        "questions.jsonl, line 2: this is not a JSON object",
        "line 3: corpus.jsonl has no document nowhere",
        "line 4: line 1 has the same id",
        "line 5: question is empty",
        "corpus.jsonl, line 5: id is empty, or can't be a file's name",
        "corpus.jsonl, no: ",
    ):
        assert complaint in ran.err
    assert [path.name for path in (tmp_path / "data").iterdir()] == ["runs"]
    assert not (tmp_path / "theirs").exists()


def test_a_folder_that_is_no_data_set_is_refused(footnote):
    ran = footnote("eval", "missing")

    assert ran.status == 1
    assert "I found no corpus.jsonl or questions.jsonl in missing" in ran.err


def test_recall_is_what_the_independent_scorer_makes_of_the_same_search(footnote, tmp_path):
    scorer = runpy.run_path(str(shared_path("tools/score.py")))
    source = shared_path("datasets/doc2dial")
    asked = scorer["read_rows"](source / "questions.jsonl")
    needed = {each["evidence"][0]["document"] for each in asked}
    corpus = [p for p in scorer["read_rows"](source / "corpus.jsonl") if p["id"] in needed]
    pages = {
        p["id"]: (p["title"], p["text"]) for p in sorted(corpus, key=lambda p: len(p["text"]))[:6]
    }
    asked = [each for each in asked if each["evidence"][0]["document"] in pages][:12]
    folder = write_dataset(tmp_path / "part", asked, pages)
    scorer["unpack"](folder, tmp_path / "pages")
    # Weak settings, so that some questions are missed.
    weak = {"FOOTNOTE_RERANK": "false", "FOOTNOTE_PASSAGES": 1, "FOOTNOTE_EXPANSION": "none"}

    footnote("add", "pages")
    searched = footnote("search", "--batch", folder / "questions.jsonl", **weak).rows
    run = footnote("eval", folder, "--retrieval-only", "--json", "--scratch", "kept", **weak).row
    again = footnote("eval", folder, "--retrieval-only", "--json", "--scratch", "kept", **weak).row

    theirs = scorer["recalls"](asked, {row["id"]: row for row in searched})
    assert [case["scores"]["final/recall@5"] for case in run["cases"]] == pytest.approx(theirs)
    assert 0 < sum(theirs) < len(theirs)
    assert again["cases"][0]["documents"] == run["cases"][0]["documents"]
