"""The sentence check: keep, repair, mark or withhold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot.answering.checking.evidence import Evidence, gather_evidence, plain_claim
from bot.answering.checking.judging import Finding, judge
from bot.answering.checking.remarks import is_remark
from bot.answering.citations import take_markers
from bot.answering.draft import Check, Support, Verdict
from bot.answering.text.figures import stated_figures
from bot.answering.text.lines import Line, Source
from bot.answering.text.statements import Kind, split_statements
from bot.models.entailment import Entailment
from bot.models.local import LocalModels
from bot.models.network import Head
from bot.settings.answering import AnsweringSettings

# Shares of a claim's words.
_RELATED = 0.3
_PLAUSIBLE = 0.5


@dataclass(frozen=True, slots=True)
class Outcome:
    check: Check
    lines: tuple[Line, ...]
    """What supports the sentence, or is quoted in its place."""


class Checker:
    def __init__(self, settings: AnsweringSettings, models: LocalModels) -> None:
        self._pool = models.pool
        self.entailment = Entailment(models.model(settings.entailment_model, Head.CLASSIFICATION))

    async def warm_up(self) -> None:
        await self.entailment.infer([("It is ready.", "It works.")])

    async def verify(self, claim: str, passages: Sequence[str]) -> Finding:
        """Whether the passages together support a claim. Of several sentences, the worst counts."""
        sources = [await self._pool.run(Source.of, n, text) for n, text in enumerate(passages, 1)]
        claim = take_markers(claim, " ".join(passages))[0] or claim
        sentences = [each.reading for each in split_statements(claim)]
        # An abbreviation or a title can leave a fragment, which says nothing alone.
        if any(len(sentence.split()) < 4 for sentence in sentences):
            sentences = []
        facts = [each for each in sentences or [claim] if not is_remark(each)]
        if not facts:
            return replace(await self._judge(claim, sources), is_remark=True)
        findings = [await self._judge(plain_claim(each), sources) for each in facts]
        return min(findings, key=lambda each: (each.verdict is Verdict.SUPPORTED, each.score))

    async def check(
        self, sentence: str, claimed: tuple[int, ...], sources: Sequence[Source]
    ) -> Outcome:
        """Judged first by the passages that it cites, then by the best evidence in any."""
        claim = plain_claim(sentence)
        cited = [source for source in sources if source.n in claimed]

        def outcome(verdict: Verdict, finding: Finding, lines: Sequence[Line]) -> Outcome:
            # Where doubt is all there is, the model's own citations stand.
            kept = [each.n for each in cited if finding is first and verdict is Verdict.UNCONFIRMED]
            numbers = sorted({*kept, *(line.n for line in lines)})
            check = Check(sentence, verdict, finding.score, claimed, supports(numbers, lines))
            return Outcome(check, tuple(lines))

        first = await self._judge(claim, cited)
        if first.verdict is Verdict.SUPPORTED:
            lines = await self._pool.run(_with_second_opinions, first.evidence, cited)
            return outcome(Verdict.SUPPORTED, first, lines)
        elsewhere = await self._pool.run(_best_evidence, claim, sources)
        is_same = elsewhere.lines == first.evidence.lines and elsewhere.rival is None
        second = first if is_same and cited else await judge(elsewhere, self.entailment)
        if second.is_firm or (second.verdict is Verdict.SUPPORTED and not cited):
            return outcome(Verdict.REPAIRED, second, elsewhere.lines)
        # Across languages, "25 jours" and "25 days" may be all that two sentences share.
        if not elsewhere.is_english and _has_units(elsewhere) > _has_units(first.evidence):
            return outcome(Verdict.UNCONFIRMED, second, elsewhere.lines[:1])
        if cited and first.verdict is Verdict.UNCONFIRMED:
            return outcome(Verdict.UNCONFIRMED, first, first.evidence.lines)
        is_contradicted = bool(cited) and not first.evidence.is_invented
        if second.verdict is not Verdict.WITHHELD and not is_contradicted:
            if elsewhere.overlap >= _PLAUSIBLE or not elsewhere.is_english:
                return outcome(Verdict.UNCONFIRMED, second, elsewhere.lines[:1])
            if not cited:
                return outcome(Verdict.WITHHELD, second, ())
        correction = _correction(first.evidence) or _correction(elsewhere)
        return outcome(Verdict.WITHHELD, first if cited else second, correction)

    async def _judge(self, claim: str, sources: Sequence[Source]) -> Finding:
        return await judge(await self._pool.run(gather_evidence, claim, sources), self.entailment)


def supports(numbers: Iterable[int], lines: Iterable[Line]) -> tuple[Support, ...]:
    quotable = sorted(
        {line for line in lines if line.kind is not Kind.LABEL}, key=lambda line: line.place
    )
    return tuple(
        Support(n, tuple(line.statement.text for line in quotable if line.n == n)) for n in numbers
    )


def _with_second_opinions(evidence: Evidence, cited: Sequence[Source]) -> list[Line]:
    """A cited passage stays if it is needed or says much the same, and goes if it is idle."""
    lines = list(evidence.lines)
    for source in cited:
        if all(line.n != source.n for line in lines):
            own = gather_evidence(evidence.claim, [source])
            if own.closeness >= _RELATED and not (own.rival or own.flipped):
                lines.append(own.lines[0])
    return lines


def _best_evidence(claim: str, sources: Sequence[Source]) -> Evidence:
    """From one passage where that will do: words picked from many can be made to say anything."""

    def strength(evidence: Evidence) -> tuple[bool, bool, bool, float]:
        whole = not (evidence.is_invented or evidence.missing_names)
        return whole, _has_units(evidence), not evidence.flipped, evidence.overlap

    together = gather_evidence(claim, sources)
    alone = (gather_evidence(claim, [source]) for source in sources)
    related = (each for each in alone if each.overlap >= together.overlap - 0.2)
    best = max(related, key=strength, default=together)
    return best if strength(best)[0] >= strength(together)[0] else together


def _has_units(evidence: Evidence) -> bool:
    """Whether its lines give the claim's figures as the same kind of thing, not as bare numbers."""
    given = [figure for line in evidence.lines for figure in line.figures]
    return not evidence.is_invented and all(
        any(figure.is_like(each) and figure.is_given_by(each) for each in given)
        for figure in stated_figures(evidence.claim)
        if figure.kind
    )


def _correction(evidence: Evidence) -> tuple[Line, ...]:
    if evidence.rival:
        return (evidence.rival,)
    lines = (line for line in evidence.lines if line.kind not in (Kind.LABEL, Kind.HEADING))
    return tuple(lines)[:1] if evidence.overlap >= _RELATED else ()
