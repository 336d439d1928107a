import shutil
from textwrap import wrap

import pytest

from bot.documents.content import BlockKind
from tests.documents.readers.samples import (
    at,
    content_of,
    grid,
    lines,
    pdf,
    png_of,
    refusal_of,
    scan_of,
    texts,
)

LEAVE = (
    "Employees may carry over five days of leave into the next year provided that their manager "
    "agrees in writing before the end of the autumn and that the team has cover for them."
)
PARKING = (
    "Parking is free for all staff who register their car with the front desk and who display "
    "the blue badge on the dashboard at all times while they are working in the main office."
)
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="needs tesseract")


def test_a_pdf_keeps_its_pages_headings_and_properties():
    info = "/Title(Handbook)/Author(Ana)/Keywords(hr, leave)/ModDate(D:20240201090000Z)"
    first = at(72, 100, "Leave", size=16) + lines(72, 130, wrap(LEAVE, 80))
    content = content_of("a.pdf", pdf(first, lines(72, 130, wrap(PARKING, 80)), info=info))

    assert [(block.text, block.section, block.page) for block in content.blocks] == [
        ("Leave", ("Leave",), 1),
        (LEAVE, ("Leave",), 1),
        (PARKING, ("Leave",), 2),
    ]
    about = (content.title, content.author, content.date, content.tags)
    assert about == ("Handbook", "Ana", "2024-02-01", ("hr", "leave"))


def test_a_title_left_by_the_program_gives_way_to_the_name_of_the_file():
    data = pdf(at(72, 100, "Hello."), info="/Title(Microsoft Word - draft3.doc)")
    assert content_of("Travel policy.pdf", data).title == "Travel policy"


def test_columns_drawn_line_by_line_are_read_one_after_the_other():
    pairs = zip(wrap(LEAVE, 40), wrap(PARKING, 40), strict=True)
    page = "".join(
        at(72, 100 + 12 * row, left) + at(330, 100 + 12 * row, right)
        for row, (left, right) in enumerate(pairs)
    )
    assert texts(content_of("a.pdf", pdf(page))) == [LEAVE, PARKING]


def test_a_sentence_carries_on_in_the_next_column_past_a_footnote():
    rows = wrap(LEAVE, 40)
    page = lines(72, 300, rows[:3]) + at(72, 600, "1 Ask HR.", size=7) + lines(330, 100, rows[3:])
    assert texts(content_of("a.pdf", pdf(page))) == [LEAVE, "1 Ask HR."]


def test_text_drawn_last_is_read_where_it_stands():
    page = lines(72, 200, wrap(LEAVE, 80)) + at(72, 150, "Leave", size=16)
    assert texts(content_of("a.pdf", pdf(page))) == ["Leave", LEAVE]


def test_a_hyphen_at_the_end_of_a_line_is_kept_only_where_the_word_has_one():
    rows = ["Part-time staff are reim-", "bursed like other part-", "time workers are."]
    assert texts(content_of("a.pdf", pdf(lines(72, 200, rows)))) == [
        "Part-time staff are reimbursed like other part-time workers are."
    ]


def test_running_headers_and_page_numbers_go_but_similar_text_stays():
    pages = [
        at(72, 40, "Staff handbook")
        + at(72, 90, f"Step {number}")
        + at(72, 200, f"Turn dial {number}.")
        + at(72, 760, f"Confidential - page {number} of 4")
        for number in range(1, 5)
    ]
    content = content_of("a.pdf", pdf(*pages))
    assert texts(content) == [t for n in range(1, 5) for t in (f"Step {n}", f"Turn dial {n}.")]


def test_a_table_keeps_its_header_on_the_next_page_and_its_empty_cells():
    rows = [[f"Town {n}", "" if n == 8 else str(100 + n), str(30 + n)] for n in range(12)]
    data = pdf(grid(600, [["City", "Hotel", "Meals"], *rows[:6]]), grid(120, rows[6:]))
    first, second = content_of("a.pdf", data).blocks

    assert (first.kind, second.page) == (BlockKind.TABLE, 2)
    assert second.text.startswith("| City | Hotel | Meals |\n|-|-|-|\n| Town 6 | 106 | 36 |")
    assert "| Town 8 |  | 38 |" in second.text


def test_a_table_under_a_new_heading_does_not_borrow_the_last_header():
    caps = [["City", "Hotel", "Meals"], *([f"Town {n}", "100", "30"] for n in range(4))]
    owners = [[f"System {n}", "Ana", "Bo"] for n in range(4)]
    data = pdf(grid(600, caps), at(72, 120, "Owners", size=16) + grid(150, owners))
    last = content_of("a.pdf", data).blocks[-1]
    assert "System 3" in last.text
    assert "Hotel" not in last.text


def test_too_many_pages_are_refused_with_the_setting():
    data = pdf(*[at(72, 200, "Hello.")] * 3)
    assert "FOOTNOTE_MAX_PAGES" in refusal_of("a.pdf", data, max_pages=2)
    assert content_of("a.pdf", data, max_pages=3).blocks


@pytest.fixture(scope="module")
def scan():
    return scan_of(lines(72, 200, wrap(LEAVE, 80)))


@needs_tesseract
def test_a_scanned_page_is_read_by_ocr_beside_the_others(scan):
    content = content_of("a.pdf", pdf(at(72, 200, "Cover."), scan))
    assert content.blocks[0].text == "Cover."
    assert content.blocks[1].page == 2
    assert "carry over five days of leave" in content.blocks[1].text
    assert "page 2 by OCR" in content.warnings[0]


def test_without_tesseract_the_scanned_pages_are_named_and_blank_ones_are_not(scan, monkeypatch):
    monkeypatch.setenv("PATH", "")
    content = content_of("a.pdf", pdf(at(72, 200, "Cover."), scan, scan, "", scan))
    assert texts(content) == ["Cover."]
    assert content.warnings[0].startswith("I couldn't read pages 2–3, 5: no text layer. Install")


def test_a_file_of_scans_is_refused_when_ocr_is_off(scan):
    assert "no text layer" in refusal_of("a.pdf", pdf(scan), ocr_languages="")


@needs_tesseract
def test_a_language_that_tesseract_lacks_is_named(scan):
    assert "languages zzz" in refusal_of("a.pdf", pdf(scan), ocr_languages="zzz")


@needs_tesseract
def test_a_scan_saved_as_a_picture_is_read_by_ocr():
    picture = png_of(lines(72, 200, wrap(LEAVE, 80)))
    content = content_of("scan.png", picture)
    assert "carry over five days of leave" in content.blocks[0].text
    assert "by OCR" in content.warnings[0]
    assert "no text layer" in refusal_of("scan.png", picture, ocr_languages="")
