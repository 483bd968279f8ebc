"""WEKA's three rules for rounding a number for print. Python's own rounds ties to even, and so differs."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Literal

Rule = Literal["exact", "shortest", "scaled"]
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


def fixed(value: float, decimals: int, rule: Rule = "exact") -> str:
    """Round half up: the exact binary value (summaries), its shortest form (class tables), or as WEKA 3.6 does."""
    if math.isnan(value):
        return "NaN"
    if math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    if rule == "scaled" and abs(value) * 10.0**decimals < 2**63:
        number = Decimal(int(value * 10.0**decimals + math.copysign(0.5, value))).scaleb(-decimals)
    elif abs(value) >= 2**53:
        number = Decimal(_printed_digits(abs(int(value)))).copy_sign(Decimal(value))
    else:
        number = Decimal(repr(float(value)))
        # Java also goes by the shortest form, and consults the exact value only to settle a tie in it.
        if rule == "exact" and number.as_tuple().exponent == -decimals - 1:
            number = Decimal(float(value))
    return f"{_WIDE.quantize(number, Decimal(1).scaleb(-decimals)):f}"


def _printed_digits(whole: int) -> int:
    """Return a double of 17 digits or more as Java's number formats show it, which is not always its shortest form."""
    bits = whole.bit_length()
    if bits <= 58:
        return whole
    if bits <= 63:
        unit = 10 if bits <= 61 else 100
        return (whole + unit // 2) // unit * unit
    # The fewest digits that are less than halfway to the nearest other double.
    reach = 2 ** (bits - 54)
    if whole.bit_count() == 1:  # below a power of two, doubles lie twice as close
        reach //= 2
    candidates = (round(whole, -zeros) for zeros in reversed(range(len(str(whole)))))
    return next(candidate for candidate in candidates if abs(candidate - whole) < reach)


def trimmed(value: float, decimals: int, rule: Rule = "exact") -> str:
    """Round as `fixed` does, without trailing zeros."""
    text = fixed(value, decimals, rule)
    return text.rstrip("0").rstrip(".") if "." in text else text


def rule_of(weka_version: str | None, *, class_table: bool = False) -> Rule:
    if weka_version and weka_version.startswith(("3.4", "3.5", "3.6")):
        return "scaled"
    return "shortest" if class_table else "exact"


def java_text(value: float) -> str:
    """Return a number as Java prints a double."""
    if not math.isfinite(value):
        return fixed(value, 0)
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(float(value))
    number = Decimal(repr(float(value))).normalize()
    digits = "".join(map(str, number.as_tuple().digits))
    sign = "-" if value < 0 else ""
    return f"{sign}{digits[0]}.{digits[1:] or 0}E{number.adjusted()}"
