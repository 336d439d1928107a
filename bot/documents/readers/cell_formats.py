"""A spreadsheet's numbers as the sheet shows them, except that dates are always ISO."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

Formatter = Callable[[float], str]

BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    46: "[h]:mm",
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0"),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00"),
    **dict.fromkeys((14, 15, 16, 17, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
    **dict.fromkeys((18, 19, 20, 21, 32, 33, 45, 47), "h:mm"),
    22: "yyyy-mm-dd h:mm",
}
"""The formats that a workbook refers to by number alone."""

_TOKEN = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|(.)')
_DIGITS = re.compile(r"[#0?][#0?,]*(?:\.[#0?]*)?|\.[#0?]+")
_LITERAL = "\0"
_SECONDS_A_DAY = 86400


def general(number: float) -> str:
    return f"{number:.15g}"


def formatter(code: str, from_1904: bool) -> Formatter:
    """Negative numbers always get a minus, where a sheet might use brackets or red."""
    first = code.partition(";")[0]
    tokens = [(found[1] or found[2] or found[3], found[4]) for found in _TOKEN.finditer(first)]
    literals = [literal for literal, _ in tokens if literal]
    pattern = "".join(_LITERAL if literal else symbol or "" for literal, symbol in tokens)
    letters = pattern.lower().replace("general", "")
    if re.search(r"\[(h+|m+|s+)\]", first, re.IGNORECASE):
        return lambda days: _clock(round(days * _SECONDS_A_DAY))
    if re.search("[ymdhs]", letters):
        epoch = date(1904, 1, 1) if from_1904 else date(1899, 12, 30)
        has_time = bool(re.search("[hs]", letters))
        has_day = bool(re.search("[yd]", letters)) or not has_time
        return lambda days: _moment(days, epoch if has_day else None, has_time)
    runs = _DIGITS.findall(pattern)
    # Fractions, exponents and figures shown in thousands read better in full.
    if len(runs) != 1 or runs[0].endswith(",") or "e" in letters or "/" in pattern:
        return general
    before, _, after = pattern.partition(runs[0])
    shown = iter(literals)
    prefix, suffix = (re.sub(_LITERAL, lambda _: next(shown, ""), s) for s in (before, after))
    scale = 100 if "%" in pattern else 1

    def format_number(number: float) -> str:
        digits = _digits(abs(number), scale, runs[0])
        return f"{'-' if number < 0 else ''}{prefix.lstrip()}{digits}{suffix.rstrip()}"

    return format_number


def _digits(number: float, scale: int, pattern: str) -> str:
    whole, _, fraction = pattern.partition(".")
    exact = Decimal(general(number)) * scale
    rounded = exact.quantize(Decimal(1).scaleb(-len(fraction)), ROUND_HALF_UP)
    units, _, decimals = format(rounded, ",f" if "," in whole else "f").partition(".")
    decimals = decimals.rstrip("0").ljust(fraction.count("0"), "0")
    return units.zfill(whole.count("0")) + (f".{decimals}" if decimals else "")


def _moment(days: float, epoch: date | None, has_time: bool) -> str:
    whole_days, seconds = divmod(round(days * _SECONDS_A_DAY), _SECONDS_A_DAY)
    if epoch is None:
        return _clock(seconds)
    day = (epoch + timedelta(days=whole_days)).isoformat()
    return f"{day} {_clock(seconds)}" if has_time and seconds else day


def _clock(seconds: int) -> str:
    minutes, rest = divmod(abs(seconds), 60)
    clock = f"{'-' if seconds < 0 else ''}{minutes // 60:02}:{minutes % 60:02}"
    return f"{clock}:{rest:02}" if rest else clock
