import pytest

from tests.fake_chat import BAD_KEY
from tests.retrieval.library import UNRELATED

LEAVE = {"leave": "Employees get 25 days of annual leave."}


@pytest.fixture
def model(chat):
    return {"openai_base_url": chat.url}


async def test_by_default_a_search_calls_no_model(library, chat, model):
    await library.add(LEAVE)

    assert await library.found("leave", **model) == ["leave"]
    assert chat.requests == []


async def test_rephrasings_find_what_the_question_does_not(library, chat, model):
    await library.add(LEAVE)
    chat.queue("Here are some:\n1. annual leave\n2. days off")

    assert await library.found("PTO?", vector_weight=0, **model) == []
    assert await library.found("PTO?", vector_weight=0, multi_query=True, **model) == ["leave"]


async def test_an_imagined_answer_leads_to_the_real_one_and_is_never_a_passage(
    library, chat, model
):
    await library.add(LEAVE | UNRELATED)
    chat.queue("Staff have 99 days of vacation a year.")

    found = await library.search("PTO?", vector_weight=0, hyde=True, **model)

    assert found.passages[0].text == LEAVE["leave"]
    assert not any("99" in each.text for each in found.passages)


async def test_a_question_in_steps_finds_each_step_in_at_most_three_hops(library, chat, model):
    steps = {"owner": "Atlas belongs to Mirela.", "desk": "Mirela sits in Oslo.", "x": "Oslo: 7."}
    await library.add(steps | UNRELATED)
    chat.queue("where Mirela sits", "Oslo", "bicycles")

    found = await library.found("Who has Atlas?", k=3, decompose=True, **model)

    assert found == ["owner", "desk", "x"]
    assert len(chat.requests) == 2
    assert "Atlas belongs to Mirela." in chat.requests[0].user


async def test_hops_end_when_the_model_is_done(library, chat, model):
    await library.add(LEAVE)
    chat.queue("DONE.")

    assert await library.found("leave", decompose=True, **model) == ["leave"]
    assert len(chat.requests) == 1


async def test_the_models_searches_keep_the_askers_scopes_and_filters(library, chat, model):
    await library.add(LEAVE, tags=("hr",))
    await library.add({"untagged": "The zebrafund is large."})
    await library.add({"fund": "The zebrafund pays bonuses."}, scope="channel:CHR", tags=("hr",))
    chat.respond = lambda request: "zebrafund in:channel:CHR"
    everything = {"multi_query": True, "hyde": True, "decompose": True}

    assert await library.found("leave tag:hr", **everything, **model) == ["leave"]
    assert not any("bonuses" in request.prompt for request in chat.requests)


@pytest.mark.parametrize("technique", ["multi_query", "hyde", "decompose"])
async def test_a_search_goes_on_when_the_model_fails_or_is_absent(library, chat, model, technique):
    await library.add(LEAVE)
    chat.respond = lambda request: BAD_KEY

    assert await library.found("leave", **model, **{technique: True}) == ["leave"]
    assert len(chat.requests) == 1
    assert await library.found("leave", **{technique: True}) == ["leave"]
