"""What a writer makes of a question and its passages."""

from dataclasses import dataclass
from enum import StrEnum

_CONFIDENT = 0.85


class Manner(StrEnum):
    WRITTEN = "written"
    QUOTED = "quoted"
    DECLINED = "declined"
    ASKED = "asked"
    """A question back to the asker. It cites nothing."""
    GREETED = "greeted"
    """Small talk, answered without a search."""


class Verdict(StrEnum):
    SUPPORTED = "supported"
    REPAIRED = "repaired"
    """Supported, but not by what the model cited."""
    UNCONFIRMED = "unconfirmed"
    WITHHELD = "withheld"


@dataclass(frozen=True, slots=True)
class Support:
    """The sentences of one passage, word for word, that stand behind a citation."""

    n: int
    sentences: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Check:
    """What became of one factual sentence that the model wrote."""

    sentence: str
    verdict: Verdict
    score: float
    """From 0 to 1; higher is better supported."""
    claimed: tuple[int, ...] = ()
    """The numbers that the model cited, whether or not they exist."""
    supports: tuple[Support, ...] = ()
    """What the sentence cites after the check; if it is withheld, what is quoted in its place."""


@dataclass(frozen=True, slots=True)
class CheckCounts:
    """Factual sentences before the check, as the model wrote them, and after it, as shown."""

    written: int
    uncited_before: int
    unsupported_before: int
    """Those with a marker whose passages don't support them."""
    shown: int
    uncited_after: int
    unconfirmed_after: int


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    """Markdown, whose `[n]` markers are the passages' rank numbers."""
    manner: Manner
    citations: tuple[int, ...] = ()
    """The numbers that `text` cites, in order of first use."""
    notices: tuple[str, ...] = ()
    """Plain lines to show under the answer, such as that the model didn't respond."""
    supports: tuple[Support, ...] = ()
    """One for each citation, in the same order."""
    checks: tuple[Check, ...] = ()
    """For traces and evaluation only: it holds the withheld sentences too."""
    model_failed: bool = False
    """The model gave no reply this time, so this draft is not worth caching."""
    confidence: float | None = None
    """From 0 to 1: how likely the local models think it that the passages answer the question."""

    @property
    def is_confident(self) -> bool:
        """Whether it is safe to offer to someone who didn't ask the bot."""
        doubted = any(c.verdict in (Verdict.UNCONFIRMED, Verdict.WITHHELD) for c in self.checks)
        return bool(self.citations) and (self.confidence or 0) >= _CONFIDENT and not doubted

    @property
    def counts(self) -> CheckCounts:
        shown = [check for check in self.checks if check.verdict is not Verdict.WITHHELD]
        shown = shown if self.manner is Manner.WRITTEN else []
        cited = [check for check in self.checks if check.claimed]
        return CheckCounts(
            written=len(self.checks),
            uncited_before=len(self.checks) - len(cited),
            unsupported_before=sum(check.verdict is not Verdict.SUPPORTED for check in cited),
            shown=len(shown),
            uncited_after=sum(not check.supports for check in shown),
            unconfirmed_after=sum(check.verdict is Verdict.UNCONFIRMED for check in shown),
        )
