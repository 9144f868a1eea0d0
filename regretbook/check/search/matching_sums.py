"""Find the sums or averages on the two sides of a step that can be compared term by term."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import sympy
from sympy import Basic, Symbol

from ..kernel.citations import Citable, Citation
from ..language.averages import Average, Law
from ..language.expressions import Named, compare, operands, unevaluated
from ..language.text import plain

FOR_A_TERM = {"<": "<=", ">": ">="}  # Other relations stay as they are.


class Pair(NamedTuple):
    left: Basic
    right: Basic
    where: tuple[Any, ...]  # the arguments of `averaged` or of `summed`

    @property
    def range(self) -> tuple[Basic, ...]:
        if isinstance(self.where[0], Law):
            return ()
        index, first, last = self.where
        return compare(first, "<=", index), compare(index, "<=", last)

    def hypotheses(self, given: tuple[Basic, ...]) -> tuple[Basic, ...]:
        """A hypothesis on a symbol with the index's name is about that one value."""
        return *(c for c in given if _index(self.where) not in c.free_symbols), *self.range

    def whole(self, claim: Citable) -> Citation:
        """Average or sum a claim about the two terms."""
        is_average = isinstance(self.where[0], Law)
        return claim.averaged(*self.where) if is_average else claim.summed(*self.where)


def aligned(left: Basic, right: Basic, index: Symbol) -> Iterator[Pair]:
    """Pair the sums or averages over `index` in the order written, leaving out any that repeat."""
    mine, theirs = list(_over(left, index)), list(_over(right, index))
    mine, theirs = [x for x in mine if x not in theirs], [x for x in theirs if x not in mine]
    if not mine or [where for _, where in mine] != [where for _, where in theirs]:
        raise ValueError(
            f"termwise needs the same sums or averages over {index} on both sides, "
            f"with different terms; got {plain(left)} and {plain(right)}"
        )
    for (x, where), (y, _) in zip(mine, theirs, strict=True):
        yield Pair(x, y, where)


def ways_inside(left: Basic, right: Basic) -> Iterator[tuple[Symbol, list[Pair]]]:
    """Yield the pairs that `aligned` finds, and then each side taken whole under one binder."""
    with unevaluated():
        sides = _spelled_out(left), _spelled_out(right)
        binders = dict.fromkeys(where for side in sides for _, _, where in _outermost(side))
        insides = {where: [_inside(x, where, sides) for x in sides] for where in binders}
    for where, (one, other) in insides.items():
        pair, pairs = Pair(one, other, where), []
        with suppress(ValueError):
            yield _index(where), (pairs := list(aligned(*sides, _index(where))))
        others = (its for side in sides for _, _, its in _outermost(side) if its != where)
        if pairs != [pair] and all(isinstance(its[0], Law) for its in others):
            yield _index(where), [pair]


def _index(where: tuple[Any, ...]) -> Symbol:
    return where[0].over if isinstance(where[0], Law) else where[0]


def _spelled_out(expr: Basic) -> Basic:
    """Unfold each name that hides a sum or an average, outside all others."""
    if isinstance(expr, Named) and any(_outermost(unfolded := _spelled_out(expr.unfold()))):
        return unfolded
    return expr.func(*map(_spelled_out, expr.args)) if expr.is_Add or expr.is_Mul else expr


def _inside(side: Basic, where: tuple[Any, ...], sides: tuple[Basic, Basic]) -> Basic:
    """Return the term whose sum or average is `side`. What is outside every sum is shared out."""
    bodies = {whole: body for whole, body, its in _outermost(side) if its == where}
    if isinstance(where[0], Law):
        return side.xreplace(bodies)
    terms = [
        x for x in operands(side, sympy.Add) if not all(x in operands(y, sympy.Add) for y in sides)
    ]
    size = where[2] if where[1] == 1 else where[2] - where[1] + 1
    return sympy.Add(*(x.xreplace(bodies) if x.has(*bodies) else x / size for x in terms))


def _over(expr: Basic, index: Symbol) -> Iterator[tuple[Basic, tuple[Any, ...]]]:
    return ((body, where) for _, body, where in _outermost(expr) if _index(where) == index)


def _outermost(expr: Basic) -> Iterator[tuple[Basic, Basic, tuple[Any, ...]]]:
    """Yield each outermost sum and average, its body, and what `averaged` or `summed` takes."""
    if isinstance(expr, Average):
        body, drawn, law = expr.args
        yield expr, body, (Law(type(law), drawn), *law.args)
    elif isinstance(expr, sympy.Sum):
        (*inner, outer), body = expr.limits, expr.function
        while body.is_Mul and len(body.args) == 2 and body.args[0] == 1:  # sympy's own factor
            body = body.args[1]
        with unevaluated():
            body = sympy.Sum(body, *inner) if inner else body
        yield expr, body, tuple(outer)
    else:
        for part in expr.args:
            yield from _outermost(part)
