import asyncio
import gzip
import socket

import pytest
from aiohttp import web

from tests.documents.readers.samples import at, pdf
from tests.documents.sources.reading import Follower, only_item, text_of, write
from tests.web_site import html

pytestmark = pytest.mark.asyncio(loop_scope="module")

LEAVE = html("Leave", "Leave is 25 days.")
SIGN_IN = '<html><title>Wiki</title><form><input name="u"><input type="password"></form></html>'


@pytest.fixture
def page(sources, site):
    return Follower(sources, sources.from_url(site.url("/leave")), site.url(""))


@pytest.mark.parametrize(
    ("options", "second_status"),
    [
        ({}, 304),
        ({"etag": False, "headers": {"Last-Modified": "Tue, 01 Dec 2026 10:00:00 GMT"}}, 304),
        ({"etag": False}, 200),
    ],
)
async def test_a_page_is_unchanged_until_a_paragraph_changes(page, site, options, second_status):
    url = site.page("/leave", LEAVE, **options)
    assert await page.read() == {"/leave": "found"}
    assert page.items["/leave"].url == url

    assert await page.read() == {"/leave": "unchanged"}
    assert site.requests[-1].status == second_status

    site.page("/leave", html("Leave", "Leave is 30 days."))
    await page.read()
    assert "30 days" in text_of(page.items["/leave"])


async def test_only_a_missing_page_is_gone(page, site):
    outcomes = {}
    for status in (400, 401, 403, 404, 410, 429, 500, 503, 204, 206, 304):
        site.page("/leave", LEAVE, status=status)
        outcomes[status] = (await page.read())["/leave"]

    assert [status for status, outcome in outcomes.items() if outcome != "failed"] == [404, 410]
    assert outcomes[404] == outcomes[410] == "gone"


async def test_a_server_that_asks_for_a_short_wait_is_tried_once_more(page, site):
    async def busy(_request):
        site.page("/leave", LEAVE)
        return web.Response(status=429, headers={"Retry-After": "0"})

    site.handle("/leave", busy)

    assert await page.read() == {"/leave": "found"}


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]"])
@pytest.mark.parametrize("way_in", ["from_url", "from_terminal"])
async def test_a_private_host_is_refused_without_a_request(open_sources, site, host, way_in):
    site.page("/leave", LEAVE)
    source = getattr(open_sources(), way_in)(f"http://{host}:{site.port}/leave")

    assert "FOOTNOTE_ALLOWED_HOSTS" in (await only_item(source)).error
    assert site.requests == []


async def test_a_redirect_is_followed_only_to_a_host_that_is_allowed_too(
    sources, open_sources, site
):
    site.page("/leave", LEAVE)
    url = site.redirect("/go", f"http://localhost:{site.port}/leave")

    assert "FOOTNOTE_ALLOWED_HOSTS" in (await only_item(sources.from_url(url))).error
    assert site.paths == ["/go"]

    found = await only_item(open_sources(allowed_hosts=(site.host, "LocalHost")).from_url(url))
    assert found.source == url
    assert "25 days" in text_of(found)


async def test_a_url_never_reads_the_disk(sources, site, tmp_path):
    write(tmp_path, {"secret.md": "Secret."})
    path = tmp_path / "secret.md"
    for text in (
        str(path),
        path.as_uri(),
        f"git+{tmp_path.as_uri()}",
        site.redirect("/", path.as_uri()),
    ):
        assert "http:// or https://" in (await only_item(sources.from_url(text))).error
    assert text_of(await only_item(sources.from_terminal(str(path)))) == "Secret."


async def test_a_password_in_a_url_is_neither_sent_nor_shown(sources, site):
    for password in ("hunter2", "hunter2/#@"):
        failed = await only_item(sources.from_url(site.url().replace("//", f"//me:{password}@")))
        assert "hunter2" not in failed.source + failed.error
    assert site.requests == []


async def test_a_redirect_loop_ends(sources, site):
    failed = await only_item(sources.from_url(site.redirect("/a", "/a")))

    assert "redirects without end" in failed.error


async def test_the_size_limit_holds_for_declared_streamed_and_compressed_bodies(sources, site):
    async def endless(request):
        response = web.StreamResponse()
        await response.prepare(request)
        while True:
            await response.write(b"word " * 10_000)
            await asyncio.sleep(0)

    large = b"word " * 1_000_000
    for url in (
        site.page("/declared", large),
        site.handle("/endless", endless),
        site.page("/bomb", gzip.compress(large), headers={"Content-Encoding": "gzip"}),
    ):
        assert "download is over the limit" in (await only_item(sources.from_url(url))).error


async def test_a_page_that_trickles_fails_at_the_deadline(open_sources, site):
    async def trickle(request):
        response = web.StreamResponse()
        await response.prepare(request)
        while True:
            await response.write(b"a")
            await asyncio.sleep(0.02)

    sources = open_sources(allowed_hosts=(site.host,), fetch_timeout_seconds=0.2)
    failed = await only_item(sources.from_url(site.handle("/slow", trickle)))

    assert "FOOTNOTE_FETCH_TIMEOUT_SECONDS" in failed.error


async def test_a_body_that_is_cut_short_is_not_indexed(sources, site):
    async def cut(request):
        response = web.StreamResponse(headers={"Content-Length": "5000"})
        await response.prepare(request)
        await response.write(LEAVE.encode())
        request.transport.close()
        return response

    assert "cut short" in (await only_item(sources.from_url(site.handle("/cut", cut)))).error


async def test_a_server_that_is_down_is_a_passing_failure(sources, site):
    with socket.socket() as closed:
        closed.bind((site.host, 0))
        failed = await only_item(sources.from_url(f"http://{site.host}:{closed.getsockname()[1]}"))

    assert "could not be reached" in failed.error
    assert not failed.gone


async def test_every_kind_of_sign_in_fails_with_advice_on_exporting(sources, site):
    site.page("/login", html("Acme", "Welcome back."))
    for url in (
        site.page("/form", SIGN_IN),
        site.page("/forbidden", LEAVE, status=403),
        site.redirect("/saml", "/idp?SAMLRequest=abc"),
        site.redirect("/confluence", "/login.action?os_destination=%2Fpages"),
        site.redirect("/plain", "/login"),
    ):
        failed = await only_item(sources.from_url(url))
        assert "export the document" in failed.error
        assert not failed.gone


async def test_an_error_page_with_status_200_keeps_the_last_good_copy(page, site):
    site.page("/leave", LEAVE)
    await page.read()

    site.page("/leave", html("503 Service Unavailable", "Back soon."))
    assert await page.read() == {"/leave": "failed"}

    site.page("/leave", LEAVE)
    assert await page.read() == {"/leave": "unchanged"}


async def test_a_pdf_is_read_by_its_content_and_a_page_in_its_place_is_refused(sources, site):
    real = await only_item(sources.from_url(site.page("/a.pdf", pdf(at(72, 200, "25 days")))))
    fake = await only_item(sources.from_url(site.page("/policy.pdf", LEAVE)))

    assert "25 days" in text_of(real)
    assert "not a .pdf file" in fake.error
