"""Messages for one person that the engine leaves, and that a server delivers."""

from dataclasses import dataclass

from bot.access import Scope
from bot.store.codec import encode
from bot.store.jobs import Jobs

NOTICE = "notice"


@dataclass(frozen=True, slots=True)
class Notice:
    recipient: str
    text: str
    scopes: frozenset[Scope] = frozenset()
    """What the recipient must still hold, at delivery, to be shown `text`."""
    veiled: str = ""
    """What they are told otherwise, if anything."""


async def leave_notice(jobs: Jobs, notice: Notice, *, key: str) -> None:
    """A repeated key leaves nothing more."""
    await jobs.accept(f"{NOTICE}:{key}", NOTICE, notice.recipient, encode(notice))
