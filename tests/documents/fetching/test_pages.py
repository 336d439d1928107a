import pytest
from yarl import URL

from bot.documents.fetching.pages import is_identity_provider, look_at, objection
from tests.web_site import html

LONG = "Choose your team, then follow the steps that are shown. " * 20
PASSWORD = '<form><input type="password"></form>'
NO_SCRIPT = "<noscript>Please enable JavaScript.</noscript>"


def judge(page, url="https://wiki.example/page"):
    return objection(look_at(page.encode()), URL(url), URL(url))


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (html("Log in - Confluence", LONG + PASSWORD), "sign-in"),
        (html("Acme | Sign in", '<input type="email">' + LONG[:200]), "sign-in"),
        (html("Working", '<input type="hidden" name="SAMLRequest">'), "sign-in"),
        (html("Page not found · Acme", "Try the search."), "error page"),
        (html("Error 404", "Sorry."), "error page"),
        (html("Just a moment...", "Checking your browser."), "error page"),
        (html("Acme", NO_SCRIPT), "JavaScript"),
    ],
)
def test_a_page_that_stands_in_for_the_document_is_refused(page, cause):
    assert cause in judge(page)


def test_a_notion_shell_is_refused_with_advice_on_exporting():
    assert "export" in judge(html("Notion", NO_SCRIPT + LONG[:200]), "https://a.notion.site/p")


@pytest.mark.parametrize(
    "page",
    [
        html("Sign in to the VPN", LONG[:200]),
        html("404 Not Found - HTTP reference", LONG),
        html("Error budgets", "We allow an hour a month."),
        html("Room 404", "The code is 4417."),
        html("Form controls", LONG + PASSWORD),
        html("Leave", f"Leave is 25 days.<aside>{PASSWORD}</aside>"),
        html("Leave", LONG + NO_SCRIPT),
        "<p>Leave is 25 days.</p>",
        "",
    ],
    ids=lambda page: page[34:60],
)
def test_a_document_that_only_resembles_one_is_kept(page):
    assert judge(page) is None


def test_a_redirect_to_an_identity_provider_is_told_from_one_to_a_guide():
    demands = [
        "https://accounts.google.com/ServiceLogin",
        "https://id.example/v1?client_id=1&response_type=code",
        "https://git.example/users/sign_in?return_to=/wiki",
    ]
    guides = ["https://docs.example/guides/sso", "https://docs.example/a?next=b"]

    assert [url for url in demands + guides if is_identity_provider(URL(url))] == demands
