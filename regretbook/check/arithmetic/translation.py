"""Translate terms into Z3's real arithmetic.

Z3 knows polynomials. Every other function becomes a new variable, tied to its argument by facts
that are true of the real function wherever it is defined. So what Z3 proves is true at every point
where the question is defined. A term inside one case of a Piecewise may be undefined in the others,
so its facts are stated under that case's conditions, the *guard*.

Logarithms and exponentials are both points (x, y) on the one curve y = ln x.
"""

import math
import operator
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce
from itertools import combinations, combinations_with_replacement, permutations
from typing import NamedTuple

import sympy
import z3

from ..language.terms import Node, Term, Variable, declaration, free, opened, shape
from .algebra import is_whole, signs, total
from .intervals import Inconclusive, enclose
from .logarithms import LARGEST_POWER, IsPositive, split_logs

COMPARISONS = {
    sympy.Eq: operator.eq,
    sympy.Ne: operator.ne,
    sympy.Lt: operator.lt,
    sympy.Le: operator.le,
    sympy.Gt: operator.gt,
    sympy.Ge: operator.ge,
}
LARGEST_DEGREE = 256  # of roots inside roots; Z3's count of its work misses what they cost
LONGEST_LINK = 10
Guard = tuple[Term, ...]


class Untranslatable(Exception):
    """The expression holds something that the translation has no facts about."""


class CurvePoint(NamedTuple):
    """A point with y = ln x whenever x > 0. `height` is y in sympy, for spotting products."""

    x: z3.ArithRef
    y: z3.ArithRef
    height: Term
    constant: bool
    guard: tuple[z3.BoolRef, ...]


class Translation:
    """The Z3 terms for one question, and the facts that they need."""

    def __init__(self, is_positive: IsPositive):
        self.z3 = z3.Context()  # A shared one would make verdicts depend on earlier checks.
        self.is_positive = is_positive
        self.terms: dict[tuple[Term, Guard], z3.ArithRef] = {}
        self.variables: dict[Term, z3.ArithRef] = {}
        self.definitions: list[z3.BoolRef] = []
        self.integers: list[z3.ArithRef] = []
        self.curve: list[CurvePoint] = []
        self.factors: dict[int, int] = {}  # How many each product has, by its id.
        self.guard: Guard = ()
        self.guard_in_z3: tuple[z3.BoolRef, ...] = ()
        self.recurrences: list[tuple[Node, Guard]] = []

    def formula(self, condition: Term) -> z3.BoolRef:
        head, parts = shape(condition)
        if head in COMPARISONS:
            return COMPARISONS[head](*map(self.term, parts))
        if not parts:
            return z3.BoolVal(head is sympy.And, self.z3)
        connective = {sympy.And: z3.And, sympy.Or: z3.Or, sympy.Not: z3.Not}[head]
        return connective(*map(self.formula, parts))

    def term(self, term: Term) -> z3.ArithRef:
        if (key := (term, self.guard)) not in self.terms:
            self.terms[key] = self._translate(term)
        return self.terms[key]

    def link_neighbours(self) -> None:
        """Tie each sum or factorial to one that is a few steps shorter, if that occurs too."""
        for node, guard in self.recurrences.copy():
            *same, n = node.parts
            for steps in range(1, LONGEST_LINK + 1):
                if (shorter := Node(node.head, *same, n - steps)) not in self.variables:
                    continue
                longer, before = self.variables[node], self.variables[shorter]
                last = [n - j for j in range(steps)]
                if node.head is sympy.factorial:
                    with self._under(*guard, Node(sympy.Ge, n, steps)):
                        self._know(longer == self.term(sympy.Mul(*last)) * before)
                else:
                    body, index, first, _ = opened(node)
                    with self._under(*guard, Node(sympy.Ge, last[-1], first)):
                        self._know(longer == before + self.term(total(body, index, last[-1], n)))
                break

    def number(self, value: Fraction | int) -> z3.ArithRef:
        return z3.RealVal(_decimal(value), self.z3)

    def order_facts(self) -> Iterator[z3.BoolRef]:
        """The logarithm increases and turns products into sums; integers are 1 apart."""
        for p, q in combinations(self._curve_with_landmarks(), 2):
            if not (p.constant and q.constant):
                same_order = z3.And((p.x < q.x) == (p.y < q.y), (p.x > q.x) == (p.y > q.y))
                yield _on_curve(same_order, p, q)
        heights = {point.height: point for point in self._curve_with_landmarks()}
        for p, q in combinations_with_replacement([p for p in self.curve if p.height != 0], 2):
            if (r := heights.get(p.height + q.height)) is not None:
                yield _on_curve(p.x * q.x == r.x, p, q, r)
        for m, n in combinations([self.number(0), *self.integers], 2):
            yield z3.Or(m <= n - 1, m == n, m >= n + 1)

    def tangent_facts(self, *, everywhere: bool) -> Iterator[z3.BoolRef]:
        """The logarithm lies below its tangent at 1, or at every point in sight."""
        points = self._curve_with_landmarks()
        for p, q in permutations(points, 2):
            if not (p.constant and q.constant) and (everywhere or 0 in (p.height, q.height)):
                below = z3.Or(p.x == q.x, q.x * (p.y - q.y) < p.x - q.x)
                yield _on_curve(below, p, q)

    def facts_against(self, model: z3.ModelRef) -> Iterator[z3.BoolRef]:
        """Facts that a model breaks if it takes liberties with integers or the logarithm."""
        for n in self.integers:
            if (value := value_in(model, n)).denominator != 1:
                yield z3.Or(n <= math.floor(value), n >= math.ceil(value))
        for point in self.curve:
            x, y = value_in(model, point.x), value_in(model, point.y)
            if point.constant or not 1e-100 < x < 1e100:
                continue
            # Tangents where the model is, and where the curve really has that height.
            for place in [float(x)] + ([math.exp(y)] if abs(y) < 200 else []):
                c = Fraction(f"{place:.3g}")
                low, high = self._enclosure(Node(sympy.log, sympy.Rational(c)))
                at = self.number(c)
                yield _on_curve(point.y <= high + point.x / at - 1, point)
                yield _on_curve(point.x * (point.y - low - 1) >= -at, point)

    def _curve_with_landmarks(self) -> list[CurvePoint]:
        if not self.curve:
            return []
        self.term(sympy.E)
        return [CurvePoint(self.number(1), self.number(0), sympy.S.Zero, True, ()), *self.curve]

    def _enclosure(self, constant: Term) -> tuple[z3.ArithRef, z3.ArithRef]:
        try:
            low, high = enclose(constant, {})
        except Inconclusive:
            raise Untranslatable(constant) from None
        scale = 10**12 * (math.ceil(1 / abs(high)) if high else 1)  # short numbers keep Z3 quick
        low, high = (
            Fraction(math.floor(low * scale), scale),
            Fraction(math.ceil(high * scale), scale),
        )
        return self.number(low), self.number(high)

    @contextmanager
    def _under(self, *conditions: Term) -> Iterator[None]:
        outer = self.guard, self.guard_in_z3
        for condition in conditions:
            self.guard_in_z3 += (self.formula(condition),)
            self.guard += (condition,)
        yield
        self.guard, self.guard_in_z3 = outer

    def _know(self, *facts: z3.BoolRef) -> None:
        guard = self.guard_in_z3
        self.definitions += (z3.Implies(z3.And(*guard), f) if guard else f for f in facts)

    def _variable(self, term: Term) -> z3.ArithRef:
        if term not in self.variables:
            variable = self.variables[term] = z3.Real(f"v{len(self.variables) + 1}", self.z3)
            if not free(term):
                low, high = self._enclosure(term)
                self.definitions += [low <= variable, variable <= high]
            if is_whole(term):
                self.integers.append(variable)
        return self.variables[term]

    def _translate(self, term: Term) -> z3.ArithRef:
        head, parts = shape(term)
        if term.is_Rational:
            return self.number(Fraction(term.p, term.q))
        if isinstance(term, Variable):
            return self._declared(term)
        if term is sympy.pi:
            return self._variable(term)
        if term is sympy.E or head is sympy.exp:
            return self._exp(parts[0] if parts else sympy.S.One)
        if head in (sympy.Add, sympy.Mul):
            return reduce(operator.add if head is sympy.Add else self._times, map(self.term, parts))
        if head is sympy.Pow:
            return self._power(*parts)
        if head is sympy.log:
            return self._log(term)
        if head is sympy.Abs:
            return z3.Abs(self.term(parts[0]))
        if head in (sympy.Max, sympy.Min):
            wins = operator.ge if head is sympy.Max else operator.le
            return reduce(lambda a, b: z3.If(wins(a, b), a, b), map(self.term, parts))
        if head is sympy.Piecewise:
            return self._cases(*parts)
        if head in (sympy.floor, sympy.ceiling):
            x, whole = self.term(parts[0]), self._variable(term)
            slack = whole - x if head is sympy.ceiling else x - whole
            self._know(slack >= 0, slack < 1)
            return whole
        if head in (sympy.Sum, sympy.factorial):
            self.recurrences.append((term, self.guard))
            if head is sympy.factorial:
                self._know(self._variable(term) >= 1)
            return self._variable(term)
        raise Untranslatable(term)

    def _times(self, *pair: z3.ArithRef) -> z3.ArithRef:
        product = pair[0] * pair[1]
        self.factors[product.get_id()] = sum(self.factors.get(x.get_id(), 1) for x in pair)
        return product

    def _declared(self, variable: Variable) -> z3.ArithRef:
        if variable not in self.variables:
            x = self._variable(variable)
            self.definitions += (COMPARISONS[c.head](x, 0) for c in declaration(variable))
            if is_whole(variable) and signs(variable) == {1}:
                self.definitions.append(x >= 1)
        return self.variables[variable]

    def _cases(self, value: Term, condition: Term, *rest: Term) -> z3.ArithRef:
        if not rest:
            return self.term(value)
        with self._under(Node(sympy.Not, condition)):
            otherwise = self._cases(*rest)
        with self._under(condition):
            then = self.term(value)
        return z3.If(self.formula(condition), then, otherwise)

    def _power(self, base: Term, exponent: Term) -> z3.ArithRef:
        if not exponent.is_Rational:
            return self._positive_power(base, exponent)
        if max(abs(exponent.p), exponent.q) > LARGEST_POWER:
            return self._large_power(base, exponent)
        root = self.term(base) if exponent.q == 1 else self._root(base, exponent.q)
        power = reduce(self._times, [root] * abs(exponent.p))
        return power if exponent > 0 else 1 / power

    def _positive_power(self, base: Term, exponent: Term) -> z3.ArithRef:
        self.term(sympy.log(base))
        return self._exp(exponent * sympy.log(base))

    def _large_power(self, base: Term, exponent: Term) -> z3.ArithRef:
        """Go through ln|base|, since Z3 cannot take a polynomial of high degree."""
        if self.is_positive(base):
            return self._positive_power(base, exponent)
        result = self.number(0)
        for sign in (1, -1) if exponent.is_Integer else (1,):
            if sign in signs(base):
                with self._under(condition := Node(sympy.Gt, sign * base, 0)):
                    size = self._positive_power(sign * base, exponent)
                result = z3.If(self.formula(condition), sign ** (exponent.p % 2) * size, result)
        return result

    def _root(self, base: Term, degree: int) -> z3.ArithRef:
        key = Node(sympy.Pow, base, sympy.Rational(1, degree))
        if degree * _degree(base) > LARGEST_DEGREE:
            raise Untranslatable(key)
        if (key, self.guard) not in self.terms:
            x, root = self.term(base), self._variable(key)
            self._know(z3.And(root >= 0, reduce(self._times, [root] * degree) == x))
            self.terms[key, self.guard] = root
        return self.terms[key, self.guard]

    def _log(self, term: Term) -> z3.ArithRef:
        x, split = self.term(term.args[0]), split_logs(term, self.is_positive)
        y = self._variable(term) if split.has(term) else self.term(split)
        self._mark(x, y, sympy.expand(split))
        return y

    def _exp(self, exponent: Term) -> z3.ArithRef:
        y = self.term(exponent)
        height = sympy.expand(split_logs(exponent, self.is_positive))
        key = Node(sympy.exp, height)
        if (key, self.guard) not in self.terms:
            x = self.terms[key, self.guard] = self._variable(key)
            self._know(x > 0)
            self._mark(x, y, height)
            # exp(2 ln T) is T², which Z3 can work with.
            parts = [part.as_coeff_Mul(rational=True) for part in sympy.Add.make_args(height)]
            if all(isinstance(log, sympy.log) and max(abs(c.p), c.q) <= 12 for c, log in parts):
                self._know(x == reduce(self._times, [self._power(p.args[0], c) for c, p in parts]))
        return self.terms[key, self.guard]

    def _mark(self, x: z3.ArithRef, y: z3.ArithRef, height: Term) -> None:
        self.curve.append(CurvePoint(x, y, height, not free(height), self.guard_in_z3))


def _degree(term: Term) -> int:
    inner = max(map(_degree, shape(term)[1]), default=1)
    return inner * term.exp.q if term.is_Pow and term.exp.is_Rational else inner


def _on_curve(fact: z3.BoolRef, *points: CurvePoint) -> z3.BoolRef:
    conditions = [condition for point in points for condition in (point.x > 0, *point.guard)]
    return z3.Implies(z3.And(*conditions), fact)


def _decimal(value: Fraction | int) -> str:
    try:
        return str(value)
    except ValueError:  # Python will not print thousands of digits.
        raise Untranslatable from None


def value_in(model: z3.ModelRef, term: z3.ArithRef) -> Fraction:
    """Return the model's value for `term`, or a rational close to it."""
    value = model.eval(term, model_completion=True)
    if z3.is_algebraic_value(value):
        value = value.approx(20)
    return value.as_fraction() if z3.is_rational_value(value) else Fraction(0)
