import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.documents.chunking import chunk_content, chunking_signature, embedded_text
from bot.documents.content import Block, BlockKind, Content, TokenLimit
from bot.documents.readers.markdown import read_markdown
from bot.documents.readers.outline import markdown_table
from bot.errors import BotError
from bot.settings.reading import ReadingSettings
from tests.documents.readers.samples import content_of

WORDS = TokenLimit(100, lambda text: len(re.findall(r"[A-Za-z0-9]+|\S", text)))
# Space counts here, so a whole is more than its parts.
BYTES = TokenLimit(254, lambda text: len(text.encode()))
METHODS = ("structure", "fixed", "recursive", "semantic")
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=40)


def embed(sentences):
    return np.array([[text.count("leave"), text.count("park"), 0.1] for text in sentences])


def chunks_of(content, limit=WORDS, **chosen):
    return chunk_content(content, limit, ReadingSettings(**chosen), embed)


def prose(topic, sentences):
    return " ".join(f"Rule {n} about {topic} has eight words." for n in range(sentences))


def test_a_short_note_is_one_chunk():
    (chunk,) = chunks_of(read_markdown("Door code is 4417.\n\n- Ask Ana\n- Or Bo", "Note"))
    assert chunk.text == "Door code is 4417.\n\n- Ask Ana\n- Or Bo"


def test_sections_are_chunks_under_their_path_and_long_ones_share_a_parent():
    text = f"# Guide\n## Leave\n{prose('leave', 9)}\n## Parking\n{prose('parking', 18)}"
    chunks = chunks_of(read_markdown(text, "a"))

    assert [(chunk.position, chunk.section, chunk.parent) for chunk in chunks] == [
        (0, ("Guide", "Leave"), 0),
        (1, ("Guide", "Parking"), 1),
        (2, ("Guide", "Parking"), 1),
    ]
    assert chunks[0].text.startswith("# Guide\n\n# Leave\n\nRule 0")
    assert all(chunk.text.endswith("eight words.") for chunk in chunks)
    assert embedded_text("Guide", chunks[2]).startswith("Guide > Parking\nRule")


def test_a_paragraph_that_fits_is_never_cut():
    paragraphs = [prose(topic, 7) for topic in ("leave", "parking")]
    assert [c.text for c in chunks_of(read_markdown("\n\n".join(paragraphs), "a"))] == paragraphs


def test_a_section_however_short_is_not_mixed_with_the_next():
    text = "# Errors\n## E12\nThe card expired.\n## E21\nThe gateway timed out."
    assert [(chunk.section, chunk.text) for chunk in chunks_of(read_markdown(text, "a"))] == [
        (("Errors", "E12"), "# Errors\n\n# E12\n\nThe card expired."),
        (("Errors", "E21"), "# E21\n\nThe gateway timed out."),
    ]


def test_a_heading_with_nothing_under_it_is_no_chunk_of_its_own():
    (chunk,) = chunks_of(read_markdown("# Guide\n## Leave\n## Parking\nFree.", "a"))
    assert chunk.section == ("Guide", "Leave; Parking")


@pytest.mark.parametrize("method", METHODS)
def test_no_chunk_spans_two_pages(method):
    content = Content("a", "pdf", (Block("One.", page=1), Block("Two.", page=2)))
    chunks = chunks_of(content, chunking=method)
    assert [(chunk.text, chunk.page) for chunk in chunks] == [("One.", 1), ("Two.", 2)]


def test_the_header_travels_with_every_row_of_a_long_table():
    rows = "".join(f"Town{n},{100 + n},{30 + n}\n" for n in range(200))
    chunks = chunks_of(content_of("caps.csv", f"City,Hotel,Meals\n{rows}"))

    assert all(chunk.text.startswith("| City | Hotel | Meals |\n|-|-|-|\n") for chunk in chunks)
    assert [line for chunk in chunks for line in chunk.text.split("\n")[2:]] == [
        f"| Town{n} | {100 + n} | {30 + n} |" for n in range(200)
    ]


def test_a_row_too_long_for_a_chunk_keeps_its_label_and_column_names():
    text = f"City,Rules,Cap\nRome,{prose('leave', 30)},150\n"
    chunks = chunks_of(content_of("caps.csv", text))
    assert len(chunks) > 2
    assert all(chunk.text.startswith("City: Rome\n") for chunk in chunks)
    assert chunks[-1].text.endswith("Cap: 150")


def test_code_is_cut_between_definitions_and_keeps_its_indentation():
    functions = [
        f"def step{n}():\n" + "    total = total + 1\n" * 11 + "    pass" for n in range(3)
    ]
    chunks = chunks_of(content_of("a.py", "\n\n\n".join(functions)))
    assert [(c.section, c.text) for c in chunks] == [
        ((f"step{n}",), functions[n]) for n in range(3)
    ]


def test_the_methods_cut_at_different_places():
    content = read_markdown(
        f"{prose('leave', 4)} {prose('parking', 4)}\n\n{prose('parking', 8)}", "a"
    )
    first = {method: chunks_of(content, chunking=method)[0].text for method in METHODS}

    assert first["semantic"] == prose("leave", 4)
    assert first["recursive"] == content.blocks[0].text
    assert WORDS.count(first["fixed"]) == WORDS.tokens - 1
    assert len({chunking_signature(ReadingSettings(chunking=method)) for method in METHODS}) == 4


def test_the_setting_makes_chunks_smaller_than_the_model_requires():
    chunks = chunks_of(read_markdown(prose("leave", 30), "a"), chunk_tokens=40)
    assert 30 < max(WORDS.count(embedded_text("a", chunk)) for chunk in chunks) <= 40
    assert chunking_signature(ReadingSettings(chunk_tokens=40)) != chunking_signature(
        ReadingSettings()
    )


def test_a_model_too_small_for_the_title_is_an_error_rather_than_lost_text():
    with pytest.raises(BotError, match="title and headings"):
        chunks_of(Content("A long title", "text", (Block("Hello."),)), TokenLimit(5, len))


@pytest.mark.parametrize("unit", ["word ", "A sentence. ", "line\n", "字", "x", "## Head\ntext\n"])
def test_the_tokenizer_reads_each_character_a_bounded_number_of_times(unit):
    counted = []
    limit = TokenLimit(100, lambda text: counted.append(len(text)) or WORDS.count(text))
    text = unit * 3000
    chunks_of(read_markdown(text, "a"), limit)
    assert sum(counted) < 6 * len(text)


ANY_SCRIPT = st.lists(
    st.text(st.characters(exclude_categories=["Cs"]), max_size=30)
    | st.sampled_from(["休暇は二十五日。" * 9, "ภาษาไทย" * 30, "إجازة ", "👩‍👩‍👧" * 20, "x" * 400])
    | st.sampled_from([". ", "\n", "\n\n", ":", "One more sentence. " * 6]),
    max_size=8,
).map("".join)
BLOCKS = st.builds(
    Block,
    ANY_SCRIPT,
    st.sampled_from([kind for kind in BlockKind if kind is not BlockKind.TABLE]),
    st.lists(ANY_SCRIPT, max_size=3).map(tuple),
    st.sampled_from([None, 1]),
)


def visible(text):
    return "".join(text.replace("#", "").split())


@pytest.mark.parametrize("method", METHODS)
@SEEDED
@given(ANY_SCRIPT, st.lists(BLOCKS, max_size=5), st.sampled_from([WORDS.count, BYTES.count]))
def test_no_text_is_lost_and_no_chunk_is_over_the_limit(method, title, blocks, count):
    chunks = chunks_of(
        Content(title, "text", tuple(blocks)), TokenLimit(254, count), chunking=method
    )

    assert visible("".join(c.text for c in chunks)) == visible("".join(b.text for b in blocks))
    assert all(count(embedded_text(title, chunk)) <= 254 for chunk in chunks)
    assert all(chunk.text.strip() for chunk in chunks)


@SEEDED
@given(st.lists(st.lists(ANY_SCRIPT, max_size=4), max_size=5), st.sampled_from([WORDS, BYTES]))
def test_no_cell_is_lost_and_no_part_of_a_table_is_over_the_limit(rows, limit):
    table = markdown_table(rows)
    chunks = chunks_of(Content("a", "csv", (Block(table, BlockKind.TABLE),)), limit)

    lost = Counter(visible(table)) - Counter("".join(chunk.text for chunk in chunks))
    assert set(lost) <= {"|", "-"}
    assert all(limit.count(embedded_text("a", chunk)) <= limit.tokens for chunk in chunks)
