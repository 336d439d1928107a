import asyncio

import pytest

from bot.engine import Engine
from bot.errors import BotError
from bot.evaluation.case import Case
from bot.evaluation.replay import replay
from bot.library.rights import OPERATOR
from bot.review.corrections import Proposal, Wording, publish
from bot.settings import Settings
from tests.evaluation.conftest import HR, PAGES
from tests.fake_chat import OUT_OF_QUOTA

FLAGS = [{"by": "UANN", "at": "2026-01-05T10:00:00Z"}]
ASKED = "How long is annual leave?"


async def test_a_replay_says_why_a_case_fails_and_refuses_an_unreviewed_one(team):
    async with Engine.open(Settings(data=team.data)) as engine:
        [leave] = await engine.records.documents.named("leave.md")
        team.write_leave("open", flags=FLAGS)
        team.write("whole-passage", ASKED, PAGES["leave"][1], flags=FLAGS, status="reviewed")
        team.write("only-an-answer", ASKED, answer="Twenty-five days")
        team.write("elsewhere", ASKED, "Parking is free for all staff.", "parking.md")
        team.write("decline", ASKED)
        team.write("outdated", ASKED, expected={"outdated": [leave.id]})
        team.write("replaced", ASKED, expected={"outdated": ["another"]})

        cases = (await engine.eval_set.load()).cases
        outcomes = [await replay(engine, case) for case in cases if case.id != "open"]

        with pytest.raises(BotError, match="Review it first"):
            await replay(engine, await engine.eval_set.get("open"))

    assert {each.id: each.passed or each.why for each in outcomes} == {
        "whole-passage": True,
        "only-an-answer": True,
        "elsewhere": "The search found the evidence, but the answer doesn't cite it.",
        "decline": "It answered a question that it should decline.",
        "outdated": "It cites a document that a reviewer marked as out of date.",
        "replaced": True,
    }
    assert all(each.conclusive and not each.verified for each in outcomes)


async def test_a_replay_during_an_outage_of_the_language_model_is_inconclusive(team, chat):
    chat.respond = lambda request: OUT_OF_QUOTA
    case = Case(id="leave", question=ASKED, expected={"answer": "25 days"})

    async with Engine.open(Settings(data=team.data, openai_base_url=chat.url)) as engine:
        assert not (await replay(engine, case)).conclusive


@pytest.mark.parametrize("loss", ["rescoped", "removed"])
async def test_a_replay_drops_earlier_answers_that_its_readers_may_no_longer_read(team, chat, loss):
    chat.respond = lambda request: "Annual leave is 25 days [1]."
    earlier = {"question": "Where do I park?", "answer": "In the zinnia garage [1]."}

    async with Engine.open(Settings(data=team.data, openai_base_url=chat.url)) as engine:
        [parking] = await engine.records.documents.named("parking.md")
        case = Case(
            id="leave",
            question="And how long is it, the annual leave?",
            history=[earlier],
            documents={parking.id: parking.version},
            expected={"answer": "25 days"},
        )
        await replay(engine, case)
        before = len(chat.requests)
        if loss == "removed":
            await engine.manager.remove([parking.id], OPERATOR)
        else:
            await engine.manager.rescope([parking.id], HR, OPERATOR)
        outcome = await replay(engine, case)

    prompts = [request.prompt for request in chat.requests]
    assert outcome.passed
    assert "zinnia" in "".join(prompts[:before])
    assert "zinnia" not in "".join(prompts[before:])
    assert "Where do I park?" in "".join(prompts[before:])


async def test_a_case_that_a_verified_answer_resolves_flatters_no_figure(team, footnote):
    asked, written = "Where can I put my car?", "Use the garage [1].\n\n- It is **not** locked."
    quote = "Parking is free for all staff."
    team.write("car", asked, quote, "parking.md", written, must_pass=True)
    team.write_leave()
    async with Engine.open(Settings(data=team.data)) as engine:
        wording = Wording(asked, written, "workspace")
        await publish(engine, Proposal("car", "", asked), wording, OPERATOR, "Ann")

    ran = await asyncio.to_thread(footnote, "eval", "--quick", "--json", "--set", "vector_weight=0")

    car, figures = ran.row["cases"][0], ran.row["figures"]
    assert (ran.status, car["verified"], car["why"]) == (0, True, "A verified answer resolved it.")
    assert (figures["final/recall@5"]["value"], figures["final/recall@5"]["n"]) == (0.5, 2)
    assert figures["answers/passed"]["n"] == figures["answers/accuracy"]["n"] == 1
    assert "Verified answers replied to 1 case, and passed 1." in ran.err
