import json
from email.message import EmailMessage

import pytest

from bot.documents.content import BlockKind
from bot.documents.readers.markdown import read_markdown
from bot.documents.readers.metadata import iso_date
from tests.documents.readers.samples import at, content_of, pdf, texts


def placed(content):
    return [(b.section, b.text) for b in content.blocks if b.kind is not BlockKind.HEADING]


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: Leave\nauthor: Ana\ndate: 2024-02-01\ntags: [hr, no]\nowner: Ops\nid: x\n---",
        '+++\ntitle="Leave"\nauthors=["Ana"]\ndate=2024-02-01\ntags=["hr","no"]\nowner="Ops"\n+++',
    ],
)
def test_front_matter_describes_the_document(front):
    content = content_of("a.md", f"{front}\nIt is 25 days.\n")
    about = (content.title, content.author, content.date, content.tags)
    assert about == ("Leave", "Ana", "2024-02-01", ("hr", "no"))
    assert texts(content) == ["owner: Ops", "It is 25 days."]


def test_text_between_two_rules_is_not_lost_as_front_matter():
    assert "Read this first." in texts(read_markdown("---\nRead this first.\n\n---\nThen.", "a"))


def test_markdown_sections_nest_and_a_comment_in_code_is_no_heading():
    text = (
        "# Ops\n## [Deploy](x)\n```sh\n# build\nmake\n```\nRollback\n--------\nRevert. <!-- x -->"
    )
    content = read_markdown(text, "a")
    assert content.title == "Ops"
    assert placed(content) == [
        (("Ops", "Deploy"), "# build\nmake"),
        (("Ops", "Rollback"), "Revert."),
    ]


def test_a_markdown_comment_is_left_out_whatever_it_holds_unless_it_is_code():
    text = "Ask.<!-- was <20\ndays --> Then<!-- run `x` --> type `<!-- a -->`."
    assert texts(read_markdown(text, "a")) == ["Ask. Then type `<!-- a -->`."]


def test_the_first_of_several_equal_headings_is_not_the_title():
    assert read_markdown("## Leave\nA.\n## Pay\nB.", "handbook").title == "handbook"


def test_a_placeholder_in_angle_brackets_is_not_lost_as_html():
    assert "<your-token>" in " ".join(texts(read_markdown("Paste this:\n\n<your-token>\n", "a")))


def test_wrapped_lines_are_joined_and_meant_breaks_are_kept():
    text = (
        "Employees may carry over five days of leave into the month of\nMarch if asked.\n\n"
        "Door: 4417\nWifi: guest\n\nSteps\n=====\n- one\n- two\n"
    )
    assert placed(content_of("a.txt", text)) == [
        ((), "Employees may carry over five days of leave into the month of March if asked."),
        ((), "Door: 4417\nWifi: guest"),
        (("Steps",), "- one\n- two"),
    ]


RST = """\
=====
Guide
=====

:Author: Ana
:Date: 2024-02-01

.. _target:
.. toctree::

   hidden/page

Install
-------
Run :command:`make`, as `the site <https://a.example>`_ says::

    make run

.. warning:: It is slow.

   Wait for it.

.. code-block:: sh
   :linenos:

   make test

====  ===
City  Cap
====  ===
Rome  150
====  ===

+------+-----+
| Team | Lead|
+======+=====+
| Site | Ana |
| ops  |     |
+------+-----+

.. list-table::

   * - Key
     - Value
   * - a
     - b
"""


def test_restructured_text_is_read_without_its_markup():
    content = content_of("a.rst", RST)
    assert (content.title, content.author, content.date) == ("Guide", "Ana", "2024-02-01")
    assert [text for section, text in placed(content) if section == ("Guide", "Install")] == [
        "Run make, as the site (https://a.example) says:",
        "make run",
        "Warning: It is slow.",
        "Wait for it.",
        "make test",
        "| City | Cap |\n|-|-|\n| Rome | 150 |",
        "| Team | Lead |\n|-|-|\n| Site ops | Ana |",
        "| Key | Value |\n|-|-|\n| a | b |",
    ]
    assert "hidden/page" not in " ".join(texts(content))


def test_code_is_split_at_definitions_with_their_comments():
    function = "# Why.\n@cached\ndef load(\n    a,\n):\n    b = 1\n\n    return b"
    code = f"import os\n\n{function}\n\nLIMIT = 3\n"
    content = content_of("src/app.py", code)
    assert content.title == "app.py"
    assert placed(content) == [
        ((), "import os"),
        (("load",), function),
        ((), "LIMIT = 3"),
    ]


@pytest.mark.parametrize(
    ("name", "opening", "member", "closing"),
    [
        ("a.py", "class Cart:", "    def {}(self):\n{}", ""),
        ("A.java", "public class Cart {", "    public int {}(int a) {{\n{}    }}\n", "}"),
        ("a.rs", "impl Cart {", "    pub fn {}(&self) {{\n{}    }}\n", "}"),
        ("a.ts", "export class Cart {", "  async {}(a: number): Promise<void> {{\n{}  }}\n", "}"),
    ],
)
def test_a_long_class_is_split_at_its_methods(name, opening, member, closing):
    members = [
        member.format(method, "        total = total + 1\n" * 20) for method in ("add", "pay")
    ]
    content = content_of(name, "\n".join([opening, *members, closing]))
    assert [block.section for block in content.blocks] == [
        ("Cart",),
        ("Cart", "add"),
        ("Cart", "pay"),
    ]


def test_json_values_are_read_under_their_keys():
    filler = "x " * 400
    text = (
        f'{{"limits": {{"note": "{filler}", "eu": {{"cap": 1.10, "on": true, "in": ["é", "b"]}}}}}}'
    )
    assert placed(content_of("a.json", text))[-1] == (
        ("limits",),
        "eu.cap: 1.10\neu.on: true\neu.in: é, b",
    )


def test_json_lines_and_json_with_comments_are_read():
    assert texts(content_of("a.jsonl", '{"a": 1}\n{"a": 2}\n')) == ["a: 1\na: 2"]
    assert texts(content_of("a.json", '// why\n{"a": 1}')) == ['// why\n{"a": 1}']


def test_yaml_keeps_its_comments_and_the_path_to_a_value():
    filler = "".join(f"    KEY_{n}: value\n" for n in range(50))
    text = f"# Why.\nname: ci\nweb:\n  env:\n{filler}  ports:\n  - 80\n  - 443\n"
    found = placed(content_of("a.yml", text))
    assert found[0] == ((), "# Why.\nname: ci")
    assert (("web", "env"), "    KEY_49: value") in found
    assert found[-1] == (("web",), "  ports:\n  - 80\n  - 443")


def test_a_mail_is_read_once_with_its_attachments():
    forwarded = EmailMessage()
    forwarded.set_content("Earlier word.")
    mail = EmailMessage()
    mail["Subject"], mail["From"] = "Café rules", "Ana <ana@example.com>"
    mail["Date"] = "Thu, 01 Feb 2024 09:00:00 +0100"
    mail.set_content("View this in a browser.")
    mail.add_alternative("<p>Crème is free.</p>", subtype="html", charset="latin-1")
    for name, data in (("caps.pdf", pdf(at(72, 200, "Cap is 9."))), ("bad.pdf", b"%PDF-1")):
        mail.add_attachment(data, "application", "pdf", filename=name)
    mail.add_attachment(b"\x89PNG", "image", "png", filename="logo.png")
    mail.add_attachment(forwarded)
    content = content_of("a.eml", mail.as_bytes())

    assert (content.title, content.author, content.date) == ("Café rules", "Ana", "2024-02-01")
    assert placed(content)[1:] == [
        ((), "Crème is free."),
        (("caps.pdf",), "Cap is 9."),
        (("forwarded.eml",), "Earlier word."),
    ]
    assert ["bad.pdf" in line for line in content.warnings] == [True]


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("2024/2/1", "2024-02-01"),
        ("1.2.2024", "2024-02-01"),
        ("31/01/2024", "2024-01-31"),
        ("Last modified on Feb 1st, 2024", "2024-02-01"),
        ("Created by Ana on 24.02.2015", "2015-02-24"),
        ("01/02/2024", None),
        ("2024-13-45", None),
    ],
)
def test_a_date_is_given_only_where_it_is_certain(written, date):
    assert iso_date(written) == date


def test_plain_text_has_headings_that_are_underlined_or_in_capitals():
    text = "Rules\n*****\n\nLeave\n~~~~~\nAsk.\n\n-----\n\n2. SICK DAYS\n\nCall.\n\nDO NOT WAIT!\n"
    assert placed(content_of("a.txt", text)) == [
        (("Rules", "Leave"), "Ask."),
        (("Rules", "Leave", "2. SICK DAYS"), "Call."),
        (("Rules", "Leave", "2. SICK DAYS"), "DO NOT WAIT!"),
    ]


def test_restructured_text_saved_as_txt_is_recognised():
    content = content_of("leave.rst.txt", ".. _leave:\n\nLeave\n=====\n\nAsk :ref:`HR <hr>`.\n")
    assert placed(content) == [(("Leave",), "Ask HR.")]


def test_a_mail_that_lost_its_boundaries_keeps_its_text():
    mail = "Subject: Leave\nContent-Type: multipart/mixed; boundary=b\n\nLeave is 25 days.\n"
    assert texts(content_of("a.eml", mail))[-1] == "Leave is 25 days."


def test_a_very_long_json_key_is_text_and_no_section():
    key = "word " * 400
    content = content_of("a.json", json.dumps({key: {"a": "b " * 400}}))
    assert key.strip() in texts(content)
    assert {block.section for block in content.blocks} == {()}
