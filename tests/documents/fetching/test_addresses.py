"""Pure functions only: no address here is ever connected to."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from bot.documents.fetching.addresses import is_allowed, is_public, web_url
from bot.errors import BotError
from bot.settings import Settings

NOT_PUBLIC = [
    "0.0.0.0", "10.1.2.3", "100.64.0.1", "127.9.9.9", "169.254.1.1", "172.31.0.1", "192.0.0.192",
    "192.168.1.1", "198.18.0.1", "224.0.0.1", "240.0.0.1", "255.255.255.255", "::", "::1",
    "fc00::1", "fe80::1%eth0", "fec0::1", "ff0e::1", "::ffff:10.0.0.1", "::10.0.0.1",
    "64:ff9b::7f00:1", "64:ff9b:1::a00:1", "2002:a00:1::", "2001::1", "2001:db8::1", "0x7f.1", "",
]  # fmt: skip
PUBLIC = ["93.184.215.14", "172.32.0.1", "100.128.0.1", "2606:2800::1", "64:ff9b::5db8:d70e"]


def test_only_addresses_on_the_open_internet_are_public():
    assert [address for address in NOT_PUBLIC + PUBLIC if is_public(address)] == PUBLIC


def test_a_host_is_allowed_on_any_port_and_only_by_its_whole_name():
    hosts = Settings(
        allowed_hosts=(" Wiki.Example ", "[fd00:0::1]", "bücher.example")
    ).allowed_hosts
    allowed = ["http://WIKI.example.:81/", "http://[fd00::1]/", "http://xn--bcher-kva.example"]
    others = ["http://a.wiki.example/", "http://wiki.example.test/", "http://a.test/wiki.example"]

    assert [url for url in allowed + others if is_allowed(web_url(url), hosts)] == allowed


@pytest.mark.parametrize("entry", ["https://wiki.example", "wiki.example:8080", "*.example"])
def test_an_allowed_host_that_could_never_match_is_refused(entry):
    with pytest.raises(ValidationError, match="bare hosts"):
        Settings(allowed_hosts=(entry,))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(["", "http://", "ftp://", "//"]), st.text("a1.:/@[]%#?\\ ü\0-", max_size=12))
def test_any_text_is_a_plain_web_url_or_a_clear_error(start, rest):
    try:
        url = web_url(start + rest)
    except BotError as error:
        assert "URL" in str(error)
    else:
        assert url.scheme == "http" and url.host and not (url.user or url.password or url.fragment)
