import pytest

from tests.documents.readers.samples import content_of, docx, paragraph, pptx, refusal_of, texts


def cell(inside, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{inside}</w:tc>"


def table(*rows):
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"


def row(*values):
    return "".join(cell(paragraph(value)) for value in values)


def test_a_word_document_has_its_sections_and_properties():
    body = paragraph("Handbook", "Title") + paragraph("Leave", "Heading1")
    content = content_of("a.docx", docx(body + paragraph("Sick", "Heading2") + paragraph("Call.")))

    assert (content.blocks[-1].text, content.blocks[-1].section) == ("Call.", ("Leave", "Sick"))
    about = (content.title, content.type, content.author, content.date, content.tags)
    assert about == ("Handbook", "docx", "Ana", "2024-02-01", ("hr", "leave"))


def test_bold_lines_are_headings_where_no_styles_are_used():
    body = paragraph("Parking", run="<w:b/>") + paragraph("It is free.")
    assert content_of("a.docx", docx(body)).blocks[-1].section == ("Parking",)


def test_tracked_changes_are_read_as_accepted_with_the_footnote_beside_its_text():
    body = (
        '<w:p><w:r><w:t xml:space="preserve">Leave is </w:t></w:r>'
        "<w:del><w:r><w:delText>20</w:delText></w:r></w:del><w:ins><w:r><w:t>25</w:t></w:r></w:ins>"
        '<w:r><w:t xml:space="preserve"> days.</w:t></w:r>'
        '<w:r><w:footnoteReference w:id="2"/></w:r></w:p>'
    )
    note = f'<w:footnote w:id="2">{paragraph("Pro rata.")}</w:footnote>'
    assert texts(content_of("a.docx", docx(body + paragraph("Next."), note))) == [
        "Leave is 25 days. (Note: Pro rata.)",
        "Next.",
    ]


def test_a_merged_label_is_repeated_in_each_of_its_rows():
    body = table(
        row("Region", "City"),
        cell(paragraph("EU"), '<w:vMerge w:val="restart"/>') + row("Paris"),
        cell("<w:p/>", "<w:vMerge/>") + row("Rome"),
    )
    assert texts(content_of("a.docx", docx(body))) == [
        "| Region | City |\n|-|-|\n| EU | Paris |\n| EU | Rome |"
    ]


def test_a_table_inside_a_frame_is_a_table_of_its_own():
    body = table(cell(paragraph("Caps:") + table(row("City", "Cap"), row("Rome", "150"))))
    assert texts(content_of("a.docx", docx(body))) == [
        "Caps:",
        "| City | Cap |\n|-|-|\n| Rome | 150 |",
    ]


@pytest.mark.parametrize(
    ("between", "label", "header"),
    [
        (paragraph("Continued."), "2", "| No | City |"),
        (paragraph("Steps", "Heading1"), "2", "| 2 | Oslo |"),
        (paragraph("By year."), "2024", "| 2024 | Oslo |"),
    ],
    ids=["numbered rows", "under a heading", "a year"],
)
def test_only_a_table_that_carries_on_borrows_the_last_header(between, label, header):
    first = table(row("No", "City"), row("1", "Rome"))
    body = first + between + table(row(label, "Oslo"), row("3", "Bern"))
    assert texts(content_of("a.docx", docx(body)))[-1].startswith(header)


def test_slides_keep_their_numbers_and_notes_and_hidden_ones_are_named():
    slides = [("Plan", "Hire two.", ""), ("Draft", "zebra", ""), ("Costs", "Flat.", "Say why.")]
    content = content_of("a.pptx", pptx(*slides, hidden={2}))

    assert [(block.page, block.section, block.text) for block in content.blocks] == [
        (1, ("Plan",), "Plan"),
        (1, ("Plan",), "Hire two."),
        (3, ("Costs",), "Costs"),
        (3, ("Costs",), "Flat."),
        (3, ("Costs",), "Speaker notes: Say why."),
    ]
    assert content.warnings == ("I left out hidden slides: 2.",)


def test_too_many_slides_are_refused():
    assert "FOOTNOTE_MAX_PAGES" in refusal_of("a.pptx", pptx(*[("A", "B", "")] * 2), max_pages=1)


def test_an_office_file_that_unpacks_too_far_is_refused():
    data = docx(paragraph("a" * 1_100_000))
    assert "FOOTNOTE_MAX_UNPACKED_MB" in refusal_of("a.docx", data, max_unpacked_mb=1)


def test_a_table_row_with_no_cells_is_passed_over():
    rows = "".join(
        f"<w:tr>{cell(paragraph(city))}{cell(paragraph(cap))}</w:tr>"
        for city, cap in (("City", "Cap"), ("Rome", "9"))
    )
    content = content_of("a.docx", docx(f"<w:tbl><w:tr></w:tr>{rows}</w:tbl>"))
    assert texts(content) == ["| City | Cap |\n|-|-|\n| Rome | 9 |"]
