"""Whether some passages support one claim."""

import math
from dataclasses import dataclass

from bot.answering.checking.evidence import Evidence, plain_claim
from bot.answering.draft import Verdict
from bot.answering.text.figures import spelled_as_in
from bot.answering.text.statements import Kind
from bot.answering.text.words import words
from bot.models.entailment import Entailment, Inference

# Logistic weights for `Finding.features`, printed by benchmarks/checking.py.
_WEIGHTS = (0.15, 2.5, 1.9, -1.8, -0.65)
_INTERCEPT = -2.2

_SURELY = 0.9
# The model calls unrelated sentences contradictions, so it needs a line on the same subject.
_SAME_SUBJECT = 0.3
# It also misses many loose paraphrases, so shared words can stand in for it.
_ENOUGH_OVERLAP = 0.5
_STRANGE_CLAUSE = 1 / 3
_NEARLY_VERBATIM = 0.8
_UNREAD = Inference(0.5, 0)


@dataclass(frozen=True, slots=True)
class Finding:
    evidence: Evidence
    inference: Inference | None
    """None where the English-only model has no say."""
    clauses: tuple[Inference, ...] = ()
    """One for each of the evidence's weakest clauses."""
    is_remark: bool = False
    """It states no fact, so there is nothing to withhold or mark."""

    @property
    def verdict(self) -> Verdict:
        if self.is_remark:
            return Verdict.SUPPORTED
        if self._is_false():
            return Verdict.WITHHELD
        return Verdict.UNCONFIRMED if self._is_doubtful() else Verdict.SUPPORTED

    @property
    def features(self) -> tuple[float, ...]:
        evidence = self.evidence
        entailed = min(each.entailed for each in self.clauses or [self.inference or _UNREAD])
        return (
            math.log((entailed + 1e-4) / (1 - entailed + 1e-4)),
            evidence.overlap,
            evidence.closeness,
            evidence.is_invented,
            min(len(evidence.missing_names), 2),
        )

    @property
    def score(self) -> float:
        """From 0 to 1. Whatever is withheld scores under a half."""
        logit = _INTERCEPT + sum(w * x for w, x in zip(_WEIGHTS, self.features, strict=True))
        chance = 1 / (1 + math.exp(-logit))
        return chance / 2 if self._is_false() else chance

    @property
    def is_firm(self) -> bool:
        """Supported well enough to overrule the model's own citation."""
        entailed = self.inference is not None and self.inference.entailed > 0.5
        close = self.evidence.overlap >= _NEARLY_VERBATIM
        return self.verdict is Verdict.SUPPORTED and (entailed or close)

    def _is_false(self) -> bool:
        evidence = self.evidence
        if not evidence.is_english:
            # A number may be spelt out, or scaled, in words that aren't read here.
            comparable = any(
                figure.kind not in ("", "month") for figure in evidence.missing_figures
            )
            same_language = evidence.is_invented and evidence.overlap >= 0.5
            return same_language or comparable or bool(evidence.missing_identifiers)
        if evidence.rival and evidence.rival.kind is Kind.ROW:
            return True
        contradicted = self.inference is not None and self.inference.contradicted > _SURELY
        return evidence.is_invented or (contradicted and evidence.closeness >= _SAME_SUBJECT)

    def _is_doubtful(self) -> bool:
        evidence = self.evidence
        if evidence.is_invented or evidence.missing_names or evidence.rival:
            return True
        if evidence.stray or evidence.flipped:
            return True
        if self.inference is None:
            return evidence.overlap < _NEARLY_VERBATIM
        if self.inference.contradicted > 0.5:
            return True
        clauses = zip(evidence.weakest_clauses, self.clauses, strict=False)
        if any(
            clause.overlap <= _STRANGE_CLAUSE and read.entailed < 0.5 for clause, read in clauses
        ):
            return True
        return self.inference.entailed < 0.5 and evidence.overlap < _ENOUGH_OVERLAP


async def judge(evidence: Evidence, entailment: Entailment) -> Finding:
    """It costs at most three short pairs."""
    if evidence.lines and words(evidence.claim) == words(plain_claim(evidence.lines[0].reading)):
        return Finding(evidence, Inference(0.99, 0))
    if not (evidence.lines and evidence.is_english):
        return Finding(evidence, None)
    # Beside the line that holds the claim's figure, a rival would be read as agreeing with it.
    premise = evidence.rival.reading if evidence.rival else evidence.premise
    pairs = [(premise, evidence.claim)]
    pairs += [(clause.premise, clause.text) for clause in evidence.weakest_clauses]
    whole, *parts = await entailment.infer(
        [(premise, spelled_as_in(premise, claim)) for premise, claim in pairs]
    )
    return Finding(evidence, whole, tuple(parts))
