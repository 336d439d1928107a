"""What a writer makes of a question and its passages."""

from dataclasses import dataclass
from enum import StrEnum


class Manner(StrEnum):
    WRITTEN = "written"
    QUOTED = "quoted"
    DECLINED = "declined"


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    """Markdown, whose `[n]` markers are the passages' rank numbers."""
    manner: Manner
    citations: tuple[int, ...] = ()
    """The numbers that `text` cites, in order of first use."""
    notices: tuple[str, ...] = ()
    """Plain lines to show under the answer, such as that the model didn't respond."""
