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

Sides = tuple[Basic, Basic]
FOR_A_TERM = {"<": "<=", ">": ">="}  # Other relations stay as they are.


class Pair(NamedTuple):
    left: Basic
    right: Basic
    where: tuple[Any, ...]  # the arguments of `averaged` or of `summed`

    @property
    def over(self) -> Symbol:
        return _index(self.where)

    @property
    def range(self) -> tuple[Basic, ...]:
        if isinstance(self.where[0], Law):
            return ()
        index, first, last = self.where
        return compare(first, "<=", index), compare(index, "<=", last)

    def hypotheses(self, given: tuple[Basic, ...]) -> tuple[Basic, ...]:
        """A hypothesis on a symbol with the index's name is about that one value."""
        return *(c for c in given if self.over not in c.free_symbols), *self.range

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


def ways_inside(left: Basic, right: Basic) -> list[list[Pair]]:
    """Return lists of pairs of terms. Comparing those of one list may compare the sides."""
    with unevaluated():
        sides = _spelled_out(left), _spelled_out(right)
        ways = []
        for where in dict.fromkeys(where for side in sides for _, _, where in _outermost(side)):
            others = (its for side in sides for _, _, its in _outermost(side) if its != where)
            if all(isinstance(its[0], Law) for its in others):
                signed = _with_each_sign(sides)
                ways += [[_merged(each, where, ()) for each in signed]]
                ways += [[_merged(each, where, _constants(sides)) for each in signed]]
            with suppress(ValueError):
                ways.append(list(aligned(*sides, _index(where))))
    return [pairs for i, pairs in enumerate(ways) if pairs not in ways[:i]]


def _with_each_sign(sides: Sides) -> list[Sides]:
    """|𝔼X| is at most something if both 𝔼X and −𝔼X are."""
    for size in (x for side in sides for x in operands(side, sympy.Add)):
        if isinstance(size, sympy.Abs) and any(_outermost(inside := _spelled_out(size.args[0]))):
            signs = {size: inside}, {size: -inside}
            return [(sides[0].xreplace(sign), sides[1].xreplace(sign)) for sign in signs]
    return [sides]


def _constants(sides: Sides) -> tuple[Basic, ...]:
    """A mean that also stands inside another, as in 𝔼(X − 𝔼X)², may be meant as just a number."""
    found = [x for side in sides for x in _outermost(side)]
    bodies = [body.replace(lambda x: isinstance(x, Named), Named.unfold) for _, body, _ in found]
    return tuple(whole for whole, _, _ in found if any(body.has(whole) for body in bodies))


def _merged(sides: Sides, where: tuple[Any, ...], constants: tuple[Basic, ...]) -> Pair:
    """Put each side under one sum or average. What is outside every sum is shared out."""

    def inside(side: Basic) -> Basic:
        bodies = {
            x: x if x in constants else body for x, body, its in _outermost(side) if its == where
        }
        if isinstance(where[0], Law):
            return side.xreplace(bodies)
        size = where[2] if where[1] == 1 else where[2] - where[1] + 1
        terms = [x for x in operands(side, sympy.Add) if x not in on_both_sides]
        summed = [x for x in bodies if x not in constants]
        return sympy.Add(*(x.xreplace(bodies) if x.has(*summed) else x / size for x in terms))

    on_both_sides = set(operands(sides[0], sympy.Add)) & set(operands(sides[1], sympy.Add))
    return Pair(inside(sides[0]), inside(sides[1]), where)


def _index(where: tuple[Any, ...]) -> Symbol:
    return where[0].over if isinstance(where[0], Law) else where[0]


def _spelled_out(expr: Basic) -> Basic:
    """Unfold each name that hides a sum or an average, outside all others."""
    if isinstance(expr, Named) and any(_outermost(unfolded := _spelled_out(expr.unfold()))):
        return unfolded
    return expr.func(*map(_spelled_out, expr.args)) if expr.is_Add or expr.is_Mul else expr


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
