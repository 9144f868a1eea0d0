"""Random models of tables and laws, and an evaluator that shares no code with the checker."""

import math
import operator
import random
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import Any

import sympy
from sympy import Basic, Symbol
from sympy.core.function import AppliedUndef

from regretbook.check.language.averages import Average

Point = Mapping[Symbol, Fraction]
OPERATIONS: dict[Any, Callable[..., Any]] = {
    sympy.Add: lambda *xs: sum(xs),
    sympy.Mul: lambda *xs: math.prod(xs),
    sympy.Pow: operator.pow,
    sympy.Abs: abs,
    sympy.Max: max,
    sympy.Min: min,
    sympy.And: lambda *xs: all(xs),
    sympy.Or: lambda *xs: any(xs),
    sympy.Not: operator.not_,
    sympy.ITE: lambda test, then, otherwise: then if test else otherwise,
    sympy.Eq: operator.eq,
    sympy.Ne: operator.ne,
    sympy.Le: operator.le,
    sympy.Lt: operator.lt,
    sympy.Ge: operator.ge,
    sympy.Gt: operator.gt,
}


class Model:
    """Every table and law is random, unless it is among the `definitions`."""

    def __init__(self, seed: int):
        self.seed = seed
        self.definitions: dict[str, Callable[..., Fraction]] = {}
        self._entry: Callable[..., Fraction] = cache(self._entry_of)

    def noise(self, *key: Any) -> int:
        """A number from 0 to 3 that depends on the key alone."""
        return random.Random(repr((self.seed, *key))).randrange(4)

    def _entry_of(self, table: Any, *place: Fraction) -> Fraction:
        if table.name in self.definitions:
            return self.definitions[table.name](*place)
        least = 1 if table.is_positive is True else 0 if table.is_nonnegative is True else -2
        return Fraction(least + self.noise(table.name, place))

    def value(self, expr: Basic, point: Point) -> Any:
        """Raise an `ArithmeticError` if there is none."""
        if expr.is_Symbol:
            return point[expr]
        if expr.is_Rational:
            return Fraction(expr.p, expr.q)
        if expr in (sympy.true, sympy.false):
            return bool(expr)
        if isinstance(expr, Average):
            body, drawn, law = expr.args
            law = law.name, [self.value(parameter, point) for parameter in law.args]
            weights = {Fraction(y): 1 + self.noise(law, y) for y in (-1, 0, 2)}
            total = sum(w * self.value(body, {**point, drawn: y}) for y, w in weights.items())
            return total / sum(weights.values())
        if isinstance(expr, sympy.Sum):
            return self._sum(expr.function, expr.limits, point)
        if isinstance(expr, sympy.Piecewise):
            return self.value(next(f for f, case in expr.args if self.value(case, point)), point)
        values = [self.value(part, point) for part in expr.args]
        if isinstance(expr, AppliedUndef):
            return self._entry(type(expr), *values)
        return OPERATIONS[type(expr)](*values)

    def _sum(self, body: Basic, limits: Any, point: Point) -> Any:
        if not limits:
            return self.value(body, point)
        index, *ends = limits[-1]
        first, last = (self.value(end, point) for end in ends)
        if last < first - 1 or first.denominator * last.denominator != 1:
            raise ArithmeticError("the sum has no value")
        places = ({**point, index: Fraction(j)} for j in range(int(first), int(last) + 1))
        return sum((self._sum(body, limits[:-1], place) for place in places), Fraction(0))
