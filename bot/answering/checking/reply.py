"""A model's reply, turned into what may be shown."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.answering.checking.checker import Checker, Outcome, supports
from bot.answering.checking.layout import Part, join_parts, split_parts
from bot.answering.checking.links import only_addresses_from, only_links_from
from bot.answering.checking.remarks import is_admission, is_remark, leads_in
from bot.answering.citations import cited_numbers, inert
from bot.answering.draft import Check, Verdict
from bot.answering.prompt import NO_ANSWER
from bot.answering.quoting.quotations import quotation
from bot.answering.text.figures import find_figures
from bot.answering.text.lines import Line, Source
from bot.answering.text.statements import Kind
from bot.answering.text.words import ends_in_question, terms

_UNCONFIRMED = "_(unconfirmed)_"
_HALF_A_MARKER = re.compile(r"\[[\d,\s-]*$")
_ENDS_CITED = re.compile(r"\d\][.!。]\s*$")


@dataclass(frozen=True, slots=True)
class CheckedReply:
    text: str
    checks: tuple[Check, ...]
    lines: tuple[Line, ...]
    """Those that stand behind the text's citations."""
    admits_ignorance: bool
    question_back: str
    """The reply's question, if it asks one and claims nothing."""

    @property
    def has_own_words(self) -> bool:
        """Whether anything that the model wrote is left, with a citation."""
        return any(
            check.supports and check.verdict is not Verdict.WITHHELD for check in self.checks
        )


class ReplyChecker:
    """For one reply. It can be read again as it grows, and each sentence is checked once."""

    def __init__(self, checker: Checker, sources: Sequence[Source], question: str) -> None:
        self._checker = checker
        self._sources = sources
        self._text = "\n".join(source.text for source in sources)
        self._known = terms(f"{question}\n{self._text}")
        self._asked = find_figures(question)
        self._outcomes: dict[tuple[str, tuple[int, ...]], Outcome] = {}

    async def read(self, reply: str) -> CheckedReply:
        return await self._read(await asyncio.to_thread(split_parts, reply, self._text))

    async def read_beginning(self, beginning: str) -> CheckedReply:
        """Without a last sentence that may yet grow, or get its marker."""
        parts = await asyncio.to_thread(split_parts, _HALF_A_MARKER.sub("", beginning), self._text)
        return await self._read(parts if _ENDS_CITED.search(beginning) else parts[:-1])

    async def _read(self, parts: Sequence[Part]) -> CheckedReply:
        shown: list[Part] = []
        remarks: list[Part] = []
        checks: list[Check] = []
        lines: list[Line] = []
        waiting: list[Part] = []
        corrections: list[Line] = []
        for part in parts:
            if leads_in(part, self._known):
                kept = [each for each in waiting if each.kind is not part.kind]
                waiting = [*kept, self._made_safe(part, ())]
            elif self._is_remark(part):
                remarks.append(self._made_safe(part, ()))
                shown += [] if NO_ANSWER in part.text else remarks[-1:]
            else:
                outcome = await self._check(part)
                checks.append(outcome.check)
                if outcome.check.verdict is Verdict.WITHHELD:
                    corrections += outcome.lines
                    # "Yes." stands or falls with its sentence, but a list's other items remain.
                    waiting = [each for each in waiting if each.line != part.line]
                    continue
                cited = [support.n for support in outcome.check.supports]
                note = _UNCONFIRMED if outcome.check.verdict is Verdict.UNCONFIRMED else ""
                shown += [each for each in waiting if each.kind is not Kind.LABEL or part.header]
                shown.append(self._made_safe(part, cited).marked(cited, note))
                lines += outcome.lines
                waiting = []
        corrections = list(dict.fromkeys(corrections))
        quoted = [f"The source says:\n\n{quotation(corrections)}"] if corrections else []
        text = "\n\n".join(filter(None, [join_parts(shown), *quoted]))
        cited_lines = (line for line in (*lines, *corrections) if line.n in cited_numbers(text))
        admits = any(is_admission(part.text) for part in remarks)
        asked = next((part.text for part in remarks if ends_in_question(part.text)), "")
        return CheckedReply(
            text, tuple(checks), tuple(cited_lines), admits, "" if checks or admits else asked
        )

    def _is_remark(self, part: Part) -> bool:
        if part.kind is Kind.CODE or (part.claimed and not is_admission(part.text)):
            return False
        # "Do you mean the 2024 policy?" takes its figure from a source, and claims nothing.
        sources = self._sources if ends_in_question(part.text) else ()
        given = [figure for source in sources for line in source.lines for figure in line.figures]
        return is_remark(part.text, [*self._asked, *given])

    async def _check(self, part: Part) -> Outcome:
        key = (part.claim, part.claimed)
        if key not in self._outcomes:
            self._outcomes[key] = (
                self._check_code(part)
                if part.kind is Kind.CODE
                else await self._checker.check(*key, self._sources)
            )
        return self._outcomes[key]

    def _check_code(self, part: Part) -> Outcome:
        """Code is confirmed only by a source that has every line of it, and is never withheld."""
        code = [each for row in part.text.split("\n")[1:-1] if (each := "".join(row.split()))]
        for source in sorted(self._sources, key=lambda source: source.n not in part.claimed):
            if all(each in "".join(source.text.split()) for each in code):
                flat = {line: "".join(line.statement.text.split()) for line in source.body}
                lines = tuple(line for line in flat if any(each in flat[line] for each in code))
                verdict = Verdict.SUPPORTED if source.n in part.claimed else Verdict.REPAIRED
                found = supports([source.n], lines)
                return Outcome(Check(part.text, verdict, 1, part.claimed, found), lines)
        return Outcome(Check(part.text, Verdict.UNCONFIRMED, 0, part.claimed), ())

    def _made_safe(self, part: Part, cited: Sequence[int]) -> Part:
        """With no link that its own sources lack, and nothing that could pass for a marker."""
        own = " ".join(f"{each.text} {each.url}" for each in self._sources if each.n in cited)
        if part.kind is Kind.CODE:
            return replace(part, text=only_addresses_from(part.text, own))
        return replace(part, text=inert(only_links_from(part.text, own)))
