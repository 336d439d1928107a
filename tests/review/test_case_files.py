import codecs

import pytest

from bot.errors import BotError
from bot.evaluation.case_file import read_case, write_case


@pytest.mark.parametrize("answer", ["10:00", "1.50", "0755", "no", "2026-03-01", "1e3"])
def test_an_answer_is_read_as_it_was_typed_and_survives_a_rewrite(tmp_path, answer):
    path = tmp_path / "opening hours.yaml"
    lines = ["question: When?", "must_pass: yes", "settings: {passages: 5}", "history:"]
    text = "\r\n".join([*lines, "expected:", f"  answer: {answer}", "  evidence:"])
    path.write_bytes(codecs.BOM_UTF16_LE + text.encode("utf-16-le"))

    case = read_case(path)

    assert (case.expected.answer, case.must_pass, case.settings) == (answer, True, {"passages": 5})
    write_case(path, case)
    assert read_case(path) == case


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("question: When?\nexpected:\n  answr: Ten\n", "line 3: expected.answr"),
        ("question: When?\nscopes:\n  - workspace\n  - all\n", "line 4: scopes.1"),
        ("question: When?\nanswer: At: ten\n", "line 2 is not valid YAML"),
        ("- question: When?\n", "line 1"),
    ],
)
def test_a_malformed_case_is_named_with_its_file_and_line(tmp_path, text, place):
    path = tmp_path / "case.yaml"
    path.write_text(text)

    with pytest.raises(BotError, match=f"case.yaml, {place}"):
        read_case(path)


def test_an_emoji_may_be_escaped_as_json_does(tmp_path):
    path = tmp_path / "case.yaml"
    path.write_text(r'question: "Why \ud83d\ude00 \ud83d?"')

    assert read_case(path).question == "Why 😀 \N{REPLACEMENT CHARACTER}?"


async def test_a_copied_file_is_named_and_its_case_counts_once(engine):
    engine.eval_set.folder.mkdir()
    for name in ("hours.yaml", "a copy.yaml"):
        (engine.eval_set.folder / name).write_text("id: hours\nquestion: When?\n")

    loaded = await engine.eval_set.load()

    assert [case.id for case in loaded.cases] == ["hours"]
    assert "a copy.yaml has the same id" in loaded.problems[0]
