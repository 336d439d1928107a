"""Settings for fetching and for the limits on parsing."""

import ipaddress
import re

from pydantic import Field, field_validator

from bot.settings.group import Group


class SourceSettings(Group):
    """Sources and limits"""

    allowed_hosts: tuple[str, ...] = ()
    """Private hosts, by name or address and on any port, that URLs may be added from."""

    fetch_timeout_seconds: float = Field(default=120, gt=0)
    """How long one URL may take to download, redirects included."""

    max_site_pages: int = Field(default=2000, ge=1)
    """The most pages that are read from one site."""

    parse_timeout_seconds: float = Field(default=600, gt=0)
    """How long one file may take to read, or one repository to clone."""

    parse_memory_mb: int = Field(default=2048, ge=128)
    """How much memory reading one file may use."""

    @field_validator("allowed_hosts")
    @classmethod
    def _bare_hosts(cls, hosts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(_bare_host(host) for host in hosts if host.strip())


def _bare_host(entry: str) -> str:
    host = entry.strip().lower().rstrip(".")
    try:
        return str(ipaddress.ip_address(host.strip("[]")))
    except ValueError:
        if re.fullmatch(r"[\w.-]+", host):
            return host
    raise ValueError("list bare hosts such as wiki.example.com, with no scheme, port, path or *")
