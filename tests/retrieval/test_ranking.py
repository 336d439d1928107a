"""Each technique that orders the candidates, beside the same search without it."""

import pytest

from bot.retrieval.fusion import fuse
from bot.retrieval.legs import Leg
from bot.store.index import Hit
from tests.retrieval.library import UNRELATED

WORDS_ONLY = {"vector_weight": 0, "rerank": False, "proximity": False}


def leg(weight, names):
    return Leg("leg", weight, [Hit(name, None) for name in names])


def read(retrieval):
    return [each.document.title for each in retrieval.passages if each.relevance is not None]


def test_fused_scores_match_those_worked_by_hand():
    scores = fuse([leg(1, "ax"), leg(1, "bcdex")])

    assert scores["x"] == 1 / 62 + 1 / 65
    assert list(scores) == list("xabcde")
    assert fuse([leg(3, "a"), leg(1, "ba")]) == {"a": 3 / 61 + 1 / 62, "b": 1 / 61}


async def test_a_clear_lead_on_one_leg_beats_a_better_average_rank(library):
    await library.add(
        {
            "rare": "Zorblax quindle: see Ann.",
            "near": "Staff get holiday leave, and ask a manager for vacation days.",
            "nearer": "Holiday leave requests go to the manager.",
        }
    )
    question = "holiday leave requests manager zorblax quindle"
    plain = {"rerank": False, "proximity": False}

    by_ranks = await library.search(question, leg_scores=False, **plain)
    by_scores = await library.search(question, **plain)

    assert tuple(each.key for each in by_ranks.passages) == by_ranks.rankings[-1].keys
    assert by_scores.rankings == by_ranks.rankings
    assert [each.document.title for each in by_ranks.passages] == ["nearer", "near", "rare"]
    assert [each.document.title for each in by_scores.passages] == ["nearer", "rare", "near"]


@pytest.mark.parametrize("leg_scores", [True, False])
async def test_the_heavier_leg_decides(library, leg_scores):
    await library.add({"a": "Staff get 25 days of vacation.", "b": "Holiday lights go up soon."})
    plain = {"rerank": False, "proximity": False, "leg_scores": leg_scores}
    question = "How much holiday time can employees take off?"

    assert await library.best(question, keyword_weight=0, **plain) == "a"
    assert await library.best(question, keyword_weight=20, **plain) == "b"
    stages = (await library.search(question, vector_weight=0, **plain)).rankings
    assert [each.stage for each in stages] == ["keyword", "fused"]


async def test_the_reranker_prefers_an_answer_to_an_echo_of_the_question(library):
    echo = "The notice period: see notice period."
    await library.add({"a": echo, "b": "The notice period is 11 weeks from resigning."})
    question = "How long is the notice period?"

    assert await library.best(question, rerank=False) == "a"
    assert await library.best(question) == "b"


async def test_when_the_legs_agree_the_reranker_reads_only_their_choice(library):
    await library.add(UNRELATED)

    assert read(await library.search("Where do bicycles go?")) == ["bikes"]
    assert len(read(await library.search("Where do bicycles go?", rerank_margin=2))) == 5
    assert len(read(await library.search("bicycles", rerank_margin=2, rerank_candidates=2))) == 2


async def test_words_in_one_sentence_beat_the_same_words_apart(library):
    apart = "Laptops are grey. Interns sit here. Buyers order."
    await library.add(
        {"apart": apart, "close": "Interns order laptops. It is all very simple now."}
    )

    assert await library.best("interns order laptops", **WORDS_ONLY) == "apart"
    assert (
        await library.best("interns order laptops", **WORDS_ONLY | {"proximity": True}) == "close"
    )


@pytest.mark.parametrize(
    ("exact", "near"), [("ERR_CONN_4012", "ERR_CONN_4021"), ("v2.3.1", "v2.3.2"), ("C++", "C#")]
)
async def test_an_exact_identifier_beats_a_near_miss(library, exact, near):
    await library.add(
        {"near": f"The build fails with {near}.", "exact": f"With {exact}, compile it again."}
    )
    question = f"The build fails with {exact}"
    by_meaning = {"keyword_weight": 0, "rerank": False, "proximity": False}

    assert await library.best(question, exact_identifiers=False, **by_meaning) == "near"
    assert await library.best(question, **by_meaning) == "exact"


async def test_by_default_an_error_code_finds_its_own_entry(library):
    codes = range(4010, 4020)
    await library.add({f"e{n}": f"ERR_CONN_{n} means fault {n % 7} in the proxy." for n in codes})

    assert await library.best("what does err_conn_4012 mean?") == "e4012"


async def test_a_glossary_finds_either_form_from_the_other(library):
    await library.add({"a": "Paid time off is 25 days.", "b": "Send the SOW to Legal."})
    glossary = {"PTO": "paid time off", "SOW": "statement of work", "IT": "paid"}

    assert await library.found("pto?", **WORDS_ONLY) == []
    assert await library.found("pto?", glossary=glossary, **WORDS_ONLY) == ["a"]
    assert await library.found("statement of work", glossary=glossary, **WORDS_ONLY) == ["b"]
    assert await library.found("is it?", glossary=glossary, **WORDS_ONLY) == []


async def test_stripped_politeness_matches_no_document(library):
    await library.add({"a": "Hello team, thanks!", "b": "Parking is free."})
    question = "Hello team, where is parking? Thanks!"

    assert await library.best(question, **WORDS_ONLY) == "a"
    assert await library.found(question, strip_chit_chat=True, **WORDS_ONLY) == ["b"]


async def test_copies_count_once_but_a_different_figure_or_a_negation_is_no_copy(library):
    rule = "Staff may carry {} days of leave over into the next year if their manager agrees to it."
    texts = {"a": rule.format(5), "copy": rule.format(5), "figure": rule.format(8)}
    await library.add(texts | {"not": rule.format(5).replace("may", "may not")})

    assert len(await library.found("carry leave over", remove_duplicates=False)) == 4
    found = await library.found("carry leave over")
    assert len(found) == 3
    assert {"figure", "not"} < set(found)


async def test_diversity_gives_a_second_place_to_something_different(library):
    alike = {f"m{n}": f"Travel expenses for meals are capped at {n} euros." for n in (30, 40, 50)}
    await library.add(alike | {"train": "Book trains through the travel desk."})

    assert "train" not in await library.found("travel expenses", k=2)
    assert (await library.found("travel expenses", k=2, diversity=0.5))[1] == "train"


@pytest.mark.parametrize("kind", ["note", "thread"])
@pytest.mark.parametrize("rerank", [True, False])
async def test_an_official_document_wins_over_notes_and_threads(library, kind, rerank):
    await library.add({"chat": "How many days of leave do we get? 20, I think."}, type=kind)
    await library.add({"policy": "Employees get 25 days of annual leave."}, official=True)
    question = "How many days of leave do we get?"

    assert await library.best(question, prefer_official=False, rerank=rerank) == "chat"
    assert await library.best(question, rerank=rerank) == "policy"


async def test_an_official_document_wins_from_behind_many_threads(library):
    said = {f"t{n}": f"How many days of leave do we get? {n}, I think." for n in range(15)}
    await library.add(said, type="thread")
    await library.add({"policy": "Employees get 25 days of annual leave."}, official=True)

    assert await library.best("How many days of leave do we get?") == "policy"


async def test_an_official_document_on_another_subject_wins_nothing(library):
    await library.add({"chat": "The wifi password is on the fridge."}, type="note")
    await library.add({"policy": "Employees get 25 days of annual leave."}, official=True)

    assert await library.best("Where is the wifi password?") == "chat"
