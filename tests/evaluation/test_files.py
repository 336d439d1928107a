"""The eval set's folder, after people have been at it."""

import pytest

from bot.evaluation.case import Case


@pytest.fixture
def folder(engine):
    (engine.eval_set.folder / "private").mkdir(parents=True)
    return engine.eval_set.folder


async def test_a_renamed_case_is_joined_and_not_begun_again(engine, folder):
    (folder / "opening hours.yaml").write_text("id: a1\nquestion: When?\nstatus: reviewed\n")
    (folder / "broken.yaml").write_text("a1: [")

    await engine.eval_set.update(
        "a1", lambda case: case.changed(must_pass=True), new=Case(id="a1", question="When?")
    )

    [case] = (await engine.eval_set.load()).cases
    assert (case.status, case.must_pass) == ("reviewed", True)
    assert not (folder / "a1.yaml").exists()


async def test_a_case_that_was_put_among_the_private_ones_stays_there(engine, folder):
    (folder / "private" / "pay.yaml").write_text("question: What is Ann paid?\n")

    await engine.eval_set.update("pay", lambda case: case.changed(must_pass=True))

    assert list(folder.rglob("*.yaml")) == [folder / "private" / "pay.yaml"]


async def test_what_trips_the_yaml_parser_stops_no_other_case(engine, folder):
    (folder / "deep.yaml").write_text("question: " + "[" * 600)
    (folder / "form.yaml").write_text("question: Which form?\nexpected:\n  answer: 2026-31-03\n")

    loaded = await engine.eval_set.load()

    assert [case.expected.answer for case in loaded.cases] == ["2026-31-03"]
    assert "deep.yaml is nested too deeply" in loaded.problems[0]
