"""Refuse a formula that is short to type and enormous to work out, such as 9^9^9^9."""

from fractions import Fraction
from math import prod
from typing import NamedTuple

import sympy
from sympy import Basic

LARGEST = 20_000  # symbols and digits, once names and whole powers are written out


class Measure(NamedTuple):
    size: int
    value: Fraction | None  # that of plain arithmetic on numbers


def size_of(formula: Basic) -> int:
    """Raise if it is over `LARGEST`."""
    return _measure(formula, {}).size


def terms_in(formula: Basic) -> int:
    """Return how often a part is repeated at most, once sums between numbers are written out."""
    repeats = 1
    for _, *ends in formula.limits if isinstance(formula, sympy.Sum) else ():
        first, last = (_measure(end, {}).value for end in ends)
        repeats *= 1 if first is None or last is None else max(1, int(last - first) + 1)
    return repeats * max(map(terms_in, formula.args), default=1)


def _measure(expr: Basic, seen: dict[Basic, Measure]) -> Measure:
    if expr not in seen:
        seen[expr] = _afresh(expr, seen)
    return seen[expr]


def _afresh(expr: Basic, seen: dict[Basic, Measure]) -> Measure:
    if expr.is_Rational:
        return Measure(len(str(abs(expr.p) * expr.q)), Fraction(expr.p, expr.q))
    parts = [_measure(part, seen) for part in expr.args]
    size, values = 1 + sum(part.size for part in parts), [part.value for part in parts]
    if written_out := getattr(expr, "size", 0):  # At most half of a definition is its places.
        size = written_out + written_out // 2 * (size - 1 - len(parts))
    if expr.is_Pow and values[1] is not None:
        size += parts[0].size * max(int(abs(values[1])) - 1, 0)
    if size > LARGEST:
        raise ValueError(f"written out, the formula would have over {LARGEST:,} symbols and digits")
    numbers = [value for value in values if value is not None]
    if len(numbers) < len(values) or not isinstance(expr, sympy.Add | sympy.Mul | sympy.Pow):
        return Measure(size, None)
    if not expr.is_Pow:
        return Measure(size, Fraction((sum if expr.is_Add else prod)(numbers)))
    base, exponent = numbers
    return Measure(size, base ** int(exponent) if base and exponent.denominator == 1 else None)
