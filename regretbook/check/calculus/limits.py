"""Limits as t → ∞, by comparing orders of growth. Every sign that it relies on is proved."""

from typing import NamedTuple

import sympy
from sympy import Eq, Gt, Lt, Ne, Rational

from ..arithmetic.algebra import SPECIAL, build, power, summands
from ..arithmetic.context import Context
from ..language.errors import Undecided
from ..language.terms import Term, Variable, free, shape

# An order is the logarithm of a size: {j: c} stands for c·t^j if j > 0, and the two keys below
# for c·ln t and c·ln ln t. A larger key outgrows a smaller one.
Order = dict[Rational, Term]
LOG, LOG_LOG = Rational(0), Rational(-1)
AT_INFINITY = {sympy.atan: sympy.pi / 2, sympy.erf: sympy.S.One}  # Both functions are odd.


class Leading(NamedTuple):
    """A function that is (coefficient + o(1)) · exp(order). The coefficient may be 0."""

    coefficient: Term
    order: Order


class Limits:
    """Limits of terms that are defined for all large `t`, at each point of `context`."""

    def __init__(self, t: Variable, context: Context):
        self.t, self.context = t, context

    def of(self, term: Term) -> Term:
        """Return the limit, or raise `Undecided` unless it is shown to be finite."""
        order, constant = self._expansion(term)
        self._require(self._direction(order) == 0)
        return constant

    def _require(self, shown: bool) -> None:
        if not shown:
            raise Undecided("a limit is infinite, or the hypotheses do not settle it")

    def _direction(self, order: Order) -> int:
        """Return whether a size grows (1), vanishes (−1) or is 1 (0)."""
        for key in sorted(order, reverse=True):
            for sign, head in (1, Gt), (-1, Lt):
                if self.context.proves(head, order[key], 0):
                    return sign
            self._require(self.context.proves(Eq, order[key], 0))
        return 0

    def _finite(self, x: Leading) -> Term:
        direction = self._direction(x.order)
        self._require(direction <= 0)
        return x.coefficient if direction == 0 else sympy.S.Zero

    def _expansion(self, term: Term) -> tuple[Order, Term]:
        """Write `term` as an order, plus a constant, plus o(1)."""
        order: Order = {}
        constant, rest = sympy.S.Zero, sympy.S.Zero
        for summand in summands(term):
            fixed, moving = sympy.sift(
                sympy.Mul.make_args(summand), lambda f: self.t not in free(f), binary=True
            )
            c, x = sympy.Mul(*fixed), sympy.Mul(*moving)
            base, exponent = x.as_base_exp()
            if base == self.t and exponent.is_Rational and exponent > 0:
                order = _plus(order, {exponent: c})
            elif isinstance(x, sympy.log):
                inner = self._leading(x.args[0])
                self._require(self.context.proves(Gt, inner.coefficient, 0))
                order = _plus(order, inner.order, c)
                constant += c * build(sympy.log, inner.coefficient)
            else:
                rest += summand
        return order, constant + self._finite(self._leading(rest))

    def _leading(self, term: Term) -> Leading:
        head, parts = shape(term)
        if self.t not in free(term):
            return Leading(term, {})
        if term == self.t:
            return Leading(sympy.S.One, {LOG: sympy.S.One})
        if head is sympy.exp or head is sympy.Pow and self.t in free(parts[1]):
            exponent = parts[0] if head is sympy.exp else parts[1] * build(sympy.log, parts[0])
            order, constant = self._expansion(exponent)
            return Leading(build(sympy.exp, constant), order)
        x, *others = map(self._leading, parts)
        if head is sympy.Add:
            for y in others:
                ahead = self._direction(_plus(x.order, y.order, -1))
                x = x if ahead > 0 else y if ahead else x._replace(coefficient=x[0] + y[0])
            return x
        if head is sympy.Mul:
            for y in others:
                x = Leading(x.coefficient * y.coefficient, _plus(x.order, y.order))
            return x
        if head is sympy.Pow:
            if not (parts[1].is_Rational and parts[1] > 0):
                self._require(self.context.proves(Ne, x.coefficient, 0))
            return Leading(power(x.coefficient, parts[1]), _plus({}, x.order, parts[1]))
        if head is sympy.log:
            self._require(self.context.proves(Gt, x.coefficient, 0))
            if self._direction(x.order) == 0:
                return Leading(build(sympy.log, x.coefficient), {})
            self._require((top := max(x.order)) != LOG_LOG)
            return Leading(x.order[top], {LOG: top} if top > 0 else {LOG_LOG: sympy.S.One})
        self._require(head in SPECIAL)
        if self._direction(x.order) <= 0:
            return Leading(build(head, self._finite(x)), {})
        sign = self._direction({LOG: x.coefficient})
        self._require(sign != 0 and head in AT_INFINITY)
        return Leading(sign * AT_INFINITY[head], {})


def _plus(x: Order, y: Order, times: Term | int = 1) -> Order:
    total = {key: x.get(key, 0) + times * y.get(key, 0) for key in x | y}
    return {key: value for key, value in total.items() if value != 0}
