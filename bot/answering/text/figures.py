"""Quantities, dates and times, normalised so that "two weeks" is "14 days"."""

import math
import re
import unicodedata
from dataclasses import dataclass

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_ORDINALS = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {
    **{word: n for n, word in enumerate(_SMALL.split())},
    **{word: n for n, word in enumerate(_ORDINALS.split())},
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
}
_SCALES = {
    "dozen": 12,
    "hundred": 1e2,
    "thousand": 1e3,
    "k": 1e3,
    "million": 1e6,
    "m": 1e6,
    "billion": 1e9,
    "bn": 1e9,
    "b": 1e9,
    "trillion": 1e12,
}
_DAY = 86_400
_UNITS = {
    "milliseconds?|ms": ("time", 0.001),
    "seconds?|secs?": ("time", 1),
    "minutes?|mins?": ("time", 60),
    "hours?|hrs?|stunden?|horas?": ("time", 3600),
    "days?|jours?|tage?n?|d[ií]as?|giorni": ("time", _DAY),
    "weeks?|semaines?|wochen?|semanas?": ("time", 7 * _DAY),
    "fortnights?": ("time", 14 * _DAY),
    "months?|mois|monate?n?|meses": ("months", 1),
    "years?|yrs?|ans|jahre?n?|años?": ("months", 12),
    "decades?": ("months", 120),
    "%|percent|per cent": ("percent", 1),
    r"\$|dollars?|usd": ("dollars", 1),
    "€|euros?|eur": ("euros", 1),
    "£|gbp": ("pounds", 1),
    "kb|kilobytes?": ("bytes", 1e3),
    "mb|megabytes?": ("bytes", 1e6),
    "gb|gigabytes?": ("bytes", 1e9),
    "tb|terabytes?": ("bytes", 1e12),
    "km|kilomet(?:er|re)s?": ("metres", 1000),
    "met(?:er|re)s?": ("metres", 1),
    "miles?": ("miles", 1),
    "kg|kilograms?": ("grams", 1000),
    "grams?": ("grams", 1),
    "mg|milligrams?": ("grams", 0.001),
}
_MONTHS = "Jan(?:uary)? Feb(?:ruary)? Mar(?:ch)? Apr(?:il)? May June? July? Aug(?:ust)? "
_MONTHS += "Sep(?:t|tember)? Oct(?:ober)? Nov(?:ember)? Dec(?:ember)?"
_MONTH = "|".join(_MONTHS.split())

_WORD = "|".join(sorted(_VALUES, key=len, reverse=True))
_BIG = "dozen|hundred|thousand|million|billion|trillion"
_CARDINAL = rf"(?:{_TENS.replace(' ', '|')})(?: ?- ?| )(?:{_WORD})\b|(?:{_WORD})\b"
_SPELLED = rf"(?:{_CARDINAL}|a(?= (?:{_BIG})))(?: (?:{_BIG})\b(?:(?: and)? (?:{_CARDINAL}))?)*"
_UNIT = "|".join(_UNITS)
_FIGURE = re.compile(
    r"(?P<iso>\b\d{4}-(?:0\d|1[0-2])-[0-3]\d)"
    r"|(?P<clock>(?<![\d.,])[0-2]?\d(?:(?:[:.][0-5]\d)? ?[ap]\.?m\b|:[0-5]\d\b)|\bnoon\b)"
    r"|(?:(?P<currency>[$€£]|\b(?:usd|eur|gbp)) ?)?"
    r"(?:(?P<digits>\d{1,3}(?:[ '’]\d{3})+(?![\d-])|(?:(?<![\w.])\.)?\d+(?:[.,]\d+)*)"
    r"(?:st|nd|rd|th)?"
    rf"(?:(?P<scale>[kmb]|bn| ?(?:{_BIG}))\b)?"
    rf"|\b(?P<spelled>{_SPELLED})|\b(?P<article>half an?|an?)(?= (?:{_UNIT})\b))"
    r"(?P<half> and a half)?"
    rf"(?:(?: ?- ?| )?(?:(?:business|working|calendar|full|more) )?(?P<unit>{_UNIT})(?![a-z]))?"
    rf"|\b(?P<month>(?-i:{_MONTH}))\b",
    re.I,
)
_ROUGHLY = re.compile(
    r"(?:about|around|approximately|roughly|nearly|almost|over|more than|under|less than|~) ?$",
    re.I,
)
_SPAN_OF_TIME = re.compile(r"\b(?:within|takes?|after|lasts?|for|is|of|to) $", re.I)


@dataclass(frozen=True, slots=True)
class Figure:
    text: str
    numbers: tuple[float, ...]
    """More than one where it can be read two ways, as 1.500 can."""
    kind: str = ""
    """What it measures, such as `time` or `euros`; empty for a bare number."""
    unit: float = 1
    rough: bool = False
    incidental: bool = False
    """Words such as "one", "first" and "a year", which usually state no quantity."""

    def is_given_by(self, other: "Figure") -> bool:
        tolerance = 0.1 if self.rough else 1e-9
        if "month" in (self.kind, other.kind):
            return self.kind == other.kind and self.numbers == other.numbers
        if not (self.kind and other.kind):
            return _any_close(self._bare(), other._bare(), tolerance)
        if {self.kind, other.kind} == {"time", "months"}:
            return _any_close(self._days(), other._days(), max(tolerance, 0.02))
        if self.kind == other.kind == "bytes" and self.unit != other.unit:
            tolerance = max(tolerance, 0.025)
        return self.kind == other.kind and _any_close(self._amounts(), other._amounts(), tolerance)

    def is_like(self, other: "Figure") -> bool:
        """Whether the two could be rival values of one thing."""
        return self.kind == other.kind or {self.kind, other.kind} == {"time", "months"}

    def _amounts(self) -> list[float]:
        return [number * self.unit for number in self.numbers]

    def _days(self) -> list[float]:
        return [amount / _DAY if self.kind == "time" else amount * 30 for amount in self._amounts()]

    def _bare(self) -> list[float]:
        """What it could be with its unit left out, or in a language that isn't read here."""
        if self.kind == "clock":
            return [hour % 12 or 12 for hour in self.numbers] + list(self.numbers)
        return [*self.numbers, *(self._days() if self.kind == "time" else ())]


def find_figures(text: str) -> list[Figure]:
    text = _evened_out(text)
    figures: list[Figure] = []
    for match in _FIGURE.finditer(text):
        if match["iso"]:
            year, month, day = map(int, match["iso"].split("-"))
            figures += [Figure(match[0], (year,)), Figure(match[0], (day,), "day")]
            figures.append(Figure(match[0], (month,), "month"))
        elif match["clock"]:
            figures.append(Figure(match[0], _hours(match[0].lower()), "clock"))
        elif match["month"]:
            figures.append(_month(match))
        else:
            figures += _quantities(match)
    return figures


def stated_figures(text: str) -> list[Figure]:
    return [figure for figure in find_figures(text) if not figure.incidental]


def spelled_as_in(source: str, claim: str) -> str:
    """The claim in the source's units, since a small model can't tell that 14:00 is 2 pm."""
    given = stated_figures(source)
    for figure in stated_figures(claim):
        if figure.kind in ("", "day", "month") or figure.text in source:
            continue
        if same := next((e for e in given if e.is_like(figure) and figure.is_given_by(e)), None):
            claim = claim.replace(figure.text, same.text, 1)
    return claim


def without_figures(text: str) -> str:
    return _FIGURE.sub(" ", _evened_out(text))


def _evened_out(text: str) -> str:
    text = re.sub(r"\d", lambda digit: str(unicodedata.digit(digit[0])), text)
    text = re.sub(r"[^\S\n]+", " ", text.replace("*", "").replace("‑", "-"))
    return re.sub(r"(?<=\d) : (?=\d)", ":", text)


def _month(match: re.Match[str]) -> Figure:
    month = next(n for n, name in enumerate(_MONTHS.split(), 1) if re.fullmatch(name, match[0]))
    beside = match.string[max(0, match.start() - 6) : match.end() + 3]
    could_be_a_word = len(match[0]) <= 3 and not re.search(r"\d|\b(?:in|of|by) ", beside)
    return Figure(match[0], (month,), "month", incidental=could_be_a_word)


def _quantities(match: re.Match[str]) -> list[Figure]:
    before = match.string[max(0, match.start() - 16) : match.start()]
    name = match["currency"] or match["unit"] or ""
    kind, unit = next((v for k, v in _UNITS.items() if re.fullmatch(k, name, re.I)), ("", 1))
    incidental = False
    if digits := match["digits"]:
        grouped = _is_grouped(digits) or _is_grouped(re.sub(r"[.,]\d\d?$", "", digits))
        if len(re.findall("[.,]", digits)) > 1 and not grouped:
            return [Figure(part, (float(part),)) for part in re.findall(r"\d+", digits)]
        scale = (match["scale"] or "").strip().lower()
        numbers = [number * _SCALES.get(scale, 1) for number in _readings(digits)]
        # The letter may be a unit, or part of a name such as 401k.
        if len(scale) == 1 and not kind:
            numbers += _readings(digits)
    elif spelled := match["spelled"]:
        numbers = [_spelled_value(spelled.lower())]
        is_vague = spelled.lower() in ("one", "zero", "first", "second", "third")
        incidental = is_vague and not (kind and spelled.lower() == "one")
    else:
        numbers = [0.5 if match["article"].lower().startswith("half") else 1]
        incidental = not _SPAN_OF_TIME.search(before)
    numbers = [number + 0.5 * bool(match["half"]) for number in numbers]
    rough = bool(_ROUGHLY.search(before))
    return [Figure(match[0], tuple(numbers), kind, unit, rough, incidental)]


def _is_grouped(digits: str) -> bool:
    return bool(re.fullmatch(r"[1-9]\d{0,2}(?:[., '’]\d{3})+|\d\d?(?:,\d\d)+,\d{3}", digits))


def _readings(digits: str) -> list[float]:
    """A last separator marks thousands or decimals, by the writer's language."""
    whole = float(re.sub(r"\D", "", digits))
    last = re.search(r"[.,](\d+)$", digits)
    if not last:
        return [whole]
    decimal = whole / 10 ** min(len(last[1]), 30)
    if not _is_grouped(digits):
        return [decimal]
    return [whole, decimal] if digits.count(".") == 1 else [whole]


def _spelled_value(spelled: str) -> float:
    total = group = 0.0
    for word in re.findall("[a-z]+", spelled):
        if word in ("dozen", "hundred"):
            group = (group or 1) * _SCALES[word]
        elif word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], 0
        else:
            group += _VALUES.get(word, 0)
    return total + group


def _hours(clock: str) -> tuple[float, ...]:
    hour, minute, *_ = [*map(int, re.findall(r"\d+", clock) or ["12"]), 0]
    if half_day := re.search(r"[ap]\.?m", clock):
        return (hour % 12 + 12 * half_day[0].startswith("p") + minute / 60,)
    hours = [hour, hour + 12] if 0 < hour < 12 and not clock.startswith("0") else [hour]
    return tuple(each + minute / 60 for each in hours)


def _any_close(ours: list[float], theirs: list[float], tolerance: float) -> bool:
    return any(math.isclose(a, b, rel_tol=tolerance) for a in ours for b in theirs)
