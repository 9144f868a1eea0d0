"""Evaluate a term at a point, with bounds that rounding cannot break.

Rational arithmetic is exact. Anything else gets an interval about 50 digits wide, so a
counterexample is never an artefact of floating point.
"""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, partial, reduce
from typing import Any

import sympy
from mpmath import libmp

from ..language.terms import BINDERS, INFINITIES, Declared, Node, Term, Variable, has, shape

Interval = tuple[Fraction, Fraction]
Point = Mapping[Variable, Fraction]
Box = Mapping[Variable, Fraction | Interval]
Estimate = Callable[[Node, Box], Interval]  # of a derivative, an integral or a series

BITS = 200
TRUSTED_BITS = 170
LARGEST_EXPONENT = 2000
LONGEST_SUM, LONGEST_OUTER_SUM = 500, 10
LONGEST_NUMBER = 100_000  # bits
LONGEST_EXACT = 4000  # bits in a denominator, before a computed number is rounded


class Inconclusive(Exception):
    """The value cannot be enclosed."""


class Undefined(Inconclusive):
    """There is certainly no value."""


def _no_estimate(node: Node, point: Box) -> Interval:
    raise Inconclusive


def holds(condition: Term, point: Box, estimate: Estimate = _no_estimate) -> bool | None:
    """Return whether `condition` holds at `point`, or None if the enclosures cannot tell."""
    try:
        return verdict(condition, point, estimate)
    except Inconclusive:
        return None


def verdict(condition: Term, point: Box, estimate: Estimate = _no_estimate) -> bool | None:
    """Like `holds`, but raise if a side has no enclosure."""
    head, parts = shape(condition)
    if head is sympy.Not:
        inner = verdict(parts[0], point, estimate)
        return None if inner is None else not inner
    if head in (sympy.And, sympy.Or):
        decisive = head is sympy.Or
        verdicts = [holds(part, point, estimate) for part in parts]
        return decisive if decisive in verdicts else None if None in verdicts else not decisive
    (a, b), (c, d) = (enclose(part, point, estimate) for part in parts)
    if _is_exact((a, b)) and _is_exact((c, d)):
        possible = {"=" if a == c else "<" if a < c else ">"}
    else:
        cases = ("<", a < d), ("=", a <= d and c <= b), (">", b > c)
        possible = {sign for sign, can in cases if can}
    wanted = set("<>" if head is sympy.Ne else head.rel_op)
    return True if possible <= wanted else None if possible & wanted else False


def enclose(term: Term, point: Box, estimate: Estimate = _no_estimate) -> Interval:
    """Return an interval that contains the value of `term` at `point`."""
    if isinstance(term, Variable):
        if (value := point.get(term)) is None:
            raise Inconclusive
        return value if isinstance(value, tuple) else (value, value)
    if term.is_Rational:
        return _exactly(term.p, term.q)
    if term is sympy.E:
        return _exp((Fraction(1), Fraction(1)))
    if term is sympy.pi:
        return _padded(libmp.mpf_pi(BITS))
    head, parts = shape(term)
    if head in _OPERATIONS:
        return _shortened(_OPERATIONS[head](*(enclose(part, point, estimate) for part in parts)))
    if head is Declared:
        return enclose(parts[0], point, estimate)
    if head is sympy.Piecewise:
        for value, condition in zip(parts[::2], parts[1::2], strict=True):
            if (applies := verdict(condition, point, estimate)) is None:
                raise Inconclusive
            if applies:
                return enclose(value, point, estimate)
        raise Undefined
    if head is sympy.Sum and not set(parts[2:]) & set(INFINITIES):
        first, last = (whole(enclose(end, point, estimate)) for end in parts[2:])
        longest = LONGEST_OUTER_SUM if has(parts[0], *BINDERS) else LONGEST_SUM
        if not -1 <= last - first <= longest:
            raise Inconclusive if last > first else Undefined
        places = ({**point, parts[1]: Fraction(j)} for j in range(first, last + 1))
        return add(*(enclose(parts[0], place, estimate) for place in places))
    if head in (sympy.Sum, sympy.Integral, sympy.Derivative):
        return estimate(term, point)
    raise Inconclusive


@lru_cache(maxsize=1024)
def _exactly(p: int, q: int) -> Interval:
    return (x := Fraction(p, q)), x


def _is_exact(x: Interval) -> bool:
    """Most intervals are one number, which need be worked on only once. False says nothing."""
    return x[0] is x[1]


def whole(x: Interval) -> int:
    if math.ceil(x[0]) > x[1]:
        raise Undefined
    if x[0] != x[1]:
        raise Inconclusive
    return int(x[0])


def _shortened(x: Interval) -> Interval:
    """Round long fractions outwards, or repeated squaring would never end."""
    (a, b), (c, d) = x[0].as_integer_ratio(), x[1].as_integer_ratio()
    if max(b, d).bit_length() <= LONGEST_EXACT:
        if max(a.bit_length(), c.bit_length()) > LONGEST_NUMBER:
            raise Inconclusive
        return x
    for end in x:
        if abs(end.numerator.bit_length() - end.denominator.bit_length()) > LONGEST_NUMBER:
            raise Inconclusive
    low, high = _floats(x)
    return _fraction(low), _fraction(high)


def _floats(x: Interval) -> tuple[Any, Any]:
    low = libmp.from_rational(x[0].numerator, x[0].denominator, BITS, libmp.round_floor)
    return low, libmp.from_rational(x[1].numerator, x[1].denominator, BITS, libmp.round_ceiling)


def _fraction(number: Any) -> Fraction:
    return Fraction(*map(int, libmp.to_rational(number)))


def _padded(number: Any) -> Interval:
    padding = libmp.mpf_shift(libmp.mpf_abs(number), -TRUSTED_BITS)
    return _fraction(libmp.mpf_sub(number, padding)), _fraction(libmp.mpf_add(number, padding))


def _increasing(function: Callable[..., Any], x: Interval) -> Interval:
    low, high = _floats(x)
    return _padded(function(low, BITS))[0], _padded(function(high, BITS))[1]


def add(*terms: Interval) -> Interval:
    return reduce(_plus, terms or [_exactly(0, 1)])


def _plus(x: Interval, y: Interval) -> Interval:
    low = x[0] + y[0]
    return _shortened((low, low if _is_exact(x) and _is_exact(y) else x[1] + y[1]))


def _times(x: Interval, y: Interval) -> Interval:
    if _is_exact(x) and _is_exact(y):
        return _shortened((product := x[0] * y[0], product))
    if x[0] >= 0 <= y[0]:
        return _shortened((x[0] * y[0], x[1] * y[1]))
    products = [a * b for a in x for b in y]
    return _shortened((min(products), max(products)))


def _extreme(pick: Callable[..., Fraction], *xs: Interval) -> Interval:
    return pick(x[0] for x in xs), pick(x[1] for x in xs)


def _abs(x: Interval) -> Interval:
    return max(x[0], -x[1], Fraction(0)), max(-x[0], x[1])


@lru_cache(maxsize=1024)
def _exp(x: Interval) -> Interval:
    if x == (0, 0):
        return Fraction(1), Fraction(1)
    if x[1] < -LARGEST_EXPONENT:
        return Fraction(0), Fraction(1, 2**LARGEST_EXPONENT)
    if _abs(x)[1] > LARGEST_EXPONENT:
        raise Inconclusive
    return _increasing(libmp.mpf_exp, x)


@lru_cache(maxsize=1024)
def _log(x: Interval) -> Interval:
    if x[0] <= 0:
        raise Undefined if x[1] <= 0 else Inconclusive
    return _increasing(libmp.mpf_log, x)


@lru_cache(maxsize=1024)
def _power(base: Interval, exponent: Interval) -> Interval:
    """A negative number has only whole powers, and 0⁰ = 1."""
    if base == (0, 0) and (exponent[0] > 0 or exponent[1] < 0):
        if exponent[1] < 0:
            raise Undefined
        return base
    if base[1] < 0:
        low, high = _power(_abs(base), exponent)
        return (-high, -low) if whole(exponent) % 2 else (low, high)
    p, q = exponent[0].as_integer_ratio()
    bits = max(abs(part) for end in base for part in end.as_integer_ratio()).bit_length()
    if exponent[0] == exponent[1] and (abs(p) <= 64 or abs(p) * (bits - 1) <= LONGEST_EXACT):
        if p < 0 and base[0] <= 0 or abs(p) * bits > 4 * LONGEST_NUMBER and bits > 1:
            raise Inconclusive
        if q == 1:
            ends = [end**p for end in (_abs(base) if p % 2 == 0 else base)]
            return min(ends), max(ends)
        if base[0] == base[1] and q <= 64:
            roots = [sympy.integer_nthroot(part, q) for part in base[0].as_integer_ratio()]
            if all(perfect for _, perfect in roots):
                value = Fraction(int(roots[0][0]), int(roots[1][0])) ** p
                return value, value
    if base[0] <= 0:
        raise Inconclusive
    if exponent == (Fraction(1, 2),) * 2:
        return _increasing(libmp.mpf_sqrt, base)
    return _exp(_times(exponent, _log(base)))


def _factorial(x: Interval) -> Interval:
    if not 0 <= (n := whole(x)) <= LONGEST_SUM:
        raise Undefined if n < 0 else Inconclusive
    return Fraction(math.factorial(n)), Fraction(math.factorial(n))


_OPERATIONS: dict[type, Callable[..., Interval]] = {
    sympy.Add: add,
    sympy.Mul: lambda *factors: reduce(_times, factors),
    sympy.Pow: _power,
    sympy.exp: _exp,
    sympy.log: _log,
    sympy.Abs: _abs,
    sympy.factorial: _factorial,
    sympy.Max: partial(_extreme, max),
    sympy.Min: partial(_extreme, min),
    sympy.floor: lambda x: (Fraction(math.floor(x[0])), Fraction(math.floor(x[1]))),
    sympy.ceiling: lambda x: (Fraction(math.ceil(x[0])), Fraction(math.ceil(x[1]))),
}
