"""The URL of a git repository: what it is called, and where its files are on the web."""

import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote

_URL = re.compile(
    r"(?:git\+)?(?P<scheme>https?|ssh|git|file)://(?:(?P<user>[^/]*)@)?"
    r"(?P<host>(?:\w[\w.-]*|\[[\da-f:]+\])?)(?P<port>:\d+)?/(?P<path>[^?#]+?)/*",
    re.I,
)
_SCP_LIKE = re.compile(r"(?P<user>\w[\w.-]*)@(?P<host>\w[\w.-]*):(?P<path>[^@\s]+?)/*")
_PUBLIC_HOSTS = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org")


@dataclass(frozen=True, slots=True, repr=False)
class Remote:
    clone_url: str
    """As it was given, credentials included. Only git may see it."""
    location: str
    """Enough to clone it again with the credentials that git itself keeps."""
    name: str
    """The same however it is reached: the repository's page, where it has one."""
    host: str

    @classmethod
    def parse(cls, text: str) -> Self | None:
        if match := _SCP_LIKE.fullmatch(text):
            host = match["host"].lower()
            return cls(text, text, _name(f"https://{host}", match["path"]), host)
        if not (match := _URL.fullmatch(text)):
            return None
        scheme, host, port = match["scheme"].lower(), match["host"].lower(), match["port"] or ""
        login = (match["user"] or "").partition(":")[0]
        user = f"{login}@" if login and scheme == "ssh" else ""
        site = f"https://{host}" if scheme in ("ssh", "git") else f"{scheme}://{host}{port}"
        location = f"{scheme}://{user}{host}{port}/{match['path']}"
        return cls(text.removeprefix("git+"), location, _name(site, match["path"]), host)

    def link(self, branch: str, path: str) -> str | None:
        """A host that its name doesn't give away is taken for GitHub, whose form GitLab takes."""
        if not self.name.startswith("http"):
            return None
        if "gitlab" in self.host:
            view = "-/blob"
        elif "bitbucket" in self.host:
            view = "src"
        elif re.search("gitea|forgejo|codeberg", self.host):
            view = "src/commit" if re.fullmatch(r"[\da-f]{40,64}", branch) else "src/branch"
        else:
            view = "blob"
        return f"{self.name}/{view}/{quote(branch)}/{quote(path, errors='replace')}"


def names_repository(text: str) -> bool:
    """Whether an argument means a repository, and not a web page or a path."""
    remote = Remote.parse(text)
    if remote is None:
        return False
    if not text.lower().startswith(("http://", "https://", "file://")):
        return True
    is_front_page = remote.host in _PUBLIC_HOSTS and remote.name.count("/") == 4
    return is_front_page or text.rstrip("/").endswith(".git")


def _name(site: str, path: str) -> str:
    return f"{site}/{path.strip('/').removesuffix('.git')}".rstrip("/")
