from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.documents.readers.samples import content_of, texts, xlsx, zipped

CLEAN = "City,Hotel,Meals\nZürich,200,45\nSão Paulo,120,30\n"
TABLE = "| City | Hotel | Meals |\n|-|-|-|\n| Zürich | 200 | 45 |\n| São Paulo | 120 | 30 |"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("cp1252"),
        CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN.replace("\n", ",,\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        f"```csv\n{CLEAN}```\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(data):
    assert texts(content_of("CAPS.CSV", data)) == [TABLE]


def test_decimal_commas_are_not_taken_for_delimiters():
    content = content_of("a.csv", "Cap, gross;Meals\n200,5;45,25\n120,0;30,5\n")
    assert texts(content)[0].endswith("| 200,5 | 45,25 |\n| 120,0 | 30,5 |")


def test_a_title_and_notes_above_the_header_leave_the_table_as_it_is():
    content = content_of("a.csv", f"Travel caps,,\nExported by:,Ana,\n,,\n{CLEAN}\nAll in euros.\n")
    assert texts(content) == ["Travel caps", "Exported by: Ana", TABLE, "All in euros."]
    assert content.blocks[2].section == ("Travel caps",)


def test_stacked_tables_each_have_their_own_header_and_title():
    content = content_of("a.csv", f"2025\n{CLEAN}\n2026\n{CLEAN}\nTeam,Size,Floor\nOps,4,2\n")
    tables = [(block.section, block.text) for block in content.blocks if "|" in block.text]
    assert tables[:2] == [(("2025",), TABLE), (("2026",), TABLE)]
    assert tables[2][1].startswith("| Team | Size | Floor |")


def test_a_header_of_two_rows_names_each_column_in_full():
    content = content_of("a.csv", "Place,Hotel,,Meals,\nCity,Low,High,Low,High\nRome,1,2,3,4\n")
    assert texts(content)[0].startswith(
        "| Place City | Hotel Low | Hotel High | Meals Low | Meals H"
    )


def test_an_unclosed_quote_does_not_swallow_the_rows_after_it():
    content = content_of("a.csv", 'Item,Size\nScreen,"27 inch\nDesk,160\n')
    assert "| Desk | 160 |" in texts(content)[0]
    assert "never closed" in content.warnings[0]


def test_a_bar_or_a_line_break_stays_inside_its_cell():
    content = content_of("a.csv", 'Key,Value\nx,"a|b\nc"\n')
    assert texts(content)[0].endswith("| x | a\\|b c |")


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        ((0.5, "0%"), "50%"),
        ((0.01235, "0.00%"), "1.24%"),
        ((1234, "00000"), "01234"),
        ((1200.5, '"$"#,##0.00'), "$1,200.50"),
        ((1200.5, "#,##0.00\\ [$€-407]"), "1,200.50 €"),
        ((-81, "#,##0_);[Red](#,##0)"), "-81"),
        ((45323, "d/m/yy"), "2024-02-01"),
        ((45323.5, "[$-409]m/d/yy h:mm AM/PM;@"), "2024-02-01 12:00"),
        ((0.375, "h:mm"), "09:00"),
        ((1.5, "[h]:mm"), "36:00"),
        ((3, '0" days"'), "3 days"),
        ((1500000, "#,##0,,"), "1500000"),
        (0.1 + 0.2, "0.3"),
        ("NA", "NA"),
    ],
)
def test_a_cell_reads_as_the_sheet_shows_it(value, shown):
    content = content_of("a.xlsx", xlsx({"Sheet1": [["Key", "Value"], ["x", value]]}))
    assert texts(content) == [f"| Key | Value |\n|-|-|\n| x | {shown} |"]


def test_merged_labels_reach_every_row_and_column_that_they_cover():
    rows = [
        ["Travel caps"],
        ["Region", "City", "Hotel"],
        [None, None, "Low", "High"],
        ["EU", "Paris", 1, 2],
        [None, "Rome", 3, 4],
    ]
    data = xlsx({"Caps": rows}, merged=["A1:D1", "A2:A3", "B2:B3", "C2:D2", "A4:A5"])
    table = content_of("a.xlsx", data).blocks[-1]

    assert table.section == ("Caps", "Travel caps")
    assert table.text.startswith("| Region | City | Hotel Low | Hotel High |")
    assert table.text.endswith("| EU | Rome | 3 | 4 |")


def test_hidden_sheets_and_unsaved_formulas_are_left_out_with_a_warning():
    sheets = {"Caps": [["City", "Cap"], ["Rome", "="]], "Pay": [["zebra"]]}
    content = content_of("a.xlsx", xlsx(sheets, hidden={"Pay"}))

    assert texts(content) == ["Caps", "| City | Cap |\n|-|-|\n| Rome |  |"]
    assert "hidden sheets: Pay" in content.warnings[0]
    assert "no saved result" in content.warnings[1]
    assert (content.author, content.date) == ("Ana", "2024-02-01")


def test_two_groups_of_columns_are_a_header_and_not_a_title():
    (table,) = texts(content_of("a.csv", ",2023,,2024,\nTeam,H1,H2,H1,H2\nOps,1,2,3,4\n"))
    assert table.startswith("| Team | 2023 H1 | 2023 H2 | 2024 H1 | 2024 H2 |\n")


def test_a_row_of_units_joins_the_header():
    (table,) = texts(content_of("a.csv", "City,Hotel,Stay\n,EUR,(nights)\nRome,150,3\n"))
    assert table == "| City | Hotel EUR | Stay (nights) |\n|-|-|-|\n| Rome | 150 | 3 |"


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_a_title_with_a_comma_in_it_is_not_the_header(between):
    content = content_of("a.csv", f"Travel caps, 2024{between}{CLEAN}")
    assert texts(content) == ["Travel caps 2024", TABLE]


def test_names_under_a_header_with_holes_join_it():
    (table,) = texts(content_of("a.csv", "Team,,Budget\n,Staff,Travel\nOps,4,900\n"))
    assert table == "| Team | Staff | Budget Travel |\n|-|-|-|\n| Ops | 4 | 900 |"


def test_a_row_with_a_damaged_number_follows_the_one_before():
    rows = [["City", "Cap"], ["Rome", 9]]
    with ZipFile(BytesIO(xlsx({"Sheet1": rows}))) as book:
        parts = {name: book.read(name).replace(b'r="2"', b'r="2?"') for name in book.namelist()}
    assert texts(content_of("a.xlsx", zipped(parts))) == ["| City | Cap |\n|-|-|\n| Rome | 9 |"]
