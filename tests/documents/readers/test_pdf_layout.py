from textwrap import wrap

import pytest

from bot.documents.content import BlockKind
from tests.documents.readers.samples import at, content_of, grid, lines, pdf, texts
from tests.documents.readers.test_pdf import LEAVE, PARKING


def stroke(x0, y0, x1, y1):
    return f"{x0} {792 - y0} m {x1} {792 - y1} l S\n"


def thin_shape(x0, y0, x1, y1):
    return f"{x0} {792 - y1} {x1 - x0 or 0.5} {y1 - y0 or 0.5} re f\n"


def rules(xs, ys, draw=stroke):
    across = "".join(draw(xs[0], y, xs[-1], y) for y in ys)
    return across + "".join(draw(x, ys[0], x, ys[-1]) for x in xs)


def ruled(top, rows, draw=stroke, header=True):
    """Rows 40 points high, of cells 150 wide in which the text wraps."""
    cells = "".join(
        lines(74 + 150 * x, top + 12 + 40 * y, wrap(cell, 28), bold=header and y == 0)
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
    )
    xs = [72 + 150 * x for x in range(len(rows[0]) + 1)]
    return cells + rules(xs, [top + 40 * y for y in range(len(rows) + 1)], draw)


def tables(*pages):
    blocks = content_of("a.pdf", pdf(*pages)).blocks
    return [block.text.split("\n") for block in blocks if block.kind is BlockKind.TABLE]


BENEFITS = [
    ["Benefit", "Who qualifies for it after their first year", "Limit"],
    ["Dental", "all permanent staff whose probation has ended", "500"],
    ["Glasses", "anyone who works at a screen for most of the day", ""],
]


@pytest.mark.parametrize("draw", [stroke, thin_shape])
def test_wrapped_cells_of_a_ruled_table_stay_whole(draw):
    header, *rows = (f"| {' | '.join(row)} |" for row in BENEFITS)
    assert tables(ruled(200, BENEFITS, draw)) == [[header, "|-|-|-|", *rows]]


def test_prose_between_two_ruled_tables_is_not_dealt_into_cells():
    page = ruled(100, BENEFITS) + lines(72, 240, wrap(LEAVE, 90)) + ruled(270, BENEFITS)
    first, between, second = texts(content_of("a.pdf", pdf(page)))
    assert (between, second) == (LEAVE, first)


def test_one_row_left_over_for_the_next_page_gets_its_header():
    last = [["Gym", "everyone", "200"]]
    first, second = tables(ruled(600, BENEFITS), ruled(120, last, header=False))
    assert second == [*first[:2], "| Gym | everyone | 200 |"]


def test_a_cell_merged_down_labels_each_of_its_rows():
    rows = [["Region", "City", "Hotel"], ["Europe", "Berlin", "160"], ["", "Paris", "210"]]
    page = (
        grid(212, rows) + rules([70, 180, 290, 400], [200, 216, 248]) + stroke(180, 232, 400, 232)
    )
    assert tables(page)[0][2:] == ["| Europe | Berlin | 160 |", "| Europe | Paris | 210 |"]


def test_rows_stay_apart_where_only_the_columns_are_ruled():
    rows = [["City", "Hotel", "Meals"], ["Berlin", "160", "35"], ["Paris", "210", "50"]]
    page = grid(212, rows) + rules([70, 180, 290, 400], [200, 216, 248])
    assert tables(page)[0][2:] == ["| Berlin | 160 | 35 |", "| Paris | 210 | 50 |"]


def test_a_frame_around_columns_of_prose_is_no_table():
    page = lines(74, 112, wrap(LEAVE, 40)) + lines(304, 112, wrap(PARKING, 40))
    assert texts(content_of("a.pdf", pdf(page + rules([72, 300, 540], [100, 200])))) == [
        LEAVE,
        PARKING,
    ]


def test_the_second_line_of_a_cell_does_not_end_a_table_without_rules():
    rows = [["Command", "Purpose"], ["halt", "Stops it"], ["boot", "Starts it"]]
    page = grid(200, rows) + at(182, 243, "(optional)") + grid(260, [["ping", "Tests it"]])
    assert tables(page)[0][-2:] == ["| boot | Starts it (optional) |", "| ping | Tests it |"]


def test_a_sentence_that_runs_over_the_page_is_whole_where_it_starts():
    rows = wrap(f"{LEAVE} {PARKING}", 60)
    first = lines(72, 600, rows[:2]) + at(72, 660, "1 Ask HR.", size=7)
    blocks = content_of("a.pdf", pdf(first, lines(72, 130, rows[2:]))).blocks
    assert [(block.text, block.page) for block in blocks] == [
        (LEAVE, 1),
        ("1 Ask HR.", 1),
        (PARKING, 2),
    ]


def test_a_word_in_another_size_does_not_break_its_paragraph():
    page = at(72, 200, "Requests for leave are made in the") + at(230, 200, "PeoplePortal", size=9)
    page += at(72, 212, "App, and are answered within three working days.")
    assert len(texts(content_of("a.pdf", pdf(page)))) == 1


def test_a_footer_that_names_each_section_is_dropped():
    topics = ["Leave", "Parking", "Travel", "Meals", "Equipment"]
    pages = [
        at(72, 200, f"Ask about {topic}.") + at(72, 760, f"{topic} rules {number}")
        for number, topic in enumerate(topics, 11)
    ]
    assert texts(content_of("a.pdf", pdf(*pages))) == [f"Ask about {topic}." for topic in topics]


def test_margins_are_measured_on_a_page_that_inherits_its_size():
    pages = [at(72, 200, f"Dial {number}.") + at(72, 1150, "Handbook") for number in "123"]
    data = pdf(*(at(72, 760, "Turn it.") + page for page in pages))
    data = data.replace(b"/MediaBox[0 0 612 792]", b"")
    data = data.replace(b"/Type/Pages", b"/Type/Pages/MediaBox[0 -400 612 792]")
    assert texts(content_of("a.pdf", data)) == [
        t for n in "123" for t in (f"Dial {n}.", "Turn it.")
    ]


def test_widely_spaced_lines_that_open_several_pages_are_not_taken_for_a_header():
    rows = wrap(f"{LEAVE} {PARKING}", 40)
    page = "".join(at(72, 60 + 20 * index, row) for index, row in enumerate(rows))
    assert " ".join(texts(content_of("a.pdf", pdf(page, page, page)))).count(rows[0]) == 3


def test_a_cover_gives_the_title_and_its_author_heads_no_section():
    cover = at(72, 200, "Staff handbook", size=28) + at(72, 300, "People team", size=20)
    pages = [at(72, 150, f"Part {n}", size=16) + lines(72, 180, wrap(LEAVE, 80)) for n in "ABC"]
    content = content_of("final-v2.pdf", pdf(cover, *pages))
    assert content.title == "Staff handbook"
    assert content.blocks[-1].section == ("Part C",)


def test_a_header_that_names_the_chapter_and_the_section_is_dropped():
    topics = ["Leave", "Parking", "Travel", "Meals"]
    pages = [at(72, 40, f"Chapter 2. Rules: {t}") + at(72, 200, f"Ask about {t}.") for t in topics]
    assert texts(content_of("a.pdf", pdf(*pages))) == [f"Ask about {topic}." for topic in topics]
