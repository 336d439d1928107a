import re

from bot.settings import Settings
from bot.settings.loading import CONFIG_VARIABLE, variable_for
from handlers.packaged import packaged
from tests.reference_pages import pages

PAGES = [packaged("README.md"), *sorted(packaged("docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_reference_pages_match_the_code():
    for path, text in pages():
        assert path.read_text() == text, "run `make docs`"


def test_every_link_between_pages_leads_somewhere_and_the_readme_lists_them_all():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name} links to {file}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to #{anchor}"
    assert all(f"(docs/{page.name})" in PAGES[0].read_text() for page in PAGES[1:])


def test_every_variable_that_a_page_or_a_message_names_is_a_setting():
    sources = [path for part in ("bot", "handlers") for path in packaged(part).rglob("*.py")]
    text = "\n".join(path.read_text() for path in (*PAGES, *sources))

    named = set(re.findall(r"\bFOOTNOTE_[A-Z_]+", text))

    assert named <= {CONFIG_VARIABLE, *map(variable_for, Settings.model_fields)}
