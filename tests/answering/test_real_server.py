"""OPENAI_BASE_URL=... FOOTNOTE_MODEL=... python -m pytest -m real_server"""

import pytest

from bot.settings.loading import load_settings

pytestmark = pytest.mark.real_server


async def test_a_real_model_answers_a_question_and_its_follow_up(desk):
    server = {
        "openai_base_url",
        "openai_api_key",
        "model",
        "model_options",
        "model_timeout_seconds",
    }
    travel = "# Travel\n\nThe hotel cap in Berlin is 140 euros. Meals in Berlin are 45 euros a day."
    office = await desk({"travel.md": travel}, **load_settings().model_dump(include=server))

    hotel = await office.ask("What is the hotel cap in Berlin?")
    meals = await office.follow_up("and meals?")

    for answer, figure in ((hotel, "140"), (meals, "45")):
        assert answer.draft.checks, answer.draft.notices
        assert figure in answer.text
        assert answer.draft.citations == (1,)
        assert answer.tokens > 0
