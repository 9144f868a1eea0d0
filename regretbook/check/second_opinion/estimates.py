"""Numerical values of derivatives, integrals and series. Their error bars are not rigorous.

They can only stop a verdict, never give one, and they give up unless they have clearly converged.
"""

import math
from collections.abc import Callable
from fractions import Fraction

import sympy

from ..arithmetic.intervals import Box, Inconclusive, Interval, add, enclose, whole
from ..language.terms import BINDERS, INFINITIES, KINKED, Node, has

STEP = Fraction(1, 2**30)
TOLERANCE = 1e-7
DENSITY = 16  # nodes to a unit
BLOCK = 32  # terms

Function = Callable[[Fraction], Interval]


def estimate(node: Node, point: Box) -> Interval:
    body, variable, *ends = node.parts

    def f(x: Fraction | Interval) -> Interval:
        return enclose(body, {**point, variable: x}, estimate)

    if node.head is sympy.Derivative:
        low, high = enclose(variable, point)
        return _slope(lambda h: f((low + h, high + h)))
    if has(body, *BINDERS):  # That would take too long.
        raise Inconclusive
    first, last = (None if end in INFINITIES else enclose(end, point, estimate) for end in ends)
    if node.head is sympy.Integral:
        if has(body, *KINKED):  # The nodes could step over a narrow case.
            raise Inconclusive
        return _quadrature(f, first[0] if first else None, last[0] if last else None)
    if first:
        return _series(lambda j: f(whole(first) + j))
    lower = _series(lambda j: f((whole(last) if last else -1) - j))
    return lower if last else add(lower, _series(f))


def _slope(f: Function) -> Interval:
    """Return the hull of the difference quotients on both sides of 0, and some more."""
    here = f(Fraction(0))
    try:
        slopes = [(y - y0) / h for h in (STEP, -STEP) for y in f(h) for y0 in here]
    except Inconclusive:  # The point may lie at the edge of the domain.
        raise Inconclusive from None
    spread = max(slopes) - min(slopes) + STEP * (1 + max(map(abs, slopes)))
    return min(slopes) - spread, max(slopes) + spread


def _quadrature(f: Function, a: Fraction | None, b: Fraction | None) -> Interval:
    """The trapezoid rule after a double-exponential change of variable; None is an infinite end."""
    if a is None and b is None:
        return add(_quadrature(f, None, Fraction(0)), _quadrature(f, Fraction(0), None))
    if a == b:
        return Fraction(0), Fraction(0)
    terms, noise, is_zero = [], 0.0, True
    for s in (k / DENSITY for k in range(-4 * DENSITY, 4 * DENSITY + 1)):
        y = Fraction(math.exp(math.pi / 2 * math.sinh(s)))  # from 10⁻¹⁹ to 10¹⁹
        if a is None or b is None:
            x, slope = (a + y if a is not None else b - y), y  # type: ignore[operator]
        else:
            x, slope = a + (b - a) * y / (1 + y), (b - a) * y / (1 + y) ** 2
        try:
            value = f(x)
            low, high = (float(end * slope) * math.pi / 2 * math.cosh(s) / DENSITY for end in value)
        except (Inconclusive, OverflowError):  # An irrational end was rounded.
            raise Inconclusive from None
        terms.append(low)
        noise, is_zero = noise + abs(high - low), is_zero and value == (0, 0)
    result, coarse = sum(terms), 2 * sum(terms[::2])
    error = abs(result - coarse) + abs(terms[0]) + abs(terms[-1]) + noise
    if not (is_zero or error < TOLERANCE * abs(result) < math.inf):
        raise Inconclusive
    margin = 1000 * TOLERANCE * abs(result)
    return Fraction(result - margin), Fraction(result + margin)


def _series(term: Function) -> Interval:
    """If the second 2n terms weigh at most 0.6 of the n before them, take the tail to go on so."""
    terms = [term(Fraction(j)) for j in range(4 * BLOCK)]
    sizes = [max(-low, high) for low, high in terms]
    early, late = sum(sizes[BLOCK : 2 * BLOCK]), sum(sizes[2 * BLOCK :])
    if late > early * Fraction(3, 5):
        raise Inconclusive
    return add(*terms, (-4 * Fraction(late), 4 * Fraction(late)))
