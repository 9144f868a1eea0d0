"""Find the sums or averages on the two sides of a step that can be compared term by term."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import sympy
from sympy import Basic, Symbol

from ..kernel.citations import Citable, Citation
from ..language.averages import Average, Law
from ..language.expressions import compare, unevaluated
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

    def hypotheses(self, given: tuple[Basic, ...], index: Symbol) -> tuple[Basic, ...]:
        """A hypothesis on a symbol with the index's name is about that one value."""
        return *(c for c in given if index not in c.free_symbols), *self.range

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


def _over(expr: Basic, index: Symbol) -> Iterator[tuple[Basic, tuple[Any, ...]]]:
    """Yield each outermost body, with the arguments of `averaged` or `summed`."""
    if isinstance(expr, Average):
        body, drawn, law = expr.args
        if drawn == index:
            yield body, (Law(type(law), drawn), *law.args)
    elif isinstance(expr, sympy.Sum):
        *inner, outer = expr.limits
        if outer[0] == index:
            body = expr.function
            while body.is_Mul and len(body.args) == 2 and body.args[0] == 1:  # sympy's own factor
                body = body.args[1]
            with unevaluated():
                body = sympy.Sum(body, *inner) if inner else body
            yield body, tuple(outer)
    else:
        for part in expr.args:
            yield from _over(part, index)
