"""Evaluate a claim as it was written, as a second opinion on every verdict.

Its values owe nothing to the algebra, the closed forms or Z3, so a fault in those would have to be
invisible at every point that it tries. It can stop a verdict, but cannot prove.
"""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

import sympy

from ..arithmetic.context import Context, as_sympy
from ..arithmetic.intervals import (
    Box,
    Estimate,
    Inconclusive,
    Interval,
    Point,
    Undefined,
    enclose,
    holds,
    verdict,
)
from ..language.errors import Refuted, Undecided
from ..language.terms import (
    COMPARISONS,
    Term,
    Variable,
    declaration,
    free,
    has,
    shape,
    subterms,
    variables,
)
from ..language.text import shown
from .estimates import estimate

POINTS = 40
POINTS_WITH_CALCULUS = 10
TRIES = 4  # for each point
EDGES = [Fraction(text) for text in "0 1 -1 2 1/2 3".split()]


class SecondOpinion:
    """`claim` and `hypotheses` are as written. `context` gives a first point, and definitions."""

    def __init__(self, claim: Term, hypotheses: Sequence[Term], context: Context):
        self.claim, self.hypotheses, self.context = claim, hypotheses, context
        self.free = [v for v in variables([claim, *hypotheses]) if v not in context.definitions]

    def test(self) -> None:
        """Raise if the claim is false or undefined at one of the points."""
        if self._breaks_a_hypothesis(self._completed(self.context.witness)):
            raise Undecided("the checker could not confirm that the hypotheses can hold")
        for point in self._points():
            if (failure := self._failure(point, rigorous=True)) is not None:
                raise Refuted(f"{shown(self.claim)} is {failure}", as_sympy(point))
            if self._has_calculus() and (failure := self._failure(point, rigorous=False)):
                doubt = Refuted(f"numerically {shown(self.claim)} is {failure}", as_sympy(point))
                raise Undecided(f"the checker disagrees with itself: {doubt}")

    def confirm(self, error: Refuted) -> None:
        """Raise if the claim is true at the counterexample, or the hypotheses are not."""
        point = self._point(error.counterexample)
        with suppress(Inconclusive):
            if self._breaks_a_hypothesis(point) or holds(self.claim, self._box(point), estimate):
                raise Undecided(f"the checker could not confirm that {error}")

    def sides(self, point: Mapping[sympy.Symbol, sympy.Rational]) -> list[Interval]:
        """Enclose both sides of the claim, or raise `Inconclusive`."""
        box = self._box(self._point(point))
        return [enclose(side, box, estimate) for side in self.claim.parts]

    def _point(self, values: Mapping[sympy.Symbol, sympy.Rational]) -> Point:
        return self._completed({Variable(s): Fraction(v.p, v.q) for s, v in values.items()})

    def _breaks_a_hypothesis(self, point: Point) -> bool:
        with suppress(Inconclusive):
            box = self._box(point)
            return any(holds(hypothesis, box, estimate) is False for hypothesis in self.hypotheses)
        return False

    def _has_calculus(self) -> bool:
        endless = sympy.core.numbers.Infinity, sympy.core.numbers.NegativeInfinity
        return has(self.claim, sympy.Integral, sympy.Derivative, *endless)

    def _failure(self, point: Point, *, rigorous: bool) -> str | None:
        how: tuple[Estimate, ...] = () if rigorous else (estimate,)
        try:
            return "false" if verdict(self.claim, self._box(point), *how) is False else None
        except Inconclusive as error:
            return "not defined" if isinstance(error, Undefined) else None

    def _completed(self, values: Point) -> Point:
        """A variable that cancelled, or that nothing constrains, may have any legal value."""
        return {
            v: values.get(v, Fraction(-1 if v.declared.is_nonpositive else 1)) for v in self.free
        }

    def _box(self, point: Point) -> Box:
        return {**point, **{v: enclose(x, point) for v, x in self.context.definitions.items()}}

    def _is_allowed(self, point: Point, last: Point) -> bool:
        """A definition can only be seen not to fail. Everything else must be seen to hold.

        `last` is allowed, or empty. Only the conditions on what differs from it are tested.
        """
        try:
            box = self._box(point)
        except Inconclusive:
            return False
        still = {v for v in last if last[v] == point[v]}
        declared = [c for v in box for c in declaration(v, v)]
        for condition in [*declared, *self.hypotheses]:
            if last and free(condition) <= still:
                continue
            head, sides = shape(condition)
            is_definition = head is sympy.Eq and sides[0] in self.context.definitions
            met = holds(condition, box, estimate)
            if not (met or met is None and is_definition and self._defines(condition)):
                return False
        return True

    def _defines(self, equation: Term) -> bool:
        """Is it the first equation for its left side? A later one is a constraint."""
        sides = [shape(h)[1][:1] if shape(h)[0] is sympy.Eq else () for h in self.hypotheses]
        return self.hypotheses[sides.index(equation.parts[:1])] == equation

    def _points(self) -> Iterator[Point]:
        """Walk from the witness, moving a variable or two at a time, often onto a boundary."""
        wanted = POINTS_WITH_CALCULUS if self._has_calculus() else POINTS
        rng, seen = random.Random(0), list[Point]()
        here = point = self._completed(self.context.witness)
        walls = [
            h for h in subterms(*self.hypotheses, *self.claim.parts) if shape(h)[0] in COMPARISONS
        ]
        # Before it wanders, each variable visits the values at which formulas tend to break.
        visits = [(v, edge) for edge in EDGES for v in self.free][::-1]
        for _ in range(TRIES * wanted + len(visits)):
            if point not in seen and self._is_allowed(point, seen[-1] if seen else {}):
                yield (here := point)
                seen.append(point)
            if len(seen) == wanted or not self.free:
                return
            if visits and len(seen) < wanted // 2:
                point = {**here, **dict([visits.pop()])}
                continue
            moved = rng.sample(self.free, min(len(self.free), rng.randint(1, 2)))
            point = {**here, **{v: _random_value(v, here[v], rng) for v in moved}}
            if walls and rng.random() < 0.5:
                point = self._onto(rng.choice(walls), point, rng)

    def _onto(self, wall: Term, point: Point, rng: random.Random) -> Point:
        """Take one secant step towards equality. It is exact if the sides are linear."""
        if not (movable := [v for v in self.free if v in free(wall)]):
            return point
        v, slacks = rng.choice(movable), []
        try:
            for value in point[v], point[v] + 1:
                left, right = (enclose(side, self._box({**point, v: value})) for side in wall.parts)
                slacks.append(left[0] - right[0])
            root = (point[v] + slacks[0] / (slacks[0] - slacks[1])).limit_denominator(10**12)
        except (Inconclusive, ZeroDivisionError):
            return point
        whole = Fraction(rng.choice([math.floor, math.ceil])(root))
        return {**point, v: whole if v.declared.is_integer else root}


def _random_value(variable: Variable, old: Fraction, rng: random.Random) -> Fraction:
    scale = rng.choice([*map(Fraction, (1, 1, 4, 20)), 2 * abs(old)])
    value = scale * Fraction(rng.randint(1, 64), 64)
    if variable.declared.is_integer:
        value = Fraction(math.ceil(value))
    if variable.declared.is_nonnegative or variable.declared.is_nonpositive:
        return value if variable.declared.is_nonnegative else -value
    return rng.choice([value, -value])
