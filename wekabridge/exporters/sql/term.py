"""`Term`: an expression on doubles in generic SQL. It holds no text of the user's."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_OR, _AND, _COMPARISON, _SUM, _PRODUCT, _ATOM = range(6)
_RANKS = {"OR": _OR, "AND": _AND, "+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT}
_CASE_NESTING, _BRACKET_NESTING = 8, 4
"""The most that each takes of the 100 places on the stack of SQLite's parser."""


@dataclass(slots=True, eq=False)
class Term:
    """Operators keep the order in which they were applied. NULL is a missing value.

    A term is never changed. It is not frozen, since a forest makes millions, and frozen ones are slow to make.
    """

    text: str
    rank: int = _ATOM
    """How tightly it binds."""
    nesting: int = 0
    chain: int = 0
    """How many operators stand side by side at its top."""
    value: float | None = None
    """Its number, if it is a constant."""

    def joined(self, operator: str, other: "Term | float") -> "Term":
        rank = _RANKS.get(operator, _COMPARISON)
        left, right = self._binding(rank), term(other)._binding(rank + 1)
        return Term(f"{left.text} {operator} {right.text}", rank, max(left.nesting, right.nesting), left.chain + 1)

    def _binding(self, rank: int) -> "Term":
        return self if self.rank >= rank else call("", self)

    def __add__(self, other: "Term | float") -> "Term":
        other = term(other)
        if self.value == 0:
            return other
        return self if other.value == 0 else self.joined("+", other)

    def __sub__(self, other: "Term | float") -> "Term":
        return self if term(other).value == 0 else self.joined("-", other)

    def __mul__(self, other: "Term | float") -> "Term":
        other = term(other)
        if self.value is not None and other.value is not None:
            return term(self.value * other.value)
        if self.value == 1:
            return other
        return self if other.value == 1 else self.joined("*", other)

    def __truediv__(self, other: "Term | float") -> "Term":
        return self if term(other).value == 1 else self.joined("/", other)

    def __lt__(self, other: "Term | float") -> "Term":
        return self.joined("<", other)

    def __le__(self, other: "Term | float") -> "Term":
        return self.joined("<=", other)

    def __gt__(self, other: "Term | float") -> "Term":
        return self.joined(">", other)

    def __ge__(self, other: "Term | float") -> "Term":
        return self.joined(">=", other)

    def __and__(self, other: "Term") -> "Term":
        return self.joined("AND", other)

    def __or__(self, other: "Term") -> "Term":
        return self.joined("OR", other)

    def equals(self, other: "Term | float") -> "Term":
        return self.joined("=", other)

    def is_missing(self) -> "Term":
        return self.joined("IS", NULL)

    def among(self, positions: Iterable[int], is_negated: bool = False) -> "Term":
        listed = ", ".join(map(str, positions)) or "-1"
        return self.joined("NOT IN" if is_negated else "IN", Term(f"({listed})"))


NULL = Term("NULL")
_LARGEST = 1.7976931348623157e308


def term(value: Term | float) -> Term:
    """Return a number as a term. Its exponent makes it a double, and no decimal or integer. SQL has no infinity."""
    if isinstance(value, Term):
        return value
    if math.isnan(value):
        return NULL
    number = min(max(float(value), -_LARGEST), _LARGEST)
    text = repr(number).removesuffix(".0")
    return Term(text if "e" in text else f"{text}e0", value=number)


def call(function: str, *arguments: Term | float) -> Term:
    terms = [term(argument) for argument in arguments]
    nesting = _BRACKET_NESTING + max(item.nesting for item in terms)
    return Term(f"{function}({', '.join(item.text for item in terms)})", nesting=nesting)


def case(branches: Sequence[tuple[Term, Term | float]], otherwise: Term | float = NULL) -> Term:
    """Return the value of the first branch whose test is true."""
    last = term(otherwise)
    text, nesting, is_constant = "CASE", last.nesting, True
    for test, given in branches:
        value = term(given)
        text += f" WHEN {test.text} THEN {value.text}"
        nesting, is_constant = max(nesting, test.nesting, value.nesting), is_constant and value.text == last.text
    if is_constant:
        return last
    return Term(f"{text}{'' if last is NULL else ' ELSE ' + last.text} END", nesting=_CASE_NESTING + nesting)


def looked_up(position: Term, values: Iterable[Term | float], otherwise: Term | float = NULL) -> Term:
    return case([(position.equals(place), value) for place, value in enumerate(values)], otherwise)
