import gzip

import pytest

from tests.documents.sources.reading import Follower, only_item
from tests.web_site import WebSite, html

pytestmark = pytest.mark.asyncio(loop_scope="module")


def sitemap(urls, outer="urlset", inner="url"):
    entries = "".join(f"<{inner}><loc> {url} </loc></{inner}>" for url in urls)
    return f'<{outer} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{outer}>'


@pytest.fixture
def serve(site):
    return lambda path, *links: site.page(path, html("Guide", f"This is {path}.", links))


@pytest.fixture
def crawl(sources, site):
    def crawl(path, **options):
        source = sources.from_url(site.url(path), crawl=True, **options)
        return Follower(sources, source, site.url(""))

    return crawl


async def test_a_crawl_reads_each_page_under_the_start_once(site, serve, crawl):
    async with WebSite() as other:
        elsewhere = other.page("/docs/x", html("Other", "Another site."))
        site.redirect("/docs", "/docs/")
        site.redirect("/docs/alias", "/docs/a")
        site.redirect("/docs/out", elsewhere)
        serve("/docs/", "a", "a#top", "a?utm_source=x", "alias", "out", "dead", elsewhere)
        serve("/docs/a", "deep/b", "index.html", "/docs-old/c", "logo.png", "mailto:a@b", "//[")
        serve("/docs/deep/b", "../a")
        serve("/docs-old/c")

        assert await crawl("/docs").read() == dict.fromkeys(
            ["/docs/", "/docs/a", "/docs/deep/b"], "found"
        )
        assert other.requests == []
    assert not {"/docs-old/c", "/docs/logo.png", "/docs/index.html"} & set(site.paths)


async def test_robots_txt_is_obeyed_for_links_redirects_and_the_start(site, serve, crawl):
    rules = "User-agent: *\nDisallow: /hr/\nAllow: /hr/open\nDisallow: /*-draft$"
    site.page("/robots.txt", rules, media_type="text/plain")
    serve("/", "/hr/pay", "/hr/open", "/plan-draft", "/go")
    site.redirect("/go", "/hr/pay")
    for path in ("/hr/pay", "/hr/open", "/plan-draft"):
        serve(path)

    assert set(await crawl("/").read()) == {"/", "/hr/open"}
    assert await crawl("/hr/pay").read() == {"/hr/pay": "failed"}
    assert not {"/hr/pay", "/plan-draft"} & set(site.paths)


async def test_nothing_is_crawled_while_robots_txt_fails(site, serve, crawl):
    site.page("/robots.txt", "", status=500)
    serve("/")

    assert await crawl("/").read() == {"/": "failed"}
    assert site.paths == ["/robots.txt"]


@pytest.mark.parametrize(("limit", "warnings"), [(3, 1), (4, 0)])
async def test_the_page_limit_holds_and_is_said_only_when_pages_were_left(
    serve, crawl, limit, warnings
):
    for path in ("/", "/a", "/b", "/c"):
        serve(path, "/a", "/b", "/c")
    pages = crawl("/", page_limit=limit)

    assert len(await pages.read()) == limit
    said = [warning for item in pages.items.values() for warning in item.content.warnings]
    assert sum(f"limit of {limit}" in warning for warning in said) == warnings
    assert list((await pages.read()).values()) == ["unchanged"] * limit


@pytest.mark.parametrize("limit", [0, 2001])
async def test_a_page_limit_out_of_range_is_refused(sources, site, limit):
    failed = await only_item(sources.from_url(site.url(), crawl=True, page_limit=limit))

    assert "from 1 to 2000" in failed.error


async def test_a_second_crawl_finds_new_pages_and_withdraws_only_missing_ones(site, serve, crawl):
    serve("/", "/same")
    serve("/same", "/hub", "/late")
    serve("/hub", "/unlinked", "/deleted", "/broken")
    for path in ("/unlinked", "/deleted", "/broken"):
        serve(path)
    pages = crawl("/")
    await pages.read()
    serve("/hub")
    serve("/late")
    site.remove("/deleted")
    site.page("/broken", "", status=500)

    assert await pages.read() == {
        **dict.fromkeys(["/", "/same", "/unlinked"], "unchanged"),
        **dict.fromkeys(["/hub", "/late"], "found"),
        "/deleted": "gone",
        "/broken": "failed",
    }

    site.remove("/")
    assert await pages.read() == {"/": "failed"}


async def test_a_page_that_moves_is_held_once(site, serve, crawl):
    serve("/", "/old")
    serve("/old")
    pages = crawl("/")
    await pages.read()
    serve("/", "/new")
    serve("/new")
    site.redirect("/old", "/new", 301)

    for _ in range(2):
        await pages.read()
        assert set(pages.known) == {site.url("/"), site.url("/new")}


@pytest.mark.parametrize(("target", "status"), [("/", 302), ("/login", 301)])
async def test_pages_that_are_diverted_for_now_are_kept(site, serve, crawl, target, status):
    for path in ("/", "/a", "/b"):
        serve(path, "/a", "/b")
    pages = crawl("/")
    await pages.read()
    site.page("/login", html("Welcome", '<input type="password">'))
    site.redirect("/a", target, status)
    site.redirect("/b", target, status)

    assert await pages.read() == {"/": "unchanged", "/a": "failed", "/b": "failed"}


async def test_a_sitemap_index_is_followed_and_refreshed_by_conditional_requests(
    sources, site, serve
):
    stray = f"http://localhost:{site.port}/b"
    first = site.page("/1.xml.gz", gzip.compress(sitemap([serve("/a", "/c"), stray]).encode()))
    second = site.page("/2.xml", sitemap([serve("/b"), site.url("/a")]))
    nested = [first, site.url("/sitemap.xml"), site.url("/lost.xml"), second]
    url = site.page("/sitemap.xml", sitemap(nested, "sitemapindex", "sitemap"))
    serve("/c")
    pages = Follower(sources, sources.from_terminal(url), site.url(""))

    assert await pages.read() == {"/a": "found", "/b": "found", "/lost.xml": "failed"}
    assert await pages.read() == {"/a": "unchanged", "/b": "unchanged", "/lost.xml": "failed"}
    assert [request.status for request in site.requests[-2:]] == [304, 304]


async def test_a_crawl_uses_the_sitemap_that_robots_txt_names(site, serve, crawl):
    listed = sitemap([serve("/docs/"), serve("/docs/unlinked"), serve("/blog/post")])
    site.page("/robots.txt", f"Sitemap: {site.page('/map', listed)}", media_type="text/plain")

    assert set(await crawl("/docs/").read()) == {"/docs/", "/docs/unlinked"}


async def test_a_sitemap_that_is_unsafe_or_no_sitemap_is_refused(sources, site, serve):
    page = serve("/a")
    for body, cause in (
        (f'<!DOCTYPE u [<!ENTITY e "{page}">]>{sitemap(["&e;"])}', "valid sitemap"),
        (sitemap([page])[:-5], "valid sitemap"),
        ("<html><p>Hello</p></html>", "valid sitemap"),
        (gzip.compress(b" " * 51 * 2**20, 1), "over 50 MB"),
        (sitemap([]), "no page"),
    ):
        assert cause in (await only_item(sources.from_url(site.page("/sitemap.xml", body)))).error
    assert "/a" not in site.paths
