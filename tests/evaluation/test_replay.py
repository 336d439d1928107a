import pytest

from bot.engine import Engine
from bot.errors import BotError
from bot.evaluation.case import Case
from bot.evaluation.replay import replay, replay_all
from bot.settings import Settings
from tests.evaluation.conftest import PAGES
from tests.fake_chat import OUT_OF_QUOTA

FLAGS = [{"by": "UANN", "at": "2026-01-05T10:00:00Z"}]
ASKED = "How long is annual leave?"


async def test_a_replay_takes_only_peoples_labels_and_says_why_each_fails(team):
    async with Engine.open(Settings(data=team.data)) as engine:
        [leave] = await engine.records.documents.named("leave.md")
        team.write_leave("draft", labelled_by="model")
        team.write_leave("open", flags=FLAGS)
        team.write("whole-passage", ASKED, PAGES["leave"][1], flags=FLAGS, status="reviewed")
        team.write("only-an-answer", ASKED, answer="Twenty-five days")
        team.write("elsewhere", ASKED, "Parking is free for all staff.", "parking.md")
        team.write("decline", ASKED)
        team.write("outdated", ASKED, expected={"outdated": [leave.id]})
        team.write("replaced", ASKED, expected={"outdated": ["another"]})

        replayed = await replay_all(engine)

        with pytest.raises(BotError, match="Review it first"):
            await replay(engine, await engine.eval_set.get("open"))

    assert {each.id: each.passed or each.why for each in replayed.outcomes} == {
        "whole-passage": True,
        "only-an-answer": True,
        "elsewhere": "The search found the evidence, but the answer doesn't cite it.",
        "decline": "It answered a question that it should decline.",
        "outdated": "It cites a document that a reviewer marked as out of date.",
        "replaced": True,
    }
    assert all(each.conclusive and not each.verified for each in replayed.outcomes)


async def test_a_replay_during_an_outage_of_the_language_model_is_inconclusive(team, chat):
    chat.respond = lambda request: OUT_OF_QUOTA
    case = Case(id="leave", question=ASKED, expected={"answer": "25 days"})

    async with Engine.open(Settings(data=team.data, openai_base_url=chat.url)) as engine:
        assert not (await replay(engine, case)).conclusive
