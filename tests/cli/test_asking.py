import json

import pytest

from tests.slack.harness import LEAVE, PARKING

BERLIN = "# Berlin\n\nThe hotel cap in Berlin is 140 euros. Meals in Berlin are capped at 45 euros."
TOKYO = "# Tokyo\n\nMeals in Tokyo are capped at 7000 yen."
ABOUT_LEAVE = "How many days of leave do employees get?"


@pytest.fixture(autouse=True)
def _handbook(footnote, tmp_path):
    files = {"leave.md": LEAVE, "parking.md": PARKING, "berlin.md": BERLIN, "tokyo.md": TOKYO}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert footnote("add", *files).status == 0


def test_ask_cites_its_passage_and_declines_what_is_not_covered(footnote):
    answer = footnote("ask", ABOUT_LEAVE, "--json").row
    declined = footnote("ask", "Is there dental cover?", "--json")

    assert (answer["query"], answer["abstained"], answer["citations"]) == (ABOUT_LEAVE, False, [1])
    assert "25 days" in answer["text"]
    assert answer["passages"][0]["title"] == "Leave policy"
    assert answer["timings_ms"].keys() > {"total"}
    assert (declined.status, declined.row["abstained"], declined.row["citations"]) == (0, True, [])
    assert "[1] Leave policy" in footnote("ask", *ABOUT_LEAVE.split()).out
    assert len(footnote("search", "caps", "-k", 2, "--json").row["passages"]) == 2


def test_a_sources_own_references_do_not_look_like_citations(footnote, tmp_path):
    (tmp_path / "permit.md").write_text("The permit fee is 40 euros, paid with form [5] MV-44.")
    footnote("add", "permit.md")

    assert "with form (5) MV-44. [1]" in footnote("ask", "What is the permit fee?").out


def test_a_batch_uses_history_repeats_ids_and_names_its_bad_lines(footnote, tmp_path):
    history = [{"question": "What is the hotel cap in Berlin?", "answer": "140 euros."}]
    lines = [
        json.dumps({"id": "a", "question": "and meals?", "history": history}),
        "not json",
        json.dumps({"id": "c"}),
        json.dumps({"id": 4, "question": ABOUT_LEAVE, "evidence": "Tokyo"}),
    ]
    (tmp_path / "questions.jsonl").write_text("\r\n".join(lines), encoding="utf-16")

    for command in ("search", "ask"):
        ran = footnote(command, "--batch", "questions.jsonl")

        assert ran.status == 1
        titles = {row["id"]: row["passages"][0]["title"] for row in ran.rows}
        assert titles == {"a": "Berlin", 4: "Leave policy"}
        assert "line 2" in ran.err
        assert "line 3" in ran.err


def test_chat_keeps_a_thread_and_flags_its_last_answer(footnote):
    typed = b"Caf\xe9?\n/new\nWhat is the hotel cap in Berlin?\nand meals?\n/help\n/flag\n"

    ran = footnote("chat", typed=typed)

    assert "45 euros" in ran.out
    assert "yen" not in ran.out
    case = footnote("flags", "--json").row
    assert (case["question"], case["status"]) == ("and meals?", "open")
    assert case.keys() >= {"id", "query", "answer", "passages", "flagged_by"}


def test_a_base_url_alone_is_enough_for_a_model(footnote, chat):
    chat.queue("Employees get 25 days of leave [1].")

    answer = footnote(
        "ask", ABOUT_LEAVE, "--json", OPENAI_BASE_URL=chat.url, FOOTNOTE_MODEL="m"
    ).row

    assert answer["text"] == "Employees get 25 days of leave [1]."
    assert chat.requests[0].body["model"] == "m"
