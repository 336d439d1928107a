import pytest

from bot.documents.content import BlockKind
from tests.documents.readers.samples import content_of, texts

ARTICLE = "<h1>Leave</h1><p>Leave is <b>25</b>&nbsp;days, as <a href='/c'>contracts</a> say.</p>"
MENU = "<ul><li><a href='/'>Home</a></li><li><a href='/jobs'>Jobs</a></li></ul>"


@pytest.mark.parametrize(
    "body",
    [
        f"<nav>{MENU}</nav><main>{ARTICLE}</main><footer>All rights reserved</footer>",
        f"<div class='side-menu'>{MENU}</div><div>{ARTICLE}</div><div id='footer'>Made by us</div>",
        f"{MENU}{ARTICLE}<div class='cookie-banner'>We use cookies</div>",
        f"<form><div class='has-sidebar'>{ARTICLE}</div></form><script>track()</script>",
        f"<table><tr><td>{MENU}</td><td>{ARTICLE}</td></tr></table>",
        f"{ARTICLE}<p style='display: none'>Leave is 99 days.</p><!-- draft -->",
    ],
)
def test_a_page_is_read_without_the_site_around_it(body):
    content = content_of("a.html", f"<html><title>Leave | Wiki</title><body>{body}</body></html>")
    assert texts(content) == ["Leave", "Leave is 25 days, as contracts say."]
    assert content.title == "Leave"


def test_callouts_toggles_and_closed_tabs_are_content():
    page = (
        "<main><aside>Ask first.</aside><details><summary>Why?</summary>Cover.</details>"
        "<div role='tabpanel' hidden>On Windows, restart.</div></main>"
    )
    assert texts(content_of("a.html", page)) == [
        "Ask first.",
        "Why?",
        "Cover.",
        "On Windows, restart.",
    ]


def test_every_article_of_a_listing_is_kept():
    page = "<article>First post.</article><article>Second post.</article>"
    assert texts(content_of("a.html", page)) == ["First post.", "Second post."]


def test_lists_and_code_keep_their_shape():
    page = "<ol start=3><li>Open<ul><li>Gently</ul><li><p>Close</ol><pre>if a:\n  <b>b</b>()</pre>"
    assert [(block.kind, block.text) for block in content_of("a.html", page).blocks] == [
        (BlockKind.LIST, "3. Open\n  - Gently\n4. Close"),
        (BlockKind.CODE, "if a:\n  b()"),
    ]


def test_spanning_cells_give_each_value_its_header_and_label():
    page = (
        "<table><tr><th rowspan=2>Region<th colspan=2>Hotel<tr><th>Low<th>High"
        "<tr><td rowspan=2>EU<td>1<td>2<tr><td colspan=2>free</table>"
    )
    assert texts(content_of("a.html", page)) == [
        "| Region | Hotel Low | Hotel High |\n|-|-|-|\n| EU | 1 | 2 |\n| EU | free | free |"
    ]


def test_superscripts_and_struck_text_do_not_change_a_number():
    page = "<p>It costs 25<sup>1</sup> for <del>20</del>30 days.</p>"
    assert texts(content_of("a.html", page)) == ["It costs 25¹ for ~~20~~30 days."]


def test_text_after_the_closing_tag_and_under_unclosed_ones_is_kept():
    page = f"<html><body>{'<font>' * 1500}Deep.</body></html><p>Late.</p>"
    assert texts(content_of("a.html", page)) == ["Deep.", "Late."]


def test_a_page_gives_its_author_date_and_tags():
    head = (
        "<meta name=author content=Ana><meta name=keywords content='hr,leave'>"
        "<meta property='article:modified_time' content='2024-02-01T09:00:00Z'>"
    )
    content = content_of("a.html", head + ARTICLE)
    assert (content.author, content.date, content.tags) == ("Ana", "2024-02-01", ("hr", "leave"))


def test_a_slack_canvas_is_read_as_html():
    canvas = (
        "<div class='quip-canvas-content'><h1>On call</h1><p class='line'>Page Ana.</p>"
        "<div data-section-style='7'><ul><li><span>Hand over</span><br/></li></ul></div></div>"
    )
    content = content_of("On_call", canvas, "application/vnd.slack-docs")
    assert (content.title, texts(content)) == ("On call", ["On call", "Page Ana.", "- Hand over"])


def test_the_paragraphs_of_a_list_item_do_not_run_together():
    page = "<ol><li><p>Free use</p><p>No fee is due.</p></ol>"
    assert texts(content_of("a.html", page)) == ["1. Free use\n  No fee is due."]


def test_cells_that_claim_to_span_everything_do_not_multiply_the_text():
    page = "<table>" + "<tr><td colspan=9999 rowspan=9999>a" * 300
    (table,) = texts(content_of("a.html", page))
    assert table.count("a") < 300 * 200
