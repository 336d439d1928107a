import pytest

from bot.documents.sources.remotes import Remote, names_repository


@pytest.mark.parametrize(
    ("url", "link"),
    [
        ("git@github.com:a/b.git", "https://github.com/a/b/blob/main/x.md"),
        ("https://t0ken@github.com/a/b/", "https://github.com/a/b/blob/main/x.md"),
        ("ssh://git@gitlab.example:22/a/g/b", "https://gitlab.example/a/g/b/-/blob/main/x.md"),
        ("https://u:p@ss@bitbucket.org/a/b.git", "https://bitbucket.org/a/b/src/main/x.md"),
        ("http://gitea.lan:3000/a/b.git", "http://gitea.lan:3000/a/b/src/branch/main/x.md"),
        ("file:///srv/b.git", None),
    ],
)
def test_a_file_links_to_its_page_on_the_host(url, link):
    assert Remote.parse(url).link("main", "x.md") == link


def test_only_a_repository_is_taken_for_one():
    repositories = ["https://github.com/a/b", "https://x.example/b.git", "git@x.example:b"]
    others = [
        "https://github.com/a/b/blob/main/README.md",
        "https://x.example/a/b",
        "file:///srv/notes.md",
        "ext::sh -c true",
        "ssh://-oProxyCommand=true/b",
        "notes/b.git",
    ]

    assert [text for text in repositories + others if names_repository(text)] == repositories
