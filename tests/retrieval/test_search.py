"""Who finds what: access, filters, and documents that change under a search."""

import pytest

from bot.access import Audience
from bot.answering.answer import Question
from bot.errors import BotError
from bot.library.rights import OPERATOR
from bot.models.reranker import Reranker
from tests.retrieval.library import UNRELATED
from tests.shelf import MEMBERS

HR = "channel:CHR"
IN_HR = Audience(MEMBERS.scopes | {HR})


def documents_in(retrieval):
    return {key.document_id for ranking in retrieval.rankings for key in ranking.keys}


async def test_a_private_document_is_in_no_stage_of_an_outsiders_search(library):
    [secret] = await library.add({"fund": "The zebrafund pays bonuses."}, scope=HR)
    await library.add(UNRELATED)

    assert secret.id not in documents_in(await library.search("zebrafund"))
    assert await library.best("zebrafund", IN_HR) == "fund"


async def test_fifty_forbidden_chunks_that_rank_higher_leave_room_for_a_permitted_one(library):
    await library.add({f"budget {n}": f"Budget budget {n}." for n in range(50)}, scope=HR)
    await library.add({"spring": "In the spring, among other things, we agree the budget."})

    assert "spring" not in await library.found("budget", IN_HR, rerank=False)
    assert await library.found("budget") == ["spring"]


async def test_expired_documents_are_unused_and_crowd_nothing_out(library):
    old = {f"budget {n}": f"Budget budget {n}." for n in range(50)}
    await library.add(old, expires="2020-01-31")
    spring = {"spring": "In the spring, among other things, we agree the budget."}
    await library.add(spring, expires="2999-01-01")

    assert await library.found("budget") == ["spring"]


async def test_the_records_overrule_an_index_that_has_the_old_scope(library):
    [document] = await library.add({"door": "The door code is 4417."})
    await library.engine.manager.rescope([document.id], HR, OPERATOR)
    await (await library.engine.index.stored()).relabel(document)

    assert documents_in(await library.search("door code")) == set()


@pytest.mark.parametrize("expansion", ["none", "neighbours"])
async def test_a_document_replaced_while_it_is_reranked_is_found_as_it_now_is(
    library, monkeypatch, expansion
):
    await library.add({"leave": "Leave is 20 days."})
    score = Reranker.score

    async def replace_first(*args):
        await library.add({"leave": "Leave is 25 days."})
        return await score(*args)

    monkeypatch.setattr(Reranker, "score", replace_first)
    found = await library.search("leave", expansion=expansion)

    assert [each.text for each in found.passages] == ["Leave is 25 days."]


async def test_filters_narrow_a_search_and_never_widen_it(library):
    await library.add({"Travel policy": "The cap is 100."}, type="pdf", date="2024-03-01")
    await library.add({"Meals": "The cap is 40."}, date="2025-06-01", tags=("Finance",))
    await library.add({"Pay": "The cap is 9000."}, scope=HR, tags=("finance",))

    for words, titles in {
        "type:pdf": ["Travel policy"],
        'in:"travel policy"': ["Travel policy"],
        "tag:finance": ["Meals"],
        "after:2024": ["Meals"],
        "before:2025-06": ["Travel policy"],
        "type:pdf tag:finance": [],
        f"in:{HR}": [],
        "in:pay": [],
    }.items():
        assert await library.found(f"What is the cap? {words}") == titles, words
    assert await library.found(f"in:{HR} cap", IN_HR) == ["Pay"]
    assert await library.found(Question("cap", tags=("FINANCE",))) == ["Meals"]


async def test_what_only_looks_like_a_filter_is_part_of_the_question(library):
    await library.add({"schema": "Write `type:string` for a text field."})

    assert await library.found("What does `type:string` mean?") == ["schema"]
    assert await library.found("Which type: text or string?") == ["schema"]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("cap after:lunch", "need a date"),
        ("tag:a", "no question"),
        ("x" + " tag:a" * 21, "at most"),
    ],
)
async def test_a_filter_that_makes_no_sense_says_what_to_write(library, text, advice):
    with pytest.raises(BotError, match=advice):
        await library.search(text)


async def test_odd_questions_are_searched_like_any_other(library):
    assert await library.found("anything") == []
    await library.add(UNRELATED)

    for text in ("???", "the of", "\x00", "年假"):
        assert len(await library.found(text)) == 5
    assert await library.best("at line 7\n" * 1000 + "Where do bicycles go?") == "bikes"


async def test_more_passages_than_the_reranker_reads_can_be_asked_for(library):
    await library.add({f"rule {n}": f"Rule {n} is about hats." for n in range(60)})

    assert len(set(await library.found("hats", k=50, rerank_candidates=2))) == 50
