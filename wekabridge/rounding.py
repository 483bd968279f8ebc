"""WEKA's three ways of rounding a number for print. Python's own rounds ties to even, and so differs."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Literal

Rule = Literal["exact", "shortest", "scaled"]
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


def fixed(value: float, decimals: int, rule: Rule = "exact") -> str:
    """Round half up: the exact binary value (summaries), its shortest form (class tables), or as WEKA 3.6 does."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    if rule == "scaled" and abs(value) * 10.0**decimals < 2**63:
        number = Decimal(int(value * 10.0**decimals + math.copysign(0.5, value))).scaleb(-decimals)
    else:
        number = Decimal(repr(float(value)))
        # Java also goes by the shortest form, and consults the exact value only to settle a tie in it.
        if rule == "exact" and number.as_tuple().exponent == -decimals - 1:
            number = Decimal(float(value))
    return f"{_WIDE.quantize(number, Decimal(1).scaleb(-decimals)):f}"


def trimmed(value: float, decimals: int, rule: Rule = "exact") -> str:
    """Like `fixed`, without trailing zeros."""
    text = fixed(value, decimals, rule)
    return text.rstrip("0").rstrip(".") if "." in text else text


def rule_of(weka_version: str | None, *, class_table: bool = False) -> Rule:
    if weka_version and weka_version.startswith(("3.4", "3.5", "3.6")):
        return "scaled"
    return "shortest" if class_table else "exact"


def java_text(value: float) -> str:
    """A number as Java prints a double."""
    if not math.isfinite(value):
        return fixed(value, 0)
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(float(value))
    sign, digits, _ = (number := Decimal(repr(float(value))).normalize()).as_tuple()
    return f"{'-' * sign}{digits[0]}.{''.join(map(str, digits[1:])) or 0}E{number.adjusted()}"
