"""How the best chunks become passages."""

from bot.documents.content import Block
from bot.retrieval.ordering import best_first_and_last

STEPS = [
    f"Step {name} of the long procedure is described here, and it takes quite a few plain words "
    "to say all that there is to say."
    for name in ("one", "two", "three", "zebra", "five", "six", "seven")
]
ALONE = {"k": 1, "vector_weight": 0}


async def texts(library, **settings):
    return [each.text for each in (await library.search("zebra", **settings)).passages]


async def test_a_chunk_grows_to_its_neighbours_or_its_section(library):
    await library.add({"steps": STEPS})

    assert await texts(library, expansion="none", **ALONE) == [STEPS[3]]
    assert await texts(library, **ALONE) == ["\n\n".join(STEPS[2:5])]
    assert await texts(library, expansion="section", **ALONE) == ["\n\n".join(STEPS)]


async def test_a_passage_stays_within_its_page_and_its_section(library):
    before, after = Block(STEPS[2], section=("A",), page=1), Block(STEPS[4], section=("B",), page=2)
    await library.add({"steps": [before, Block(STEPS[3], section=("B",), page=1), after]})

    assert await texts(library, expansion="section", **ALONE) == [STEPS[3]]


async def test_no_chunk_is_in_two_passages(library):
    await library.add({"steps": STEPS})

    everything = "\n\n".join(await texts(library))

    assert [everything.count(step) for step in STEPS] == [1] * len(STEPS)


async def test_the_budget_leaves_whole_chunks_out_and_cuts_none(library):
    await library.add({"steps": STEPS})

    assert await texts(library, tokens_per_passage=80, **ALONE) == ["\n\n".join(STEPS[3:5])]


async def test_the_best_chunk_is_kept_even_if_it_alone_is_over_the_budget(library):
    wide = "zebra " + " ".join(["internationally"] * 20)
    await library.add({"wide": wide, "wider": f"{wide} too"})

    assert await texts(library, k=2, tokens_per_passage=50, expansion="none", vector_weight=0) == [
        wide
    ]
    assert await texts(library, tokens_per_passage=50, **ALONE) == [wide]


def test_the_two_best_go_first_and_last():
    assert best_first_and_last([1, 2, 3, 4, 5]) == [1, 3, 5, 4, 2]
    assert best_first_and_last([1, 2, 3, 4]) == [1, 3, 4, 2]
